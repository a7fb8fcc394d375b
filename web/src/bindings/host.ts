// What differs between a browser and Node.js. This is the browser's, and node.ts replaces it.

/** A content security policy seldom lets a page fetch the data: URLs that its bundler has written. */
async function fetchAny(url: string, init?: RequestInit): Promise<Response> {
    const [start] = /^data:[^,]*;base64,(?=[^%#]*$)/.exec(url) ?? [];
    if (!start) return fetch(url, init);
    const text = atob(url.slice(start.length));
    return new Response(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)));
}

const throwSoon = (error: unknown) =>
    queueMicrotask(() => {
        throw error;
    });

export const host = {
    /** What a relative URL is relative to. */
    base: (): string => globalThis.document?.baseURI ?? location.href,
    /** For a URL that may have no server. */
    fetch: fetchAny,
    /** Shows an error that there is no call to throw from. */
    report: (error: unknown): void => (globalThis.reportError ?? throwSoon)(error),
};
