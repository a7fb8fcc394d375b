// What differs between a browser and Node.js. This is the browser's, and node.ts replaces it.

export const host = {
    /** What a relative URL is relative to. */
    base: (): string => globalThis.document?.baseURI ?? location.href,
    /** For a URL that may have no server. */
    fetch: (url: string, init?: RequestInit): Promise<Response> => fetch(url, init),
    /** Shows an error that there is no call to throw from. */
    report: (error: unknown): void => reportError(error),
};
