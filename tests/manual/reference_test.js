// The generated reference is up to date, and nothing public lacks its text.
import assert from "node:assert/strict";
import { findStale, makeReference } from "../../tools/reference/reference.js";

const { pages, gaps } = makeReference();
assert.deepEqual(gaps, []);
assert.deepEqual(findStale(pages), [], "The reference is out of date. Run: make generate");

// An edited page and one whose header has gone are both noticed.
const [edited, orphan] = pages.keys();
pages.set(edited, `${pages.get(edited)}.`).delete(orphan);
assert.deepEqual(findStale(pages), [edited, orphan]);
