// The packed tarball in the newest bundlers and test runners, which bundlers/package.json lists.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertHeard, makeProject } from "./project.js";
import { ROOT, startBrowser, startServer, wavFile } from "./rig.js";
import { execute, startProgram, test } from "./runner.js";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major * 100 + minor < 2019) {
    console.log("Skipped: these tools need Node.js 20.19 or later.");
    process.exit();
}

// Or a test runner that this one starts would report to it.
delete process.env.NODE_TEST_CONTEXT;

const listed = (name) => [name, readFileSync(join(ROOT, "web/tests/bundlers", name))];
const { folder, run, write } = makeProject(
    Object.fromEntries(["package.json", "package-lock.json"].map(listed)),
);
const tool = (name) => join(folder, "node_modules/.bin", name);
const [browser, site] = await Promise.all([startBrowser(), startServer(join(folder, "public"))]);

// No tool may report home, or look for its own updates.
Object.assign(process.env, { NEXT_TELEMETRY_DISABLED: "1", npm_config_registry: site.url, NO_COLOR: "1" });
write({ "next.config.js": "export default { experimental: { agentUpgrade: false } };" });

/** Hears the game from a server that prints its address, and gives all that it printed. */
async function hearFrom(name, ...words) {
    const server = startProgram(tool(name), words, { cwd: folder, stdio: "pipe" });
    let output = "";
    const url = await new Promise((resolve, reject) => {
        for (const stream of [server.stdout, server.stderr])
            stream.on("data", (text) => {
                const found = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((output += text));
                if (found) resolve(found[0]);
            });
        server.on("exit", () => reject(new Error(output)));
    });
    try {
        await assertHeard(browser, url);
    } finally {
        await server.stop();
    }
    assertQuiet(output);
}

const assertQuiet = (output) => assert.doesNotMatch(output, /bellcote[/\\]dist|node:|\berror\b/i);

const build = (name, ...words) =>
    assertQuiet(
        execute("sh", ["-c", '"$@" 2>&1', "sh", tool(name), ...words], folder).replace(/^dist\/.*/gm, ""),
    );

test("it sounds from the newest Vite's build and server, with no configuration", async () => {
    write({ "index.html": '<script type="module" src="main.js"></script>' });
    build("vite", "build");
    await hearFrom("vite", "preview", "--host=127.0.0.1");
    await hearFrom("vite", "--host=127.0.0.1");
});

test("it sounds from webpack, with no configuration", async () => {
    write({
        "public/webpack.html": '<script src="webpack/main.js"></script>',
        "webpack.cjs": `const output = { path: __dirname + "/public/webpack" };
            require("webpack")({ entry: "./main.js", mode: "production", output, performance: false }, (error, stats) =>
                console.log(error ?? stats.toString("errors-warnings")));`,
    });
    assert.equal(run("node", "webpack.cjs"), "webpack compiled successfully");
    await assertHeard(browser, `${site.url}/webpack.html`);
    // This page names no encoding, which must not cost it SIMD.
    const simd = readFileSync(join(ROOT, "web/dist/bellcote.wasm"));
    const modules = site.requests.filter(({ path }) => path.endsWith(".wasm"));
    assert.ok(modules.some(({ path }) => simd.equals(readFileSync(join(folder, "public", path)))));
});

// The server evaluates the page's imports too, as it renders it.
write({
    "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "app/page.js": `"use client";
        import { useEffect } from "react";
        import { start } from "../game.js";
        let started;
        export default function Page() {
            useEffect(() => void (started ??= start()), []);
            return <p>Click</p>;
        }`,
});

const ADDRESS = ["--hostname=127.0.0.1", "--port=0"];

for (const bundler of ["turbopack", "webpack"]) {
    test(`it sounds from Next.js's build with ${bundler}`, async () => {
        build("next", "build", `--${bundler}`);
        await hearFrom("next", "start", ...ADDRESS);
    });
    test(`it sounds from Next.js's development server with ${bundler}`, () =>
        hearFrom("next", "dev", `--${bundler}`, ...ADDRESS));
}

test("an offline engine plays a bank under Vitest, with and without jsdom", () => {
    write({
        "takes/hum.wav": wavFile(48000, () => 8192),
        "game.test.js": `import { expect, test } from "vitest";
            import { open } from "bellcote";
            test("it is heard", async () => {
                const audio = await open({ offline: true });
                await audio.loadBank("public/sounds/bank.json");
                audio.cues.loadTakes({ files: import.meta.glob("./takes/*.wav") });
                await audio.clips.get("./takes/hum.wav").loaded;
                audio.play("hum");
                audio.update(0.1);
                expect(Math.max(...audio.render(4800))).toBe(0.25);
            });`,
    });
    for (const environment of ["node", "jsdom"])
        assert.match(
            run(tool("vitest"), "run", "--testTimeout=0", `--environment=${environment}`),
            /Tests +1 passed/,
        );
});
