// Tells the compiler what to inline, on the paths that every voice takes.
#ifndef BELL_BASE_INLINE_H
#define BELL_BASE_INLINE_H

/// Comes before a function into which all that it calls is to be inlined. In a browser the download counts
/// for more.
#ifdef __wasm__
#define FLATTENED
#else
#define FLATTENED __attribute__((flatten))
#endif

/// Comes before a function that few voices need, to keep it out of one that is FLATTENED or that all need.
#define RARE __attribute__((noinline))

#endif
