// The folder in which one page's samples are tried, with a stand-in for each file that they name.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { ROOT } from "./pages.js";

const AUDIO = /\.(wav|aiff?|ogg|opus|flac|mp3)$/;

const STORED = { ".bellcap": "tests/data/capture/version-1.bellcap", ".sofa": process.env.KEMAR_SOFA };

/** Ten seconds of a tone, as a WAV file. Content decides a file's format, so it serves under any name. */
function tone() {
    const samples = Buffer.from(Array.from({ length: 80000 }, (_, i) => 128 + 64 * Math.sin(i / 3)));
    const header = Buffer.from(
        "RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\b\0data....",
    );
    header.writeUInt32LE(36 + samples.length, 4);
    header.writeUInt32LE(samples.length, 40);
    return Buffer.concat([header, samples]);
}
const TONE = tone();

const parent = mkdtempSync(join(tmpdir(), "bellcote-manual-"));
process.on("exit", () => rmSync(parent, { recursive: true }));

export class Desk {
    folder = mkdtempSync(join(parent, "page-"));

    /** It starts with the page's samples that are labelled as files. */
    constructor(page) {
        for (const { labels, text } of page.samples) if (labels.file) this.write(labels.file, text);
    }

    /** The whole path of a file, whose folder then exists. */
    place(name) {
        const path = join(this.folder, name);
        mkdirSync(dirname(path), { recursive: true });
        return path;
    }

    write(name, content) {
        writeFileSync(this.place(name), content);
    }

    /** Supplies each project file, sound, head and capture that a sample names by a relative path. */
    supply(text) {
        for (const name of text.match(/(?<![\w./:-])\w[\w./-]*\.\w+/g) ?? []) {
            if (name.includes("..") || existsSync(join(this.folder, name))) continue;
            const stored = resolve(ROOT, STORED[extname(name)] ?? name);
            if (!name.startsWith("build/") && statSync(stored, { throwIfNoEntry: false })?.isFile())
                copyFileSync(stored, this.place(name));
            else if (AUDIO.test(name)) this.write(name, TONE);
        }
    }

    run(program, words) {
        const { status, stdout, stderr, error } = spawnSync(program, words, {
            cwd: this.folder,
            encoding: "utf8",
            timeout: 120_000,
        });
        const errors = `${stderr ?? ""}${error?.message ?? ""}`;
        return { output: stdout ?? "", errors, isClean: status === 0 && errors === "", status };
    }
}
