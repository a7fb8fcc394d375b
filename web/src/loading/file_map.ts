// Where a build has put the game's files, by the paths that they have in its source.
import { check, resolveUrl, show } from "../bindings/checks.js";
import { refuse } from "../bindings/error.js";
import { host } from "../bindings/host.js";

/**
 * By each file's path, what `import.meta.glob` gives for it: a URL, a module whose default export is one, or a
 * function that gives a promise of either. For a `.json` file the JSON itself may stand in place of a URL.
 */
export type FileMap = Readonly<Record<string, unknown>>;

const escapeLetter = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;

function urlOf(path: string, entry: unknown): string {
    const value = (entry as { default?: unknown } | null)?.default ?? entry;
    if (typeof value === "string" || value instanceof URL) return resolveUrl(value, host.base());
    if (/\.json$/i.test(path) && typeof value === "object")
        return `data:;base64,${btoa(JSON.stringify(value).replace(/[^ -~]/g, escapeLetter))}`;
    refuse(
        `the map has ${show(value)} for "${path}", and no URL`,
        'Give import.meta.glob the option query: "?url".',
    );
}

export class MappedFiles {
    /** By the URL that a path would be without a map. */
    readonly #entries = new Map<string, string | (() => unknown)>();

    /** Adds all or none. A path that is there already gets the new URL. */
    add(files: FileMap): void {
        const entries = Object.entries(check("files", files, "object")).map(
            ([path, entry]) =>
                [
                    resolveUrl(path, host.base()),
                    typeof entry === "function" ? (entry as () => unknown) : urlOf(path, entry),
                ] as const,
        );
        if (!entries.length)
            refuse("the map has no files", "Check the pattern that import.meta.glob was given.");
        for (const [url, entry] of entries) this.#entries.set(url, entry);
    }

    /** Two modules may each have a "./hit.ogg". This gives the second a folder, so that it is another clip. */
    setApart(files: FileMap): FileMap {
        const entries = Object.entries(files).map(([path, entry]) => {
            const wanted = typeof entry === "function" ? entry : urlOf(path, entry);
            const isFree = (one: string) =>
                (this.#entries.get(resolveUrl(one, host.base())) ?? wanted) === wanted;
            let free = path;
            for (let n = 2; !isFree(free); n++) free = path.replace(/[^/]*$/, `(${n})/$&`);
            return [free, entry] as const;
        });
        return Object.fromEntries(entries);
    }

    /** Where to fetch what would be at `url`. */
    async find(url: string): Promise<string> {
        const entry = this.#entries.get(url) ?? url;
        return typeof entry === "string" ? entry : urlOf(url, await entry());
    }

    isLazy(url: string): boolean {
        return typeof this.#entries.get(url) === "function";
    }

    /** Like `find`, for a media element, which must have its source while a gesture lasts. */
    findNow(url: string): string {
        const entry = this.#entries.get(url) ?? url;
        if (typeof entry === "string") return entry;
        refuse(
            `${url}: a media element cannot wait for its URL`,
            "Give import.meta.glob the option eager: true.",
        );
    }
}
