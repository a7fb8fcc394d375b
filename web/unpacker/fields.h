// The kinds of byte in a module, and what each is predicted from.
#ifndef BELL_UNPACKER_FIELDS_H
#define BELL_UNPACKER_FIELDS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum field {
    FIELD_OPCODE,
    FIELD_GET,   ///< The local that is read.
    FIELD_SET,   ///< The local that is written.
    FIELD_LABEL, ///< Of a branch.
    FIELD_CALLEE,
    FIELD_CONSTANT, ///< Of an i32.const.
    FIELD_OFFSET,   ///< Of a load or a store.
    FIELD_DETAIL,   ///< What the opcode nearly decides: an alignment, a block's type, a global.
    FIELD_RARE,     ///< Any other operand.
    FIELD_TEXT,
    FIELD_TABLE, ///< Any other byte outside the code.
    FIELD_COUNT
} field;

/// Something that is known before a byte. A number in its name says how many of the last ones it is a hash
/// of.
typedef enum fact {
    NOTHING,
    // In code.
    OPCODE, ///< Of an operand's own instruction.
    OPCODES_1,
    OPCODES_2,
    OPCODES_3,
    OPCODES_5,
    INSTRUCTIONS_1,
    INSTRUCTIONS_2,
    INSTRUCTIONS_3,
    INSTRUCTIONS_4,
    INSTRUCTIONS_6,
    SHAPES_1, ///< Instructions, with the origin of each local's value in place of its index.
    SHAPES_2,
    SHAPES_3,
    SHAPES_5,
    STATEMENT, ///< The opcodes since the stack was empty.
    LAST_STATEMENT,
    DEPTH, ///< Of the stack.
    TOP_ORIGIN,
    TOP_KIND,
    TOP_LOCAL,
    TOP_LAST_USE,
    SECOND_ORIGIN,
    SECOND_KIND,
    SECOND_OPCODE,
    STACK_ORIGINS,
    STACK_OPCODES,
    FUNCTION,
    NEIGHBOURHOOD, ///< Functions that are near each other are mostly from one file.
    SIGNATURE,
    BLOCK,
    NESTING,
    LATEST_ORIGIN,
    LAST_GET,
    LAST_SET,
    LAST_CALLEE,
    LAST_OFFSET,
    LAST_CONSTANT,
    // Outside the code.
    BYTES_1,
    BYTES_2,
    BYTES_3,
    BYTES_4,
    BYTES_6,
    BYTES_12,
    WORD,
    LAST_WORD,
    PHASE, ///< The place in a 32-bit word.
    BACK_4,
    ROW_ABOVE, ///< The byte at this place in a table's row before.
    ZEROS,     ///< Which of the last bytes were 0.
    MAGNITUDE, ///< How large they were, as signed numbers.
    FACT_COUNT
} fact;

#define CONTEXTS 6
#define RECOLLECTIONS 3

/// One fact, or two together.
typedef uint8_t context[2];

typedef struct field_model {
    /// Whether most bytes are under 15, and so are given a digit of their own.
    bool is_mostly_small;
    /// How fast its contexts learn.
    uint8_t rate;
    /// Each of these learns how likely every byte is.
    context contexts[CONTEXTS];
    /// Each of these keeps only the byte that came last, which is enough for a context that is seldom
    /// repeated.
    context recollections[RECOLLECTIONS];
} field_model;

extern const field_model field_models[FIELD_COUNT];

#endif
