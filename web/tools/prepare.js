// The checkout's "prepare" script, which builds the package when npm installs it from git. It installs nothing.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, rmSync, utimesSync } from "node:fs";

// npm sets the first only for a package that it is about to pack or link, and not for `npm ci` in a checkout. pnpm
// runs "prepack" instead, which npm does only on its way to "prepare".
const { npm_package_resolved: isPacking, ...inherited } = process.env;
const isPnpm = /^pnpm\//.test(inherited.npm_config_user_agent ?? "");
if (inherited.npm_lifecycle_event === "prepack" ? !isPnpm : !isPacking) process.exit();

/** @param {string} program @param {string[]} words */
function run(program, ...words) {
    const env = { ...inherited, BELL_NO_INSTALL: "1" };
    const { status, error } = spawnSync(program, words, { stdio: "inherit", env });
    if (status === 0) return;
    if (error) console.error(error.message);
    console.error(
        "Bellcote was not built, for the reason above. That needs Debian or Ubuntu, but its tarball installs anywhere.",
    );
    process.exit(1);
}

run("bash", "scripts/install.sh", "web");
// npm has just filled it, so make need not.
if (existsSync("node_modules")) utimesSync("node_modules", new Date(), new Date());
run("make", "web");
rmSync("dist", { recursive: true, force: true });
cpSync("web/dist", "dist", { recursive: true });
