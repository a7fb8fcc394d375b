// A cue's tree, written as in a bank, and its translation to C's nodes.
import { allOptions, check, show } from "../bindings/checks.js";
import { BellcoteError, refuse } from "../bindings/error.js";
import { MAX_TREE_DEPTH, MAX_TREE_NODES } from "../generated/constants.js";
import { schema } from "../bindings/schema.js";
import type { CurveShape, EffectOptions, NodeOptions, Recipe, Send } from "../generated/types.js";
import type { Clip } from "./clip.js";
import { PATH } from "./options.js";

/** In place of a number of a node. */
export type Variation =
    | {
          /** From low to high. It is drawn each time that the node plays. */
          random: readonly [low: number, high: number];
      }
    | {
          dial: string;
          /** In rising order of input. Beyond the ends it is level. A point's shape leads to the next point. */
          curve: readonly (readonly [input: number, output: number, shape?: CurveShape])[];
          /** For the points that have none. Default: "linear". */
          shape?: CurveShape;
      };

type Varied<T> = { [Name in keyof T]: number extends T[Name] ? T[Name] | Variation : T[Name] };

type Constant = "from" | "avoidRepeats" | "maxSounds";

/** What a node has beside the thing that it plays. A field that names a kind is refused on any other. */
export interface NodeSettings
    extends
        Varied<Omit<NodeOptions, Constant | "clip" | "recipe" | "cue" | "effects" | "sends">>,
        Pick<NodeOptions, Constant> {
    /** They process the sum of all that the node plays. For a curve, a parameter must be one that ramps. */
    effects?: readonly (Varied<Omit<EffectOptions, "values">> & { values?: ArrayLike<number | Variation> })[];
    /** They add to the voice's own. */
    sends?: readonly Varied<Send>[];
}

/** What a node can play. */
export interface NodeKinds {
    /** A clip, or its name. It may be streamed, or still loading. */
    clip: Clip | string;
    /** With `loop` it is a drone. */
    recipe: Recipe;
    /** The sound of another cue, with that cue's gain, rate, jitter and loop. */
    cue: string;
    /** All of these together. */
    layers: readonly SoundNode[];
    /** One of these, by chance. */
    random: readonly SoundNode[];
    /** These one after another, with no gap. */
    sequence: readonly SoundNode[];
    /** The one whose `when` or `from` suits the node's `dial`. */
    switch: readonly SoundNode[];
    /** This again and again, at times and places. */
    scatter: SoundNode;
}

type OneKind<Kind extends keyof NodeKinds = keyof NodeKinds> = Kind extends unknown
    ? Pick<NodeKinds, Kind> & { [Other in Exclude<keyof NodeKinds, Kind>]?: undefined }
    : never;

/** A node of a cue's `sound`: one thing to play, and its settings. */
export type SoundNode = NodeSettings & OneKind;

type Fields = Record<string, unknown>;

const isObject = (value: unknown) => typeof value === "object" && value !== null;
const snakeCase = (name: string) => name.replace(/[A-Z]/g, "_$&").toLowerCase();

/** An option has its unit in its name, as `frequencyHz` does, and most parameters do not. */
function parameterOf(option: string): string | undefined {
    const name = snakeCase(option);
    return [name, name.replace(/_(hz|db|seconds)$/, "")].find((one) => schema.enums.parameter.includes(one));
}

function readVariation(given: Fields, path: string): Fields {
    const { random, dial, curve, shape } = given;
    if (random ? (dial ?? curve ?? shape) : !dial || !curve)
        refuse(`${path} is ${show(given)}, but must be a number, {random} or {dial, curve}`);
    allOptions(given, { random: "array", dial: "string", curve: "array", shape: schema.enums.curve_shape });
    const tuple = (name: string, items: unknown, most: number, form: string) => {
        if (!Array.isArray(items) || items.length < 2 || items.length > most)
            refuse(`${path}.${name} must be ${form}`);
        return Array.from(items as unknown[], (item) => item ?? null);
    };
    if (random) {
        const [low, high] = tuple("random", random, 2, "[low, high]");
        return { [PATH]: path, low, high };
    }
    const points = Array.from(curve as unknown[], (point, i) => {
        const [input, output, own] = tuple(
            `curve[${i}]`,
            point,
            3,
            "[input, output] or [input, output, shape]",
        );
        return { [PATH]: `${path}.curve[${i}]`, input, output, shape: own ?? shape };
    });
    return { dial, points };
}

/** The node with constants alone, and a list of the variations that stood in its numbers' places. */
function separateVariations(node: Fields, path: string): Fields {
    const variations: Fields[] = [];
    const constant = (value: unknown, name: string, target: Fields) => {
        if (!isObject(value)) return value;
        variations.push({ ...readVariation(value as Fields, name), ...target });
    };
    /** `targetOf` knows which fields may vary. */
    const constants = (given: unknown, name: string, targetOf: (field: string) => Fields | false) => {
        const fields: Fields = { [PATH]: name, ...(check(name, given, "object") as Fields) };
        for (const field in fields) {
            const target = targetOf(field);
            if (target) fields[field] = constant(fields[field], `${name}.${field}`, target);
        }
        return fields;
    };
    const result = constants(node, path, (field) => {
        const number = snakeCase(field);
        return schema.enums.node_number.includes(number) && { number };
    });
    if (Array.isArray(node.sends))
        result.sends = node.sends.map((send, index) =>
            constants(
                send,
                `${path}.sends[${index}]`,
                (field) => field === "gain" && { number: "send", index },
            ),
        );
    if (Array.isArray(node.effects))
        result.effects = node.effects.map((given, index) => {
            const name = `${path}.effects[${index}]`;
            const target = (parameter: string) => ({ number: "effect", index, parameter });
            const effect = constants(given, name, (field) => {
                const parameter = !/^(curve|response|\w+ator)$/.test(field) && parameterOf(field);
                return !!parameter && target(parameter);
            });
            if (Array.isArray(effect.values))
                effect.values = effect.values.map(
                    (value, i) => constant(value, `${name}.values[${i}]`, target(`value_${i}`)) ?? 0,
                );
            return effect;
        });
    return { ...result, variations };
}

/** The tree as C takes it. C has the same limits, but a tree that holds itself would never get there. */
export function adaptTree(root: SoundNode): object {
    const kinds = schema.enums.node_kind;
    let nodeCount = 0;
    function adapt(given: unknown, path: string, depth: number): Fields {
        if (depth > MAX_TREE_DEPTH || ++nodeCount > MAX_TREE_NODES)
            throw new BellcoteError(
                "limit",
                depth > MAX_TREE_DEPTH
                    ? `the tree is too deep: the limit is ${MAX_TREE_DEPTH} nodes from its root to a leaf`
                    : `the tree is too large: the limit is ${MAX_TREE_NODES} nodes`,
                "A node counts in each place that it is used, and may not contain itself.",
            );
        const fields = check(path, given, "object") as Fields;
        const [kind, other] = kinds.filter((one) => fields[one] !== undefined);
        if (!kind || other)
            refuse(
                `${path} ${other ? `has both ${kind} and ${other}` : "does not say what to play"}`,
                `Give one of: ${kinds.join(", ")}. For a file, audio.clips.request gives a clip.`,
            );
        for (const name of ["kind", "nodes", "variations"])
            if (name in fields) refuse(`there is no option "${name}" in ${path}`);
        const node = separateVariations(fields, path);
        const parents = kinds.slice(kinds.indexOf("layers"));
        const at = `${path}.${kind}`;
        if (kind === "scatter") node.nodes = [adapt(node[kind], at, depth + 1)];
        else if (parents.includes(kind))
            node.nodes = Array.from(check(at, node[kind], "array") as unknown[], (child, i) =>
                adapt(child, `${at}[${i}]`, depth + 1),
            );
        for (const name of parents) Reflect.deleteProperty(node, name);
        node.kind = kind;
        return node;
    }
    return adapt(root, "sound", 1);
}
