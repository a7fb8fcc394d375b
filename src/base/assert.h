// Checks of the engine's own invariants. A caller's bad input gets an error instead, in every build.
//
// They run only if BELL_ASSERTS is defined, which the Debug configuration and the CMake option of that name
// do. NDEBUG plays no part, because a game with no build type lacks it too, and its library must never abort.
#ifndef BELL_BASE_ASSERT_H
#define BELL_BASE_ASSERT_H

#ifdef BELL_ASSERTS

/// For work that only an assert needs.
#define BELL_HAS_ASSERTS 1

/// Prints what does not hold and where, then aborts. WebAssembly only traps.
__attribute__((cold, noreturn)) void bell_assert_fail(const char *invariant, const char *file, int line);

/// Ends the program unless `condition` holds. It must have no side effect. Any thread may use it.
#define BELL_ASSERT(condition) ((condition) ? (void)0 : bell_assert_fail(#condition, __FILE__, __LINE__))

#else

#define BELL_HAS_ASSERTS 0

// The condition is still compiled, so it cannot rot and what it names counts as used.
#define BELL_ASSERT(condition) ((void)(0 && (condition)))

#endif

#endif
