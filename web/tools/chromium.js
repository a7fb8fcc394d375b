// Starts the Chromium that CHROMIUM names, or else the one on the path.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** @param {string[]} flags */
export function launchChromium(...flags) {
    const executablePath =
        process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-audio-output", ...flags] });
}
