// Reads the public headers, as clang sees them for wasm32.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/**
 * @typedef {{kind: string, name?: string, text?: string, value?: string, inner?: Node[],
 *     type?: {qualType: string}, completeDefinition?: boolean, storageClass?: string}} Node
 * @typedef {{name: string, type: string, doc: string}} Member
 */

const CLANG = ["--target=wasm32-wasi", "-ffreestanding", "-nostdlibinc", "-x", "c", "-"];

/** Compiles `source` after the headers. @param {string} source @param {string[]} flags */
export function compile(source, flags = ["-fsyntax-only"]) {
    const include = fileURLToPath(new URL("../../include", import.meta.url));
    const input = `#include <bellcote/bellcote.h>\n${source}`;
    return execFileSync("clang", ["-I", include, ...flags, ...CLANG], { input, maxBuffer: 1 << 28 });
}

/** @param {Node} node @returns {string} */
const textOf = (node) => node.text ?? (node.inner ?? []).map(textOf).join("");

/** @param {Node} node @param {string} kind */
const partsOf = (node, kind) => (node.inner ?? []).filter((part) => part.kind === kind);

/** @param {Node} node @returns {Member} */
const memberOf = (node) => ({
    name: node.name ?? "",
    type: node.type?.qualType ?? "",
    doc: partsOf(node, "FullComment").map(textOf).join("").trim(),
});

/** The macros that are a plain number or string, each with its value as JavaScript writes it. */
export function readConstants() {
    const macros = compile("", ["-E", "-dM"]).toString();
    const found = macros.matchAll(/^#define (BELL_\w+) \(?(?:(-?\d[\d.e]*)[fU]?|(".*"))\)?$/gm);
    return new Map([...found].map(([, name, number, text]) => [name, text ?? String(Number(number))]));
}

export function readHeaders() {
    const unit = /** @type {Node} */ (
        JSON.parse(compile("", ["-fsyntax-only", "-Xclang", "-ast-dump=json"]).toString())
    );
    /** @param {string} kind */
    const all = (kind) => partsOf(unit, kind).filter((node) => node.name?.startsWith("bell_"));
    return {
        enums: all("EnumDecl").map((node) => ({
            ...memberOf(node),
            members: partsOf(node, "EnumConstantDecl").map((member) => ({
                ...memberOf(member),
                value: Number(member.inner?.[0].value),
            })),
        })),
        structs: all("RecordDecl")
            .filter((node) => node.completeDefinition)
            .map((node) => ({ ...memberOf(node), members: partsOf(node, "FieldDecl").map(memberOf) })),
        functions: all("FunctionDecl")
            .filter((node) => node.storageClass !== "static")
            .map((node) => ({ ...memberOf(node), members: partsOf(node, "ParmVarDecl").map(memberOf) })),
    };
}
