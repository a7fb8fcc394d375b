// A list of URLs that have one sound in several formats.
import { check, URL_KIND } from "../bindings/checks.js";
import { BellcoteError, type Failure, failureOf, refuse } from "../bindings/error.js";

/**
 * One sound in several formats, such as `["hit.webm", "hit.mp3"]`. They are tried in turn until one loads, but those
 * that only some browsers decode, and not to the sample, come last.
 */
export type UrlList = readonly (string | URL)[];

/** Whether a URL looks like that of a format which only the browser decodes. */
export const needsBrowser = (url: string) =>
    /^([^?#]*\.(m4a|m4b|mp4|aac|ac3|caf|webm|weba)([?#]|$)|data:\w+\/(x-)?(m4a|mp4|aac|webm))/i.test(url);

/** A URL or a list as strings, in the order given. */
export function urlsOf(name: string, source: string | URL | UrlList): string[] {
    if (!Array.isArray(source)) return [String(check(name, source, URL_KIND))];
    if (!source.length) refuse(`${name} is an empty list`, "Give a URL for each format.");
    return [...new Set(Array.from(source, (url, i) => String(check(`${name}[${i}]`, url, URL_KIND))))];
}

/** A failure that names its URL, briefly enough that those of a whole list fit in one of C's messages. */
export const failureAt = (url: string, { code, message, hint }: Failure): Failure => ({
    code,
    message: `${url.replace(/[?#].*/s, "").slice(-80)}: ${message}`,
    hint,
});

/** One error for a list of which every URL has failed. A missing file says the least, so any other gives the code. */
export function errorOfAll(failures: readonly Failure[]): BellcoteError {
    const { code, hint } = failures.find((failure) => failure.code !== "not_found") ?? failures[0];
    return new BellcoteError(code, failures.map(({ message }) => message).join("; "), hint);
}

/** An engine's lists. C knows each by one path, and so loads, shares and reloads it as it does a file. */
export class UrlLists {
    readonly #byPath = new Map<string, string[]>();

    pathOf(name: string, source: string | URL | UrlList): string {
        const urls = urlsOf(name, source);
        const path = urls.join(" or ");
        if (urls.length > 1)
            this.#byPath.set(path, [
                ...urls.filter((url) => !needsBrowser(url)),
                ...urls.filter(needsBrowser),
            ]);
        return path;
    }

    /** Does the work for a path, or for each URL of its list until that succeeds. */
    async tryEach<T>(path: string, signal: AbortSignal, work: (path: string) => Promise<T>): Promise<T> {
        const urls = this.#byPath.get(path);
        if (!urls) return work(path);
        const failures = [];
        for (const url of urls) {
            try {
                return await work(url);
            } catch (thrown) {
                if (signal.aborted) throw thrown;
                failures.push(failureAt(url, failureOf(thrown, "network", "Check the connection.")));
            }
        }
        throw errorOfAll(failures);
    }
}
