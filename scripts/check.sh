#!/usr/bin/env bash
# `make check`: builds in build/check, and tests and lints what has changed. To run only some steps, name them.
#
# Each step keeps the hashes of the files as they were when it last passed, so it makes no difference whether a change
# is committed. The first hashes are those of the upstream branch, or else of HEAD.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

all_steps=(format shell headers build api layers scripts tests tidy browser)
stamps=$build/stamps

# These tests wait for a clock, so they run only when what they are about has changed.
device_files='tests/device/.*|src/host/native/(device/.*|link\..)|cli/commands/play.*|examples/hello\.c'
package_files='web/(src|tools|unpacker)/.*|web/package\.json|src/host/wasm/.*'
browser_rig_files='web/tests/([^.]*|coverage\.test)\.js|scripts/test_web\.sh|package-lock\.json'

# Of the files that include a changed header, this many go to clang-tidy.
includer_limit=12

hash_files() {
    mkdir -p $stamps
    all_files >$stamps/paths
    git hash-object --stdin-paths <$stamps/paths >$stamps/hashes
    paste $stamps/hashes $stamps/paths >$stamps/now
    if [[ ! -f $stamps/first ]]; then
        git ls-tree -r "$(git merge-base HEAD '@{upstream}' 2>/dev/null || echo HEAD)" | cut -d' ' -f3- >$stamps/first
    fi
}

# The files that match a pattern, and were edited, added or removed since this step passed.
changed() {
    local last=$stamps/$step
    [[ -f $last ]] || last=$stamps/first
    sort "$last" $stamps/now | uniq -u | cut -f2 | sort -u | grep -xE "$1" || true
}

has_changed() {
    [[ $(changed "$1") ]]
}

# The files that a linter must see again: the changed ones that match $1, or all that do if one of $2 has changed.
to_lint() {
    if has_changed "$2"; then files "$1"; else comm -12 <(changed "$1") <(files "$1"); fi
}

after_step() {
    cp $stamps/now "$stamps/$step"
}

step_format() {
    to_lint "$c_files" '\.clang-format' | lint_format
}

step_shell() {
    if has_changed "$shell_files"; then lint_shell; fi
}

step_headers() {
    if has_changed 'include/.*|scripts/check_headers\.sh'; then scripts/check_headers.sh; fi
}

step_build() {
    configure_check_build
    build_quietly $build
}

step_api() {
    if has_changed 'scripts/(check_)?api.*'; then scripts/check_api_test.sh; fi
    if has_changed '(include|src|cmake)/.*|CMakeLists\.txt|docs/api\.txt|scripts/(check_)?api.*'; then
        scripts/check_api.sh $build
    fi
}

step_layers() {
    if has_changed 'scripts/check_layers.*'; then scripts/check_layers_test.sh; fi
    if has_changed "$c_files|scripts/check_layers.*"; then node scripts/check_layers.js $build; fi
}

# The package's types are made from the public headers and the tables of options.
step_scripts() {
    if has_changed '.*\.(m?js|ts)|(.*/)?(package|package-lock|tsconfig)\.json|(include|src/options)/.*'; then
        lint_scripts
    fi
}

step_tests() {
    local filter=(--label-exclude real-time)
    if has_changed "$device_files"; then filter=(); fi
    node scripts/test_affected.js $build $stamps/now "${filter[@]}"
}

step_tidy() {
    to_lint "$c_files" '\.clang-tidy' | node scripts/tidy.js $build $includer_limit
}

# Prints the browser tests whose own file or subject has changed.
changed_browser_tests() {
    comm -12 <(changed 'web/tests/.*\.test\.js') <(files 'web/tests/.*')
    if has_changed "$package_files"; then
        files 'web/tests/.*\.test\.js' | grep -vE '/(coverage|manual|package|playground)\.'
    fi
    if has_changed 'web/tools/.*|web/package\.json'; then echo web/tests/package.test.js; fi
    if has_changed 'web/(playground|bench)/.*'; then echo web/tests/playground.test.js; fi
    if to_lint '.*\.md' '' | xargs -r -d '\n' grep -l '^```js' | grep . >/dev/null; then
        echo web/tests/manual.test.js
    fi
}

step_browser() {
    local tests=()
    if ! has_changed "$browser_rig_files"; then
        mapfile -t tests < <(changed_browser_tests | sort -u)
        ((${#tests[@]})) || return 0
    fi
    scripts/install.sh web browser engines
    quietly make node_modules
    build_quietly $build --target wasm_decoders
    node web/tools/build.js $build/wasm
    BELL_BUILD=$PWD/$build scripts/test_web.sh "${tests[@]}"
}

choose_steps "$@"
scripts/install.sh build tests web lint
hash_files
run_steps
