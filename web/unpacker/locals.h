// A function's locals: what each holds, and so which is likely to be named next.
#ifndef BELL_UNPACKER_LOCALS_H
#define BELL_UNPACKER_LOCALS_H

#include "signatures.h"

#include <stdbool.h>

/// What is known of a value on the stack or in a local. It stands in for the value's type in C.
typedef struct value {
    uint32_t origin;     ///< The instruction that made it, with its operand.
    uint8_t kind;        ///< That instruction's opcode alone.
    uint8_t opcode;      ///< What put it on the stack.
    struct local *local; ///< Where it came from, if from a local.
} value;

typedef struct local {
    value held;
    uint32_t last_use;   ///< The instruction that last took it.
    uint32_t lead_in;    ///< What came before it was last named.
    uint32_t read_count; ///< Since it was set.
    uint32_t index;
} local;

/// Codes the declarations.
void start_locals(const signature *type);

/// Codes the operand of a local.get, or with `set` that of a local.set or a local.tee. Returns its index.
uint32_t code_local(const value *set, local **named);

#endif
