# shellcheck shell=bash
# What .ci/run, check.sh and generate.sh share. They source it from the project's root.

export JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

# A second build with the same flags, and a second run, compile only what differs. CMake reads the launchers when it
# first makes a build folder.
export CCACHE_DIR=${CCACHE_DIR:-$PWD/build/cache}
export CMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER-ccache}
export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-ccache}

# Patterns for whole paths, as `grep -E` takes them.
# shellcheck disable=SC2034
c_files='.*\.(c|h|cpp)' shell_files='.*\.sh|\.ci/run'

# The project's files, committed or not, one to a line.
all_files() {
    comm -23 <(git ls-files --cached --others --exclude-standard | sort -u) <(git ls-files --deleted | sort)
}

# Those that match a pattern, but for test data. It fails if there are none.
files() {
    all_files | grep -v '^"\?tests/data/' | grep -xE "$1"
}

fail() {
    echo "$*" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || { echo "$output" >&2 && return 1; }
}

# Builds a configured folder. The other arguments are for `cmake --build`.
build_quietly() {
    # Without the lines of progress, of Ninja and of make.
    cmake --build "$1" --parallel "$JOBS" "${@:2}" | { grep -vE '^(\[ *[0-9]+(/[0-9]+|%)\]|-- |ninja: no work)' || true; }
}

# Takes a native build folder and a program that plays the file that it is given. The test records a tone from that,
# through a PulseAudio server of its own.
hear_hello() {
    local output
    output=$(HELLO_PROGRAM=$2 "$1/tests/device/device_test" hello_plays_a_file 2>&1) || fail "$output"
    [[ $output == *'PASSED  ] 1 test'* ]] || fail "device_test has no test named hello_plays_a_file."
}

# The build of `make check` and `make generate`. -O1 is quick to compile, and the tests mix a lot of sound.
build=build/check
configure_check_build() {
    if [[ ! $build/configured -nt scripts/steps.sh ]]; then
        CC=gcc CXX=g++ CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} quietly cmake -S . -B $build \
            -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DCMAKE_CXX_FLAGS=-O1 -DBELL_ASSERTS=ON \
            -DBELL_WARNINGS_AS_ERRORS=ON -DBELL_REQUIRE_ALL=ON -DBELL_BUILD_WASM=ON
        touch $build/configured
    fi
}

# Takes the files on standard input.
lint_format() {
    xargs -r -d '\n' clang-format --dry-run --Werror
}

lint_shell() {
    files "$shell_files" | xargs -d '\n' shellcheck --external-sources
}

lint_scripts() {
    quietly make node_modules
    npm run --silent check
}

# Sets `steps` to the arguments, or to all_steps if there are none.
choose_steps() {
    # shellcheck disable=SC2154
    steps=("${@:-${all_steps[@]}}")
    for step in "${steps[@]}"; do
        if [[ " ${all_steps[*]} " != *" $step "* ]]; then
            echo "There is no step named $step. The steps are: ${all_steps[*]}" >&2
            exit 2
        fi
    done
}

# A script may define it again.
after_step() { :; }

# Calls step_NAME for each of `steps`. The first that fails ends the script.
run_steps() {
    local times=""
    trap '(($? == 0)) || echo "== $step FAILED, after $((SECONDS - start)) s" >&2' EXIT
    for step in "${steps[@]}"; do
        echo "== $step (at $SECONDS s)"
        start=$SECONDS
        "step_$step"
        after_step
        times+=$(printf '\n%6d s  %s' $((SECONDS - start)) "$step")
    done
    echo "== passed in $SECONDS s$times"
}
