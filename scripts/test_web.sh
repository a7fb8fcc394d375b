#!/usr/bin/env bash
# Runs tests of the package in web/dist, one file at a time if they play in real time: test_web.sh [FILE...]
# With no file it runs them all, and last the one that asks which C functions the others have called.
set -euo pipefail
cd "$(dirname "$0")/.."

run() {
    node --test --test-concurrency="${at_once:-1}" --test-reporter=spec "$@"
}

if (($#)); then
    run "$@"
    exit
fi
BELL_CALL_LOG=$(mktemp)
export BELL_CALL_LOG
trap 'rm "$BELL_CALL_LOG"' EXIT
shopt -s extglob
untimed='calls|decoders|glob|node|objects|oldest_browsers|sends'
# shellcheck disable=SC2086 # It is a pattern.
at_once=2 run web/tests/@($untimed).test.js
# shellcheck disable=SC2086
run web/tests/!(coverage|$untimed).test.js
run web/tests/coverage.test.js
