// Which build this is, for the few places outside the host's own folders that must know.
//
// Three builds are WebAssembly, so `__wasm__` speaks only of the processor and of a download. CMake defines
// BELL_NPM_MODULE for the npm package's module, and BELL_WORKLET_MODULE for the mixer that an Emscripten game
// carries. The third is that game's own module.
#ifndef BELL_BASE_PLATFORM_H
#define BELL_BASE_PLATFORM_H

#include <stdbool.h>

#ifdef __EMSCRIPTEN__
#define BELL_ON_EMSCRIPTEN true
#else
#define BELL_ON_EMSCRIPTEN false
#endif

#endif
