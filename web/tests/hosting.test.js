// Servers as games find them, in each browser: on another origin, without Range, compressing, or wanting a token.
import assert from "node:assert/strict";
import { startEngines } from "./engines.js";
import { cutAt, gzipped, host, NETWORK, noRange, patterned, rangeOfGzipped } from "./hosts.js";
import { startServer, toneFile, wavFile } from "./rig.js";

const [{ site, testEach }, other] = await Promise.all([startEngines(), startServer()]);
site.files.set("/network.js", NETWORK);
const pauseAt = (count) => (response, body) =>
    response.write(body.subarray(0, count), () => setTimeout(() => response.end(body.subarray(count)), 300));
const FILE = patterned(700_000);
const MONDAY = { "Last-Modified": "Mon, 07 Nov 1994 08:49:37 GMT" };
const TUESDAY = { "Last-Modified": "Tue, 08 Nov 1994 08:49:37 GMT" };

/** Has the page read each URL to its end, and gives each length or error. */
const readAll = (run, urls) =>
    run(async (urls) => {
        const { RangedFile, readOn } = await import("/network.js");
        return Promise.all(urls.map((url) => readOn(new RangedFile(url)).catch(({ message }) => message)));
    }, urls);

testEach(
    "plain CORS is read by ranges where that can be done, and otherwise whole",
    async ({ name, run }) => {
        const noHead = (reply) => (asked) => ({ headers: MONDAY, ...(asked.method === "HEAD" && reply) });
        const hangUp = { send: (response) => response.destroy() };
        // With each, how many requests are for the whole file or the range with no end, where browsers agree.
        const cases = {
            plain: [0, () => ({ headers: MONDAY })],
            cached: [0, () => ({ headers: { ...MONDAY, ETag: '"a"', "Cache-Control": "max-age=60" } })],
            undated: [0],
            exposed: [0, () => ({ headers: { "Access-Control-Expose-Headers": "*" }, isChunked: true })],
            cut: [0, ({ count }) => count === 3 && { send: cutAt(50_000) }],
            headRefused: [1, noHead({ status: 405 })],
            headUnanswered: [1, noHead(hangUp)],
            headEmpty: [1, noHead({ body: "" })],
            chunked: [1, () => ({ isChunked: true })],
            noRange: [0, noRange],
            gzipped: [undefined, gzipped],
            gzippedSlowly: [undefined, (reply) => ({ ...gzipped(reply), send: pauseAt(1000) })],
            rangeOfGzipped: [undefined, rangeOfGzipped],
            // To a script, this is what a preflight that gets no answer looks like.
            rangeUnanswered: [undefined, ({ first }) => first !== undefined && hangUp],
        };
        const names = Object.keys(cases);
        const logs = names.map((key) => host(other, `/${name}-${key}`, FILE, cases[key][1]));
        const lengths = await readAll(
            run,
            names.map((key) => `${other.url}/${name}-${key}`),
        );
        const isWhole = ({ method, askedLast }) => method === "GET" && askedLast === Infinity;
        assert.deepEqual(
            names.map((key, i) => [
                key,
                lengths[i],
                cases[key][0] === undefined ? undefined : logs[i].filter(isWhole).length,
            ]),
            names.map((key) => [key, FILE.length, cases[key][0]]),
        );
        assert.ok(logs.flat().every(({ method }) => method !== "OPTIONS"));
    },
);

testEach("a file that changes is noticed, though CORS hides its ETag and length", async ({ run }) => {
    const resized = (length) => {
        const file = patterned(length);
        let hasChanged = false;
        return ({ first, askedLast }) => {
            hasChanged ||= first === 200_000;
            return (
                hasChanged && {
                    status: first < length ? 206 : 416,
                    body: file.subarray(first, askedLast + 1),
                }
            );
        };
    };
    const changes = [
        ({ first }) => ({ headers: first >= 200_000 ? TUESDAY : MONDAY }),
        resized(900_000),
        resized(400_000),
    ];
    const logs = changes.map((change, i) => host(other, `/changes${i}`, FILE, change));
    const errors = await readAll(
        run,
        changes.map((_, i) => `${other.url}/changes${i}`),
    );
    for (const error of errors) assert.match(error, /^the file changed on the server/);
    assert.ok(logs.flat().every(({ first }) => first !== 300_000));
});

testEach("another origin's WAV file is read before it has all arrived", async ({ run }) => {
    const send = (response, body) => response.write(body.subarray(0, 300_000));
    const file = toneFile(8);
    host(other, "/endless", file, (reply) => ({ ...noRange(reply), send }));
    const lengths = await run(async (url) => {
        const { newReading, RangedFile } = await import("/network.js");
        const file = new RangedFile(url);
        const { bytes, fileBytes } = await file.read(0, 1000, newReading());
        file.close();
        return [bytes.length, fileBytes];
    }, `${other.url}/endless`);
    assert.deepEqual(lengths, [1000, file.length]);
});

testEach("a whole file that is cut short is fetched again", async ({ run }) => {
    const urls = [site, other].map((server) => {
        host(server, "/cut", FILE, ({ count }) => count === 1 && { send: cutAt(50_000) });
        return `${server.url}/cut`;
    });
    const lengths = await run(async (urls) => {
        const { fetchWhole } = await import("/network.js");
        return Promise.all(urls.map(async (url) => (await fetchWhole(url)).length));
    }, urls);
    assert.deepEqual(lengths, [FILE.length, FILE.length]);
});

testEach(
    "streams from such servers play every sample, with the token that the game has now",
    async ({ run }) => {
        const FRAMES = 96_000;
        // Each has three bits of its own.
        const fileOf = (i) => wavFile(FRAMES, (frame) => (1 + (frame % 7)) << (3 * i), 2);
        const logs = [
            host(other, "/0.wav", fileOf(0)),
            host(other, "/1.wav", fileOf(1), noRange),
            host(site, "/2.wav", fileOf(2), gzipped),
            host(site, "/3.wav", fileOf(3)),
        ];
        const ownTokens = [];
        site.hooks.set(
            "/web/dist/bellcote.wasm",
            ({ headers }, response) =>
                ownTokens.push(headers.authorization) === 1 && response.writeHead(503).end(),
        );
        const clips = {
            a: { file: `${other.url}/0.wav`, stream: true },
            b: { file: `${other.url}/1.wav`, stream: true },
        };
        const bank = host(site, "/bank.json", Buffer.from(JSON.stringify({ version: 1, clips })));
        const { ends, sum, refusal } = await run(async () => {
            const audio = await bellcote.open({ http: { headers: { Authorization: "old" } } });
            await kit.click();
            const samples = await kit.record(await audio.node);
            await audio.loadBank("/bank.json");
            const clips = [
                "a",
                "b",
                await audio.load("/2.wav", { stream: true }),
                await audio.load("/3.wav", { stream: true }),
            ];
            audio.setHttp({ headers: { Authorization: "new" } });
            const refusal = await kit.failure(() => audio.setHttp({ headers: { Cookie: "a=1" } }));
            const voices = clips.map((clip) => audio.play(clip));
            const ends = await Promise.all(voices.map(({ ended }) => ended));
            await kit.hear(audio, 0.2);
            return { ends, sum: samples.reduce((sum, sample) => sum + sample * 32768, 0), refusal };
        });
        assert.deepEqual(ends, Array(4).fill("finished"));
        let expected = 0;
        for (let frame = 0; frame < FRAMES; frame++) expected += 0o1111 * (1 + (frame % 7));
        assert.equal(sum, expected);
        const tokensOf = (log) => [...new Set(log.map(({ headers }) => headers.authorization))];
        assert.deepEqual([bank, logs[0], logs[1], logs[3]].map(tokensOf), [
            ["old"],
            [undefined],
            [undefined],
            ["old", "new"],
        ]);
        assert.deepEqual(ownTokens, [undefined, undefined]);
        assert.match(refusal.message, /"Cookie" is not the game's/);
    },
);

testEach("another origin gets headers and cookies once it is named", async ({ run }) => {
    const headers = {
        "Access-Control-Allow-Origin": site.url,
        "Access-Control-Allow-Credentials": "true",
        "Access-Control-Allow-Headers": "Authorization",
    };
    const guard = ({ method, headers: { authorization, cookie } }) => ({
        headers,
        ...(method === "OPTIONS"
            ? { status: 204, body: "" }
            : authorization === "key" && cookie === "id=7"
              ? {}
              : { status: 401 }),
    });
    host(other, "/guarded.wav", toneFile(2), guard);
    const element = host(other, "/element.wav", toneFile(2), () => ({
        headers: { ...headers, "Content-Type": "audio/wav" },
    }));
    const result = await run(async (origin) => {
        // A cookie belongs to a host, whatever the port.
        document.cookie = "id=7";
        const audio = await bellcote.open({
            http: { headers: { Authorization: "key" }, credentials: "include" },
        });
        const url = `${origin}/guarded.wav`;
        const { message, hint } = await kit.failure(() => audio.load(url));
        audio.setHttp({ origins: [origin] });
        const clips = [await audio.load(url), await audio.load(url, { stream: true })];
        await kit.click(() => audio.playMedia(`${origin}/element.wav`).started);
        return { refusal: `${message} ${hint}`, counts: clips.map(({ info }) => info.frameCount) };
    }, other.url);
    assert.match(result.refusal, /HTTP 401.*http\.origins/);
    assert.deepEqual(result.counts, [96000, 96000]);
    assert.equal(element[0].headers.cookie, "id=7");
});
