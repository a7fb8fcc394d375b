// What each function takes and gives, by which the stack can be followed through a call.
#ifndef BELL_UNPACKER_SIGNATURES_H
#define BELL_UNPACKER_SIGNATURES_H

#include <stdint.h>

/// The most types that a module may have, and the most functions.
#define MAX_FUNCTIONS (1 << 16)

typedef struct signature {
    const uint8_t *parameters;
    uint32_t parameter_count;
    uint32_t result; ///< Its type, or 0 for none.
} signature;

extern signature types[MAX_FUNCTIONS];
extern uint16_t type_of_function[MAX_FUNCTIONS];
extern uint32_t import_count, function_count;

/// Reads the sections of a module that come before its code.
void read_signatures(const uint8_t *module);

#endif
