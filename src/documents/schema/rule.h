// Tables that say what a file may hold. One table checks a value, copies it into an options struct and gives
// the JSON Schema, so the three cannot disagree.
#ifndef BELL_DOCUMENTS_SCHEMA_RULE_H
#define BELL_DOCUMENTS_SCHEMA_RULE_H

#include "documents/schema/field.h"
#include "options/option.h"

/// The most fields that one object can have.
#define MAX_RULES 64

/// What a value must be, and what it is stored as.
typedef enum rule_kind {
    RULE_END,    ///< Ends a table.
    RULE_FLAG,   ///< bell_bool
    RULE_FLOAT,  ///< float, from `low` to `high`, as are the next four.
    RULE_DOUBLE, ///< double
    RULE_WHOLE,  ///< int32_t or uint32_t
    RULE_SWEEP,  ///< One float, or `[start, end]` as two floats side by side.
    RULE_VECTOR, ///< `[x, y, z]` as a bell_vec3.
    RULE_CHOICE, ///< One of `choices`, as an enum that has its index.
    RULE_NAME,   ///< const char *, of 1 to 255 bytes.
    RULE_TEXT,   ///< const char *, not empty.
    RULE_OBJECT, ///< An object of `shape`, stored as that says.
    RULE_LIST,   ///< An array of `item`, at least `low` long and at most `high` unless that is 0. Not stored.
    RULE_MAP,    ///< An object from names to `item`. Not stored.
    RULE_INCLUDE, ///< Not a field: stands for all the rules of `shape`, with their offsets moved by its own.
} rule_kind;

typedef struct field_shape field_shape;

typedef struct field_rule {
    const char *name;
    rule_kind kind;
    bool is_required, is_stored;
    uint32_t offset;
    double low, high;
    const char *const *choices; ///< Ends with NULL.
    const char *only;           ///< The one string that a variant's tag has, for the schema.
    const struct field_rule *item;
    const field_shape *shape;
    void (*check)(const field *at); ///< For what a table cannot say. Called if the value has the right form.
} field_rule;

/// The fields of an object.
struct field_shape {
    const char *name;        ///< For the schema.
    const field_rule *rules; ///< Ends with RULE_END.
    /// Optional: writes the further rules of one variant, and returns how many, or 0 past the last variant.
    uint32_t (*variant)(uint32_t index, field_rule *rules);
    /// Which variant an object is. If none, it records why and returns -1. Without it, the first applies.
    int32_t (*choose)(const field *object);
    /// Optional: checks fields against each other. Any of them may be missing or wrong.
    void (*check)(const field *object);
};

/// In a rule: stores the value in a member of `type`.
#define STORED_IN(type, member) .is_stored = true, .offset = offsetof(type, member)

/// In a rule: the rule of its items.
#define OF(...) .item = (&(const field_rule){__VA_ARGS__})

/// A shape's rules.
#define RULES(...) .rules = ((const field_rule[]){__VA_ARGS__{.kind = RULE_END}})

/// Writes all the rules of a variant, and returns how many, or 0 past the last variant.
uint32_t bell_shape_list(const field_shape *shape, uint32_t variant, field_rule rules[MAX_RULES]);

/// Records every problem in a value and in all that it holds.
void bell_field_check(const field *at, const field_rule *rule);

/// Stores an object's fields in `out`. It passes over those that are missing or wrong, and records nothing.
void bell_shape_read(const bell_value *object, const field_shape *shape, void *out);

#endif
