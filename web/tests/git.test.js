// Installing from git. The repository here has the checkout's own manifest and scripts, but its `make web` only
// copies what the checkout's has built, which saves minutes.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { NPM_FLAGS } from "./project.js";
import { ROOT, tempFolder } from "./rig.js";
import { execute, test } from "./runner.js";

const manifest = (folder) => JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));

const repository = tempFolder();
for (const path of [".gitignore", "scripts/install.sh", "web/tools/prepare.js"])
    cpSync(join(ROOT, path), join(repository, path));
writeFileSync(join(repository, "package.json"), JSON.stringify({ ...manifest("."), devDependencies: {} }));
writeFileSync(join(repository, "Makefile"), `.PHONY: web\nweb:\n\tcp -R "${ROOT}/web/dist" web/\n`);
const git = (...words) =>
    execute("git", ["-c", "user.name=Test", "-c", "user.email=test@invalid", ...words], repository);
git("init", "--quiet");
git("add", "--all");
git("commit", "--quiet", "--no-gpg-sign", "--message=All");

function install(env) {
    const cwd = tempFolder();
    writeFileSync(join(cwd, "package.json"), "{}");
    const words = ["install", ...NPM_FLAGS, `git+file://${repository}`];
    return { cwd, ...spawnSync("npm", words, { cwd, env, encoding: "utf8", timeout: 150_000 }) };
}

test("the checkout's manifest describes the same package as the tarball's", () => {
    const checkout = manifest(".");
    for (const [field, value] of Object.entries(manifest("web")))
        assert.deepEqual(checkout[field], value, field);
});

test("npm install from git gives the package, built", () => {
    const { cwd, status, stderr } = install(process.env);
    assert.equal(status, 0, stderr);
    assert.deepEqual(
        readdirSync(join(cwd, "node_modules/bellcote/dist")),
        readdirSync(join(ROOT, "web/dist")),
    );
    const script = 'import { open } from "bellcote"; console.log((await open({ offline: true })).version);';
    assert.equal(
        execute(process.execPath, ["--input-type=module", "--eval", script], cwd),
        manifest("web").version,
    );
});

test("on a machine that lacks a tool it names the tool, and installs nothing", () => {
    const tools = tempFolder();
    const seen = new Set(["cmake", "wasm-ld", "apt-get", "sudo"]);
    for (const folder of process.env.PATH.split(delimiter).filter(existsSync))
        for (const name of readdirSync(folder))
            if (!seen.has(name) && seen.add(name)) symlinkSync(join(folder, name), join(tools, name));
    for (const name of ["apt-get", "sudo"])
        writeFileSync(join(tools, name), `#!/bin/sh\ntouch "${tools}/was-run"\n`, { mode: 0o755 });
    const { cwd, status, stderr } = install({ ...process.env, PATH: tools });
    assert.notEqual(status, 0);
    assert.match(stderr, /packages are missing, by their Debian names: cmake lld\n/);
    assert.deepEqual([join(tools, "was-run"), join(cwd, "node_modules/bellcote")].filter(existsSync), []);
});

test("npm install and npm ci in a checkout start no build", () => {
    for (const command of ["install", "ci"]) execute("npm", [command, ...NPM_FLAGS], repository);
    assert.ok(!existsSync(join(repository, "web/dist")));
});
