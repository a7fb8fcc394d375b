#!/usr/bin/env bash
# Runs tests of the package in web/dist, one file at a time because they play in real time: test_web.sh [FILE...]
# With no file it runs them all, and last the one that asks which C functions the others have called.
set -euo pipefail
cd "$(dirname "$0")/.."

run() {
    node --test --test-concurrency=1 --test-reporter=spec "$@"
}

if (($#)); then
    run "$@"
    exit
fi
BELL_CALL_LOG=$(mktemp)
export BELL_CALL_LOG
trap 'rm "$BELL_CALL_LOG"' EXIT
shopt -s extglob
run web/tests/!(coverage).test.js
run web/tests/coverage.test.js
