// The package's requests, in Node.js. Wrong replies get the verdicts that tests/host/http_source_test.c expects of
// the native client. What only a browser does is in hosting.test.js.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { cutAt, gzipped, host, NETWORK, noRange, patterned, rangeOfGzipped } from "./hosts.js";
import { startServer } from "./rig.js";
import { test } from "./runner.js";

const { defaultHttp, fetchWhole, newReading, RangedFile, readOn, STREAM_PATIENCE_MS, withHttpOptions } =
    await import(`data:text/javascript,${encodeURIComponent(NETWORK)}`);
const [site, other, hung, crowded] = await Promise.all([1, 2, 3, 4].map(() => startServer()));
const FILE = patterned(700_000);
let fileCount = 0;

function serve(change, server = site, bytes = FILE) {
    const path = `/${++fileCount}`;
    const url = server.url + path;
    return { url, file: new RangedFile(url), requests: host(server, path, bytes, change) };
}

const later = (change) => (reply) => (reply.first ? change(reply) : {});
const tagged = (name, one, two) => (reply) => ({ headers: { [name]: reply.first ? two : one } });
const [MONDAY, TUESDAY] = ["Mon, 07 Nov 1994 08:49:37 GMT", "Tue, 08 Nov 1994 08:49:37 GMT"];

test("each wrong reply is named, and only those that may pass are tried again", async () => {
    const cases = [
        [/the server answered "bytes 1-99999\/700000"/, () => ({ range: "bytes 1-99999/700000" })],
        [
            /wrong Content-Range/,
            ({ body }) => ({ range: "bytes 0-99998/700000", body: body.subarray(0, -1) }),
        ],
        [/wrong Content-Range: the server answered ""/, () => ({ range: "" })],
        [/wrong Content-Range/, () => ({ range: "bytes 0-99999/*" })],
        [/wrong Content-Range/, () => ({ range: `bytes 0-99999/${"9".repeat(19)}` })],
        [/oversized reply: the server announced 700000/, () => ({ body: FILE })],
        [/oversized reply: the server sent more than the 100000/, () => ({ body: FILE, isChunked: true })],
        [/short reply: the server announced 100 /, () => ({ body: FILE.subarray(0, 100) })],
        [/denies access \(HTTP 403\)/, () => ({ status: 403 })],
        [/failed \(HTTP 501\)/, () => ({ status: 501 })],
        [/no such file \(HTTP 410\)/, () => ({ status: 410 }), { code: "not_found" }],
        [
            /ended after 100 of 100000/,
            () => ({ body: FILE.subarray(0, 100), isChunked: true }),
            { mayPass: true },
        ],
        [/failed \(HTTP 503\)/, () => ({ status: 503 }), { mayPass: true }],
        [/too many requests/, () => ({ status: 429 }), { mayPass: true }],
    ];
    const check = async ([message, change, { code = "network", mayPass = false } = {}]) => {
        const { file, requests } = serve(change);
        await assert.rejects(readOn(file), { code, message });
        assert.equal(requests.length > 1, mayPass, message.source);
    };
    await Promise.all(cases.map(check));
});

test("a file that changes between two requests is refused", async () => {
    for (const [message, change] of [
        [/had 700000 bytes and now has 700001/, later(({ range }) => ({ range: range.replace(/0$/, "1") }))],
        [/no longer has 700000 bytes/, later(() => ({ status: 416 }))],
        [/had 700000 bytes and now has 5/, later(() => noRange({ file: FILE.subarray(0, 5) }))],
        [/its ETag was "one" and is now "two"/, tagged("ETag", '"one"', '"two"')],
        [/its Last-Modified was Mon.* and is now Tue/, tagged("Last-Modified", MONDAY, TUESDAY)],
        [
            /its ETag was "1" and is now "2"/,
            ({ count, ...reply }) => ({
                ...noRange(reply),
                headers: { ETag: `"${count}"` },
                send: cutAt(300_000),
            }),
        ],
    ])
        await assert.rejects(readOn(serve(change).file), { code: "network", message });
});

test("every habit of a server gives the file's bytes, in the fewest requests", async () => {
    const dated = (reply) => (reply.first ? TUESDAY : MONDAY);
    for (const [name, requestCount, change] of [
        ["ranges", 7],
        ["capitals", 7, ({ range }) => ({ range: range.toUpperCase() })],
        ["mirrors", 7, (reply) => ({ headers: { ETag: '"a"', "Last-Modified": dated(reply) } })],
        ["a script", 7, (reply) => ({ headers: { Date: dated(reply), "Last-Modified": dated(reply) } })],
        ["ranges that are cut", 14, ({ body }) => body.length > 50_000 && { send: cutAt(50_000) }],
        ["no Range", 1, noRange],
        ["no Range or length", 1, (reply) => ({ ...noRange(reply), isChunked: true })],
        ["no Range, after a while", 2, later(noRange)],
        [
            "a download that is cut",
            3,
            ({ count, file }) => ({
                ...noRange({ file }),
                ...(count < 3 && { send: cutAt(300_001 * count) }),
            }),
        ],
        ["gzip", 1, gzipped],
        ["ranges of gzip", 2, rangeOfGzipped],
    ]) {
        const { file, requests } = serve(change);
        assert.equal(await readOn(file), FILE.length, name);
        assert.equal(requests.length, requestCount, name);
    }
    for (const length of [0, 1, 100_000, 256 * 1024])
        for (const change of [undefined, noRange])
            assert.equal(await readOn(serve(change, site, patterned(length)).file), length);
});

test("a download is read as it arrives, serves every reader, and stops when its file is closed", async () => {
    const replies = [];
    const send = (response) => (replies.push(response), response.write(FILE.subarray(0, 300_000)));
    const [kept, closed] = [0, 1].map(() => serve((reply) => ({ ...noRange(reply), send })));
    const start = await kept.file.read(0, 1000, newReading());
    assert.deepEqual([start.bytes.length, start.fileBytes], [1000, FILE.length]);
    const seek = new AbortController();
    const left = readOn(kept.file, 600_000, newReading({ signal: seek.signal }));
    const readers = [0, 500_000].map((offset) => readOn(kept.file, offset));
    await sleep(20);
    seek.abort();
    await assert.rejects(left, { name: "AbortError" });
    replies[0].end(FILE.subarray(300_000));
    assert.deepEqual(await Promise.all(readers), [FILE.length, FILE.length]);
    assert.equal(kept.requests.length, 1);

    await closed.file.read(0, 1000, newReading());
    closed.file.close();
    await new Promise((resolve) => replies[1].on("close", resolve));
});

test("voices share their load's download, also once it is closed, and a new load takes the new file", async () => {
    const longer = patterned(800_000);
    const { url, file, requests } = serve(({ count }) => noRange({ file: count === 1 ? FILE : longer }));
    const play = () => readOn(new RangedFile(url), 0, newReading({ patienceMs: STREAM_PATIENCE_MS }));
    await readOn(file);
    file.close();
    assert.deepEqual([await play(), await play(), requests.length], [FILE.length, FILE.length, 1]);
    assert.deepEqual(
        [await readOn(new RangedFile(url)), await play(), requests.length],
        [longer.length, longer.length, 2],
    );
});

test("a stall is tried again and then given up, but a slow link is no failure", async () => {
    const stall = (response, body) => response.write(body.subarray(0, 2000));
    const trickle = async (response, body) => {
        for (let i = 0; i < 20; i++) await sleep(100, response.write(body.subarray(i, i + 1)));
        response.end(body.subarray(20));
    };
    const reading = () => newReading({ timeoutSeconds: 1 });
    const ways = [
        [async ({ url }) => (await fetchWhole(url, reading())).length, () => ({})],
        [({ file }) => readOn(file, 0, reading()), () => ({})],
        [({ file }) => readOn(file, 0, reading()), noRange],
    ];
    // With a server each, none waits for a turn.
    const servers = await Promise.all(ways.map(() => startServer()));
    const checks = ways.flatMap(([read, habit], i) => {
        const faulty = (fault, count = 1) =>
            serve((reply) => ({ ...habit(reply), ...(reply.count <= count && fault) }), servers[i]);
        const [slow, dead] = [faulty({ send: trickle }), faulty({ send: stall }, Infinity)];
        return [
            ...[faulty({ hangs: true }), faulty({ send: stall })].map(async (served) =>
                assert.equal(await read(served), FILE.length),
            ),
            read(slow).then(() => assert.equal(slow.requests.filter(({ first }) => !first).length, 1)),
            assert
                .rejects(read(dead), /timed out after 1 s/)
                .then(() => assert.equal(dead.requests.length, 2)),
        ];
    });
    await Promise.all(checks);
});

test("requests that fail side by side use up one patience, and not one each", async () => {
    const reading = newReading({ patienceMs: 1000 });
    const { file } = serve(({ count }) => count > 1 && count <= 9 && { status: 503 });
    await file.read(0, 1, reading);
    await Promise.all([1, 2, 3, 4].map((offset) => file.read(offset, 1, reading)));
});

test("Retry-After is obeyed, in seconds or as a date, and a long one fails each load at once", async () => {
    const dated = { Date: MONDAY, "Retry-After": MONDAY.replace(":37", ":38") };
    const wait = async (headers) => {
        const times = [];
        await fetchWhole(serve(() => times.push(performance.now()) === 1 && { status: 503, headers }).url);
        assert.ok(times[1] - times[0] >= 990, `${times[1] - times[0]} ms`);
    };
    await Promise.all([{ "Retry-After": "1" }, dated].map(wait));
    const { url, requests } = serve(() => ({ status: 503, headers: { "Retry-After": "3000" } }));
    await assert.rejects(fetchWhole(url), /503/);
    await assert.rejects(fetchWhole(url), /Retry-After/);
    assert.equal(requests.length, 1);
});

test("once a server has been given up as unreachable, its other loads get one try", async () => {
    const [first, second] = [0, 1].map(() => serve(() => ({ send: (response) => response.destroy() }), hung));
    for (const { url } of [first, second])
        await assert.rejects(fetchWhole(url, newReading()), { code: "network" });
    assert.deepEqual([first.requests.length > 1, second.requests.length], [true, 1]);
});

test("later loads get past any number that hang, with four requests at most, and none is lost", async () => {
    const open = new Set();
    let isWell = false;
    const hold = (response) => open.add(response.on("close", () => open.delete(response)));
    const stuck = Array.from({ length: 12 }, () => serve(() => !isWell && { send: hold }, crowded));
    const reading = (signal) => newReading({ timeoutSeconds: 1000, signal });
    const loads = stuck.slice(1).map(({ url }) => fetchWhole(url, reading()));
    const between = fetchWhole(serve(undefined, crowded).url, reading());
    loads.push(fetchWhole(stuck[0].url, reading()));
    const leave = new AbortController();
    const left = fetchWhole(stuck[0].url, reading(leave.signal));
    leave.abort();
    await assert.rejects(left, { name: "AbortError" });
    await Promise.all([1, 2, 3].map(() => fetchWhole(serve(undefined, crowded).url, reading())));
    await between;
    assert.ok(open.size <= 4, `${open.size}`);
    isWell = true;
    for (const response of open) response.end(FILE);
    for (const bytes of await Promise.all(loads)) assert.ok(FILE.equals(bytes));
});

test("headers go only to the origins that are named, and a retry has the newest", async () => {
    const reading = newReading({ origins: [site.url], headers: { Authorization: "old" } });
    const renew = ({ count }) =>
        count === 1 && ((reading.http.headers = { Authorization: "new" }), { status: 503 });
    const [mine, foreign, own] = [serve(renew), serve(undefined, other), serve()];
    for (const { url } of [mine, foreign]) await fetchWhole(url, reading);
    await fetchWhole(own.url);
    const tokens = [mine, foreign, own].map(({ requests }) =>
        requests.map(({ headers }) => headers.authorization),
    );
    assert.deepEqual(tokens, [["old", "new"], [undefined], [undefined]]);
});

test("bad HTTP options are refused, with no secret in the message", () => {
    const settings = withHttpOptions(defaultHttp(), { origins: ["HTTPS://cdn.example.com:443/"] });
    assert.deepEqual(withHttpOptions(settings, { headers: new Headers({ Token: "a" }) }), {
        ...defaultHttp(),
        headers: { token: "a" },
        origins: ["https://cdn.example.com"],
    });
    for (const [message, options] of [
        [/^the header "A" has a character that HTTP does not allow$/, { headers: { A: "secret\nB: 1" } }],
        [/"A B" has a character/, { headers: { "A B": "1" } }],
        [/"A" is undefined/, { headers: { A: undefined } }],
        [/"range" is not the game's/, { headers: { range: "bytes=0-1" } }],
        [/^headers must be an object$/, { headers: "Token: secret" }],
        [/no origins/, { headers: { A: "1" }, origins: [] }],
        [/not an origin/, { origins: ["cdn.example.com"] }],
        [/not an origin/, { origins: ["https://*.example.com"] }],
        [/not an origin/, { origins: ["https://example.com/mine/"] }],
        [/credentials cannot be true/, { credentials: true }],
        [/timeoutSeconds is NaN/, { timeoutSeconds: NaN }],
        [/no option "header"/, { header: {} }],
    ])
        assert.throws(() => withHttpOptions(settings, options), { code: "argument", message });
});
