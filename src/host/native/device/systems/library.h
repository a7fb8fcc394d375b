// A sound system's client library, loaded when it is wanted, so that a game starts on a machine without it.
#ifndef BELL_HOST_NATIVE_DEVICE_SYSTEMS_LIBRARY_H
#define BELL_HOST_NATIVE_DEVICE_SYSTEMS_LIBRARY_H

#include <stdbool.h>

/// Applied to each of a list of declared functions, these give the members of a struct and `names`.
#define LIBRARY_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses): it declares
#define LIBRARY_NAME(name) #name "\0"

/// Fills a struct of pointers. Returns false if the library or a function is missing. It stays loaded.
bool bell_library_load(const char *file, const char *names, void *pointers);

#endif
