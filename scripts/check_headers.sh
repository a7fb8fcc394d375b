#!/usr/bin/env bash
# Compiles each public header alone, as C and as C++, for 64 and 32 bits. Padding is an error, because a field
# added later could hide in it without changing its struct's size.
set -euo pipefail

status=0
for header in include/bellcote/*.h; do
    for target in x86_64-linux-gnu wasm32; do
        for language in c:c11 c++:c++11; do
            # Clang finds padding only in the structs that it lays out, so it is made to dump them all.
            echo "#include <${header#include/}>" |
                clang --target=$target -ffreestanding -x "${language%:*}" -std="${language#*:}" -Iinclude \
                    -Wall -Wextra -Wpedantic -Wpadded -Werror -fsyntax-only \
                    -Xclang -fdump-record-layouts-complete - >/dev/null || status=1
        done
    done
done
exit $status
