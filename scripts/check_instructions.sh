#!/usr/bin/env bash
# Fails if a workload of the benchmark takes more instructions than bench/instructions.txt records. With --update it
# records them instead. docs/testing.md explains it.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/steps.sh

figures=bench/instructions.txt
folder=build/ci/instructions
margin_percent=1
# The longest come first, so that the jobs end together.
workloads=(game trees crowd convolve lowpass stereo-44k sinc 44k stereo cubic binaural flat idle-buses play)

if [[ $* && $* != --update ]]; then
    echo "Usage: $0 [--update]" >&2
    exit 2
fi
scripts/install.sh build bench instructions

# Valgrind counts an instruction for each byte of a `rep stosb` or `rep movsb`, so the C library is told to use none.
export GLIBC_TUNABLES=glibc.cpu.x86_rep_stosb_threshold=0x7fffffff:glibc.cpu.x86_rep_movsb_threshold=0x7fffffff

# Valgrind shows a program the same processor on any x86-64 with AVX2, and hides AVX-512.
describe_platform() {
    local isa="no AVX2"
    ! grep -qw avx2 /proc/cpuinfo || isa=AVX2
    echo "gcc $(gcc -dumpfullversion), $(getconf GNU_LIBC_VERSION), $(uname -m), $isa"
}

# Prints the figures of a source folder, which it builds in another.
count() {
    # With the flags of `make test` in .ci/run, so that ccache has the objects already.
    CC=gcc CXX=g++ quietly cmake -S "$1" -B "$2" -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS= -DBELL_WARNINGS_AS_ERRORS=ON
    build_quietly "$2" --target bench >&2
    printf '%s\n' "${workloads[@]}" | xargs -P "$JOBS" -I NAME valgrind --quiet --tool=callgrind \
        --toggle-collect=counted_lap --callgrind-out-file="$2/NAME.callgrind" "$2/bench" --count NAME
    echo "platform $(describe_platform)"
    for name in "${workloads[@]}"; do
        awk -v name="$name" '$1 == "totals:" { printf "%-10s %10s\n", name, $2 }' "$2/$name.callgrind"
    done | LC_ALL=C sort
}

# Prints the figures that the commit which recorded them gives on this platform.
count_recorded_commit() {
    local commit
    commit=$(git log -1 --format=%h -- $figures)
    if [[ ! $commit || $(git rev-parse --is-shallow-repository) == true ]]; then
        echo "$figures is for another platform, and counting its commit here needs the whole history." >&2
        return 1
    fi
    echo "$figures is for another platform, so its commit, $commit, is counted here too." >&2
    local sources=$folder/$commit
    mkdir -p "$sources"
    git archive "$commit" | tar -x -C "$sources"
    count "$sources" "$sources/build"
}

mkdir -p $folder
count . $folder >$folder/counted.txt
if [[ $* ]]; then
    cp $folder/counted.txt $figures
    cat $figures
    exit
fi

recorded=$figures
if ! grep -qxF "platform $(describe_platform)" $figures; then
    recorded=$folder/recorded.txt
    count_recorded_commit >$recorded
fi

awk -v margin=$margin_percent -v update="$0 --update" -v folder=$folder '
    $1 == "platform" { next }
    FILENAME == ARGV[1] { recorded[$1] = $2; next }
    !(recorded[$1] > 0 && $2 > 0) { printf "%-10s has no figure\n", $1; is_slower = 1; next }
    {
        change = 100 * ($2 / recorded[$1] - 1)
        verdict = change > margin ? "  SLOWER" : change < -margin ? "  faster" : ""
        printf "%-10s %10.0f instructions, %+6.2f%%%s\n", $1, $2, change, verdict
        is_slower += change > margin
        is_faster += change < -margin
    }
    END {
        if (is_slower)
            printf "To see where they go: callgrind_annotate %s/WORKLOAD.callgrind\nIf it is meant: %s\n", folder, update
        else if (is_faster)
            printf "To keep the gain: %s\n", update
        exit is_slower > 0
    }' $recorded $folder/counted.txt
