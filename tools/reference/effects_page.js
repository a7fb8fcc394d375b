// The page of every effect's parameters.
import { findMember } from "./declarations.js";
import { code, page, table, Writer } from "./markdown.js";
import { defaultOf, inJsonTerms, rangeOf } from "./options.js";

/** @import {Header} from "./declarations.js" */
/** @import {Option, Tables} from "./options.js" */

export const EFFECTS_PAGE = "docs/reference/effects.md";

/** @param {Header[]} headers @param {Tables} effects */
export function effectsPage(headers, effects) {
    const writer = new Writer(headers, EFFECTS_PAGE);
    const everyOption = Object.values(effects).flat();
    const textOf = (/** @type {string} */ type, /** @type {string} */ member) =>
        writer.cell(inJsonTerms(findMember(headers, type, member)?.text ?? "", everyOption));
    const row = (/** @type {Option} */ option) => [
        option.json ? code(option.json) : "",
        code(option.member),
        rangeOf(option),
        defaultOf(option),
        option.glides ? "yes" : "no",
        // A comment starts with the types that it is for: "Compressor, limiter: ...".
        textOf("bell_effect_options", option.member.replace(/\[.*/, "")).replace(
            /^[\w ,]+: (.)/,
            (_, first) => first.toUpperCase(),
        ),
    ];
    return page("docs/options.json and include/bellcote/effect.h", [
        "# Effects",
        'In a bank an effect is its `type` and any of its parameters, as in `{"type": "lowpass", "frequency": 800}`. It needs\n' +
            "a `name` only for snapshots, dials, timelines and look-ups. [effect.h](api/effect.md) has the calls, and\n" +
            "[the guide](../guide/mixing.md#choose-an-effect) helps to choose.",
        "A parameter that glides can be set on every frame, and by a snapshot or a dial. A change of any other builds the\n" +
            "effect anew, and crossfades to it.",
        Object.keys(effects)
            .map((type) => `[${type}](#${type})`)
            .join(" ·\n"),
        ...Object.entries(effects).flatMap(([type, options]) => [
            `## ${type}`,
            textOf("bell_effect_type", `BELL_EFFECT_${type.toUpperCase()}`),
            table(["In JSON", "In C", "Range", "Default", "Glides", "Means"], options.map(row)),
        ]),
    ]);
}
