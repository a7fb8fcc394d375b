# shellcheck shell=bash
# Wine, in a prefix of its own under build/. Source it from the project's root, after steps.sh.

start_wine() {
    export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
    export LC_ALL=C.UTF-8 DISPLAY= # Wine names its files on disk by the locale.
    mkdir -p "$WINEPREFIX"
    stop_wine
    # Started by a test, the server and its services would hold that test's output open, and its runner would wait.
    wineserver -p60 >build/wine.log 2>&1
    wine wineboot >>build/wine.log 2>&1 || fail "Wine did not start. See build/wine.log."
}

stop_wine() {
    wineserver -k || true
    wineserver -w
}
