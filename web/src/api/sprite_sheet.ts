// Reads the JSON that audiosprite exports, in its forms "jukebox", "howler", "howler2" and "createjs".
import { resolveUrl, show } from "../bindings/checks.js";
import { BellcoteError } from "../bindings/error.js";

export interface Sprite {
    name: string;
    /** In seconds. */
    start: number;
    end: number;
    loop: boolean;
}

type Fields = Record<string, unknown>;

function fail(message: string): never {
    throw new BellcoteError("format", message, "Give the JSON as audiosprite writes it.");
}

function expect<T>(path: string, value: unknown, isRight: boolean, kind: string): T {
    if (!isRight) fail(`${path} is ${value === undefined ? "missing" : show(value)}, but must be ${kind}`);
    return value as T;
}

const objectAt = (path: string, value: unknown) =>
    expect<Fields>(path, value, typeof value === "object" && !!value && !Array.isArray(value), "an object");
const arrayAt = (path: string, value: unknown) =>
    expect<unknown[]>(path, value, Array.isArray(value), "an array");
const textAt = (path: string, value: unknown) =>
    expect<string>(path, value, typeof value === "string" && value !== "", "a string that is not empty");
const timeAt = (path: string, value: unknown) =>
    expect<number>(path, value, typeof value === "number" && value >= 0, "a number from 0 up");
const flagAt = (path: string, value: unknown = false) =>
    expect<boolean>(path, value, typeof value === "boolean", "true or false");

function readJukebox([name, entry]: [string, unknown]): Sprite {
    const path = `spritemap.${name}`;
    const { start, end, loop } = objectAt(path, entry);
    return {
        name,
        start: timeAt(`${path}.start`, start),
        end: timeAt(`${path}.end`, end),
        loop: flagAt(`${path}.loop`, loop),
    };
}

const ofMilliseconds = (name: string, startMs: number, lengthMs: number, loop = false): Sprite => ({
    name,
    start: startMs / 1000,
    end: (startMs + lengthMs) / 1000,
    loop,
});

function readHowler([name, entry]: [string, unknown]): Sprite {
    const path = `sprite.${name}`;
    const [start, length, loop] = arrayAt(path, entry);
    return ofMilliseconds(
        name,
        timeAt(`${path}[0]`, start),
        timeAt(`${path}[1]`, length),
        flagAt(`${path}[2]`, loop),
    );
}

function readCreateJs(entry: unknown, index: number): Sprite {
    const path = `data.audioSprite[${index}]`;
    const { id, startTime, duration } = objectAt(path, entry);
    return ofMilliseconds(
        textAt(`${path}.id`, id),
        timeAt(`${path}.startTime`, startTime),
        timeAt(`${path}.duration`, duration),
    );
}

function readSprites({ spritemap, sprite, data }: Fields): Sprite[] {
    if (spritemap !== undefined) return Object.entries(objectAt("spritemap", spritemap)).map(readJukebox);
    if (sprite !== undefined) return Object.entries(objectAt("sprite", sprite)).map(readHowler);
    if (data === undefined) fail('the JSON has none of "spritemap", "sprite" and "data.audioSprite"');
    return arrayAt("data.audioSprite", objectAt("data", data).audioSprite).map(readCreateJs);
}

export function readSheet(json: unknown): { resources: string[]; sprites: Sprite[] } {
    const sheet = objectAt("the JSON", json);
    const sprites = readSprites(sheet);
    const names = new Set<string>();
    if (!sprites.length) fail("the JSON has no sprites");
    for (const { name, start, end } of sprites) {
        if (names.has(name)) fail(`two sprites are named "${name}"`);
        if (end <= start)
            fail(`the sprite "${name}" ends at ${end} s, which is not after its start at ${start} s`);
        names.add(name);
    }
    const field = ["resources", "urls"].find((name) => name in sheet) ?? "src";
    const resources = [sheet[field] ?? []].flat().map((path, index) => textAt(`${field}[${index}]`, path));
    return { resources, sprites };
}

/**
 * Where the audio may be. A path with a folder is meant from the page if audiosprite was given `--path`. Otherwise it is
 * from wherever audiosprite ran, and the file is beside the JSON.
 */
export function urlsOfResources(resources: string[], jsonUrl: string | URL, pageUrl: string): string[] {
    if (!resources.length) fail('the JSON names no audio file in "resources", "urls" or "src"');
    // Nothing is beside a data: or a blob: URL.
    const base = /^(data|blob):/i.test(String(jsonUrl)) ? pageUrl : resolveUrl(jsonUrl, pageUrl);
    return resources.flatMap((resource) => {
        // It joins `--path` to a name as if both were a file's, which loses a slash of a URL.
        const path = resource.replace(/^(https?:)[\\/]+/, "$1//");
        if (/^\w\w+:/.test(path)) return path;
        const name = path.replace(/^[^?#]*[\\/]/, "");
        const places = name === path ? [] : [resolveUrl(path, pageUrl), resolveUrl(name, base)];
        return [resolveUrl(path, base), ...places];
    });
}
