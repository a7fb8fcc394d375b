// What a game adds to the requests for its files.
import { allOptions, check, URL_KIND } from "../bindings/checks.js";
import { refuse } from "../bindings/error.js";

/** How the game's files are requested. The package's own files get none of this. */
export interface HttpOptions {
    /** Sent with every request to `origins`, such as `{ Authorization: "Bearer ..." }`. */
    headers?: Record<string, string> | Headers;
    /** As for `fetch`, though "include" holds only for `origins`. Default "same-origin". */
    credentials?: RequestCredentials;
    /** The servers that get the headers and credentials, such as "https://cdn.example.com". Default: the page's. */
    origins?: readonly (string | URL)[];
    /** The longest that a server may send nothing. Default 10. */
    timeoutSeconds?: number;
}

/** An engine has one, which is changed in place so that a retry has the newest token. It can be posted to a Worker. */
export interface HttpSettings {
    headers: Record<string, string>;
    credentials: RequestCredentials;
    origins: string[];
    timeoutSeconds: number;
}

export const defaultHttp = (): HttpSettings => ({
    headers: {},
    credentials: "same-origin",
    origins: typeof origin === "string" ? [origin] : [],
    timeoutSeconds: 10,
});

// A value may be a secret, so no message shows one.
function checkHeader([name, value]: [string, string]): [string, string] {
    const subject = `the header "${name}"`;
    check(subject, value, "string");
    let isKept;
    try {
        isKept = new Request("http://localhost", { headers: [[name, value]] }).headers.has(name);
    } catch {
        refuse(`${subject} has a character that HTTP does not allow`, "Look for a space or a line break.");
    }
    if (!isKept || /^((if-)?range|accept-encoding)$/i.test(name))
        refuse(`${subject} is not the game's to set`, "Leave it out. For cookies, use credentials.");
    return [name, value];
}

function checkOrigin(given: string | URL): string {
    const text = String(check("an origin", given, URL_KIND));
    try {
        if (/^https?:\/\/[^/*@?#]+\/?$/i.test(text)) return new URL(text).origin;
    } catch {
        // It is refused as any other is.
    }
    refuse(`"${text}" is not an origin`, 'Give a scheme and a host, such as "https://cdn.example.com".');
}

/** Gives `settings` with the options that are given in place of theirs. */
export function withHttpOptions(settings: HttpSettings, given: HttpOptions | undefined): HttpSettings {
    // The usual refusal would show the text.
    if (typeof given?.headers === "string") refuse("headers must be an object", "Give each name its value.");
    const options = allOptions(given, {
        headers: "object",
        credentials: ["omit", "same-origin", "include"],
        origins: "array",
        timeoutSeconds: "number",
    });
    const {
        headers = settings.headers,
        credentials = settings.credentials,
        timeoutSeconds = settings.timeoutSeconds,
    } = options;
    if (!(timeoutSeconds >= 0.001 && timeoutSeconds < Infinity))
        refuse(`timeoutSeconds is ${timeoutSeconds}, but must be finite and at least 0.001`);
    const pairs = (Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers)).map(
        checkHeader,
    );
    const origins = options.origins?.map(checkOrigin) ?? settings.origins;
    if (pairs.length && !origins.length)
        refuse("there are headers, but no origins to send them to", "Set origins.");
    return { headers: Object.fromEntries(pairs), credentials, origins, timeoutSeconds };
}

/** A bank can name a file on any server, which must not be handed the game's token. */
export function accessTo(url: string, { headers, credentials, origins }: HttpSettings) {
    if (origins.includes(new URL(url).origin)) return { headers, credentials };
    return { headers: {}, credentials: credentials === "omit" ? credentials : "same-origin" } as const;
}

/** The `crossOrigin` of a media element whose samples are read. */
export const corsModeOf = (url: string, http: HttpSettings) =>
    accessTo(url, http).credentials === "include" ? "use-credentials" : "anonymous";
