#!/usr/bin/env bash
# `make generate`: rewrites the checked-in files that are made from the headers and the tables of options.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

scripts/install.sh build tests web lint
configure_check_build
# This one is a source of the library, which the other generators link.
build_quietly "$build" --target run_make_parameter_info
build_quietly "$build" --target generate
node tools/reference/generate.js
