// Wrong replies to Range requests get the verdicts that tests/host/http_source_test.c expects of the native client.
import assert from "node:assert/strict";
import { startRig, toneFile } from "./rig.js";
import { test } from "./runner.js";

const { site, run } = await startRig();
const tone = toneFile(4);

/** Answers for a file, after `change` has had its way with the right reply. */
function serve(path, change) {
    site.hooks.set(path, (request, response) => {
        const [first, askedLast] = (request.headers.range ?? "0-0").match(/\d+/g).map(Number);
        const last = Math.min(askedLast, tone.length - 1);
        const right = { status: 206, first, last, total: tone.length, body: tone.subarray(first, last + 1) };
        const reply = { ...right, ...change({ ...right, askedLast }) };
        const range = reply.range ?? `bytes ${reply.first}-${reply.last}/${reply.total}`;
        const headers = { "Cache-Control": "no-store", ...reply.headers };
        response.writeHead(reply.status, range ? { ...headers, "Content-Range": range } : headers);
        return !!response.end(reply.body);
    });
}

test("each wrong reply fails a load, and is named", async () => {
    const cases = [
        [/wrong Content-Range: the server answered "bytes 1-/, () => ({ first: 1 })],
        [/wrong Content-Range/, ({ last, body }) => ({ last: last - 1, body: body.subarray(0, -1) })],
        [/wrong Content-Range: the server answered ""/, () => ({ range: "" })],
        [/wrong Content-Range/, () => ({ total: "*" })],
        [/wrong Content-Range/, () => ({ total: "9".repeat(19) })],
        [
            /oversized reply: the server announced/,
            () => ({ headers: { "Content-Length": tone.length }, body: tone }),
        ],
        [/oversized reply: the server sent more than the 131072 bytes/, () => ({ body: tone })],
        [/short reply: it ended after 100 of 131072/, () => ({ body: tone.subarray(0, 100) })],
        [/denies access \(HTTP 403\)/, () => ({ status: 403 })],
        [/failed \(HTTP 503\)/, () => ({ status: 503 })],
        [/no such file \(HTTP 410\)/, () => ({ status: 410 }), "not_found"],
    ];
    cases.forEach(([, change], i) => serve(`/${i}.wav`, change));
    const failures = await run(async (count) => {
        const audio = await bellcote.open();
        // Chromium's cache would cut an oversized reply off itself, sometimes at just the right length.
        const { fetch } = window;
        window.fetch = (url, init) => fetch(url, { ...init, cache: "no-store" });
        const load = (_, i) => kit.failure(() => audio.load(`${i}.wav`, { stream: true }));
        return Promise.all(Array.from({ length: count }, load));
    }, cases.length);
    cases.forEach(([words, , code = "network"], i) => {
        assert.match(failures[i].message, words);
        assert.equal(failures[i].code, code, failures[i].message);
    });
});

test("a stream fails if its file changes, and plays to its end if only the letter case is unusual", async () => {
    serve(
        "/longer.wav",
        ({ first, askedLast, total }) => first && { total: total + 1, last: Math.min(askedLast, total) },
    );
    serve("/tagged.wav", ({ first }) => ({ headers: { ETag: first ? '"two"' : '"one"' } }));
    serve("/shouted.wav", ({ first, last, total }) => ({ range: `BYTES ${first}-${last}/${total}` }));
    const [longer, tagged, shouted] = await run(async () => {
        const audio = await bellcote.open();
        const outcomes = [];
        for (const name of ["longer", "tagged", "shouted"]) {
            const failed = new Promise((resolve) =>
                audio.on("stream_failed", ({ error }) => resolve(`${error.code}: ${error.message}`)),
            );
            const voice = audio.play(await audio.load(`${name}.wav`, { stream: true }), {
                offsetSeconds: 3.8,
            });
            outcomes.push(await Promise.race([failed, voice.ended]));
        }
        return outcomes;
    });
    assert.match(longer, /^network: .*had 384044 bytes and now has 384045/);
    assert.match(tagged, /^network: .*its ETag was "one" and is now "two"/);
    assert.equal(shouted, "finished");
});
