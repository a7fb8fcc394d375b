// What the module needs to face JavaScript.
#ifndef BELL_HOST_WASM_EXPORT_H
#define BELL_HOST_WASM_EXPORT_H

#include <stddef.h>

/// Comes before a declaration, and gives the name that JavaScript calls it by.
#define BELL_EXPORT(name) __attribute__((export_name(#name)))

/// Comes before the declaration of a function that JavaScript provides under that name.
#define BELL_IMPORT(name) __attribute__((import_module("page"), import_name(#name)))

/// Bytes in a module's memory. JavaScript reads it as two 32-bit words.
typedef struct byte_span {
    const void *bytes;
    size_t byte_count;
} byte_span;

#endif
