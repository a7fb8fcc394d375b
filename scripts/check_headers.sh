#!/usr/bin/env bash
# Compiles each public header alone, as C and as C++, for 64 and 32 bits and as Microsoft's compiler would. Padding is an
# error, because a field added later could hide in it without changing its struct's size.
set -euo pipefail

fail() {
    echo "$*" >&2
    exit 1
}

for header in include/bellcote/*.h; do
    for target in x86_64-linux-gnu wasm32 x86_64-pc-windows-msvc; do
        for language in c:c11 c++:c++11; do
            # Clang finds padding only in the structs that it lays out, so it is made to dump them all.
            echo "#include <${header#include/}>" |
                clang --target=$target -ffreestanding -x "${language%:*}" -std="${language#*:}" -Iinclude \
                    -Wall -Wextra -Wpedantic -Wpadded -Werror -fsyntax-only \
                    -Xclang -fdump-record-layouts-complete - >/dev/null ||
                fail 'If that is padding, fill it with a member named reserved. See "Finishing a change" in docs/architecture.md.'
        done
    done
done

# A Windows game has included these first, with their macros such as `near`, `small` and `min`.
for language in c c++; do
    printf '#include <%s>\n' windows.h include/bellcote/*.h |
        clang --target=x86_64-w64-mingw32 -nostdinc++ -isystem /usr/x86_64-w64-mingw32/include -x $language -I. -Iinclude \
            -Dsmall=char -Wall -Wextra -Werror -fsyntax-only -
done

# Visual Studio reads a header in the machine's code page, and warns of what that lacks.
! LC_ALL=C grep -nP '[^\x00-\x7F]' include/bellcote/*.h || fail "A public header must be ASCII."
