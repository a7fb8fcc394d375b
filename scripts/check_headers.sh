#!/usr/bin/env bash
# Compiles each public header alone, as C and as C++, for 64 and 32 bits. Padding is an error, because a field
# added later could hide in it without changing its struct's size.
set -euo pipefail

fail() {
    echo "If that is padding, fill it with a member named reserved. See \"Finishing a change\" in docs/architecture.md." >&2
    exit 1
}

for header in include/bellcote/*.h; do
    for target in x86_64-linux-gnu wasm32; do
        for language in c:c11 c++:c++11; do
            # Clang finds padding only in the structs that it lays out, so it is made to dump them all.
            echo "#include <${header#include/}>" |
                clang --target=$target -ffreestanding -x "${language%:*}" -std="${language#*:}" -Iinclude \
                    -Wall -Wextra -Wpedantic -Wpadded -Werror -fsyntax-only \
                    -Xclang -fdump-record-layouts-complete - >/dev/null || fail
        done
    done
done
