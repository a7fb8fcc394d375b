// Servers of every habit, and the package's network code on its own, for tests that read bytes rather than sound.
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { ROOT } from "./rig.js";

const contents = `
export * from "./back_off.js";
export * from "./fetching.js";
export * from "./http.js";
export * from "./ranges.js";
import { BackOff } from "./back_off.js";
import { defaultHttp } from "./http.js";

export const newReading = ({ patienceMs = 300, signal = new AbortController().signal, ...http } = {}) =>
    ({ signal, backOff: new BackOff(patienceMs), http: { ...defaultHttp(), ...http } });

/** Reads from an offset to the end. Gives the length, or throws unless each byte is that of a patterned file. */
export async function readOn(file, offset = 0, reading = newReading()) {
    for (;;) {
        const { bytes, fileBytes } = await file.read(offset, 100_000, reading);
        if (bytes.some((byte, i) => byte !== (offset + i) % 251)) throw new Error("wrong bytes from " + offset);
        if ((offset += bytes.length) >= fileBytes) return fileBytes;
    }
}`;

/** The text of a module. */
export const NETWORK = buildSync({
    stdin: { contents, resolveDir: `${ROOT}/web/src/loading` },
    bundle: true,
    format: "esm",
    write: false,
}).outputFiles[0].text;

export const patterned = (length) => Buffer.alloc(length).map((_, i) => i % 251);

/**
 * Serves a file with plain CORS, and gives the list of the requests for it. `change` is given the right reply and
 * the request, and gives what is to differ: any of the reply's fields, `isChunked`, or `send(response, body)`.
 * With `hangs` there is no reply.
 */
export function host(site, path, file, change = () => ({})) {
    const requests = [];
    site.hooks.set(path, (request, response) => {
        const { method, headers } = request;
        const [first, askedLast = Infinity] = headers.range?.match(/\d+/g).map(Number) ?? [];
        const last = Math.min(askedLast, file.length - 1);
        const right =
            first === undefined
                ? { status: 200, body: file }
                : first > last
                  ? { status: 416, range: `bytes */${file.length}`, body: "" }
                  : {
                        status: 206,
                        range: `bytes ${first}-${last}/${file.length}`,
                        body: file.subarray(first, last + 1),
                    };
        const asked = { method, headers, first, last, askedLast, count: requests.length + 1 };
        requests.push(asked);
        const reply = { send: (to, body) => to.end(body), ...right, ...change({ ...right, ...asked, file }) };
        if (reply.hangs) return true;
        response.writeHead(reply.status, {
            "Access-Control-Allow-Origin": "*",
            "Cache-Control": "no-store",
            ...(reply.range && { "Content-Range": reply.range }),
            ...(!reply.isChunked && { "Content-Length": reply.body.length }),
            ...reply.headers,
        });
        reply.send(response, reply.body);
        return true;
    });
    return requests;
}

export const noRange = ({ file }) => ({ status: 200, range: "", body: file });

export const gzipped = ({ file }) => ({
    ...noRange({ file: gzipSync(file) }),
    headers: { "Content-Encoding": "gzip" },
});

/** As an object store serves a file that was compressed before it was uploaded. */
export function rangeOfGzipped({ file, first, askedLast }) {
    const whole = gzipped({ file });
    if (first === undefined) return whole;
    const body = whole.body.subarray(first, askedLast + 1);
    return {
        ...whole,
        status: 206,
        range: `bytes ${first}-${first + body.length - 1}/${whole.body.length}`,
        body,
    };
}

/** Sends some of the body, and hangs up. */
export const cutAt = (count) => (response, body) =>
    response.write(body.subarray(0, count), () => setTimeout(() => response.socket.end(), 20));
