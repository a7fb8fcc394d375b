// Checks of the values that JavaScript reads itself. Those that go on to C are checked by marshal.ts.
import { BellcoteError, refuse } from "./error.js";

/** Results of `typeof`, "null", "array" or global classes, joined by " or ". Or else the values to choose from. */
export type Kind = string | readonly unknown[];

export const URL_KIND = "string or URL";

const typeOf = (value: unknown) => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);

/** A value as an error names it. */
export function show(value: unknown): string {
    if (typeof value === "string") return `"${value}"`;
    if (typeof value === "function") return "a function";
    return value && typeof value === "object" ? `an ${typeOf(value)}` : String(value);
}

function isOfType(value: unknown, type: string): boolean {
    const made = (globalThis as Record<string, unknown>)[type];
    return (
        typeOf(value) === type || (/^[A-Z]/.test(type) && typeof made === "function" && value instanceof made)
    );
}

export function check<T>(name: string, value: T, kind: Kind): T {
    if (typeof kind !== "string") {
        if (!kind.includes(value))
            refuse(`${name} cannot be ${show(value)}`, `It is one of: ${kind.map(String).join(", ")}.`);
    } else if (!kind.split(" or ").some((type) => isOfType(value, type)))
        refuse(`${name} is ${show(value)}, but must be ${/^[aoA]/.test(kind) ? "an" : "a"} ${kind}`);
    return value;
}

export function checkRange(name: string, value: number, most: number): void {
    if (!(check(name, value, "number") >= 0 && value <= most))
        refuse(`${name} is ${value}, but must be from 0 to ${most}`);
}

/** Checks the options that `kinds` names, and leaves the others to C. Null is no options, as it is there. */
export function someOptions<T extends object>(
    given: T | undefined,
    kinds: Record<string, Kind> = {},
): Partial<T> {
    const options = check("options", given ?? {}, "object") as Record<string, unknown>;
    for (const [name, kind] of Object.entries(kinds))
        if (options[name] !== undefined) check(name, options[name], kind);
    return options as T;
}

/** Like `someOptions`, where there are no others. */
export function allOptions<T extends object>(given: T | undefined, kinds: Record<string, Kind>): Partial<T> {
    const options = someOptions(given, kinds);
    const known = Object.keys(kinds);
    for (const name of Object.keys(options))
        if (!known.includes(name))
            refuse(`there is no option "${name}"`, `The options are: ${known.join(", ")}.`);
    return options;
}

/** For a count that C takes beside a list. If it is no list, the call says so. */
export const countOf = (list: ArrayLike<unknown>) => list?.length;

export function newSamples(frameCount: number, channelCount: number): Float32Array {
    checkRange("frameCount", frameCount, 2 ** 32 - 1);
    try {
        return new Float32Array(frameCount * channelCount);
    } catch {
        throw new BellcoteError("memory", `no memory for ${frameCount} frames`, "Take fewer at a time.");
    }
}

export function resolveUrl(url: string | URL, base: string): string {
    check("url", url, URL_KIND);
    try {
        return new URL(url, base).href;
    } catch {
        refuse(`"${url}" is not a URL`);
    }
}
