// Tells the compiler what to inline, on the paths that every voice takes. In a browser the download counts
// for more, and the compiler is left to make it small.
#ifndef BELL_BASE_INLINE_H
#define BELL_BASE_INLINE_H

#ifndef __wasm__

/// Comes before a function into which all that it calls is to be inlined.
#define FLATTENED __attribute__((flatten))

/// Comes before a function that few voices need, to keep it out of one that all need.
#define RARE __attribute__((noinline))

/// Comes before a function that is defined in a header so that it can be inlined.
#define INLINED static inline

#else

#define FLATTENED
#define RARE
// All files share one copy.
#define INLINED __attribute__((weak, gnu_inline)) inline

#endif

#endif
