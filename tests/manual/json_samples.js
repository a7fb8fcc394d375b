// Hands the manual's JSON to the command that reads it.
import { at } from "./pages.js";

/** A whole object, or only some of its fields. */
const parse = (text) => JSON.parse(text.trim().startsWith("{") ? text : `{${text}}`);

/** A bank around a part of one. Its text stays as written, for the loader to judge. */
function bankAround({ text, labels, given }) {
    if (text.startsWith("{") && !labels.in) return text;
    let fields = text;
    for (const name of labels.in?.split(".").reverse() ?? [])
        fields = `"${name}": ${fields.startsWith("{") ? fields : `{${fields}}`}`;
    return `${JSON.stringify({ version: 1, ...parse(given) }).slice(0, -1)}, ${fields}}`;
}

export function checkJson(sample, desk, build) {
    const name = sample.labels.file ?? "sample.json";
    const source = /^(.*)\.cook\.json$/.exec(name)?.[1];
    const text = source ? sample.text : bankAround(sample);
    desk.write(name, text);
    desk.supply(`${text} ${source ?? ""}`);
    let words = ["check", name];
    if (source) words = ["cook", source, "-o", "sample-pack"];
    else if (/"timeline"/.test(text)) words = ["render", name, "-o", "sample.wav"];
    const { isClean, errors } = desk.run(build.command, words);
    return isClean ? [] : [at(sample, `bellcote ${words[0]} finds fault with it:\n${errors}`)];
}
