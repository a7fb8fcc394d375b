// Rewrites the generated pages of docs/reference, and names whatever has no text. `make generate` runs it.
import { rmSync, writeFileSync } from "node:fs";
import { findStale, locate, makeReference } from "./reference.js";

const { pages, gaps } = makeReference();
for (const path of findStale(pages)) {
    const text = pages.get(path);
    if (text) writeFileSync(locate(path), text);
    else rmSync(locate(path));
}
for (const gap of gaps) console.error(gap);
process.exitCode = gaps.length ? 1 : 0;
