// Tables that say what a file may hold. One table checks a value, copies it into an options struct and gives
// the JSON Schema, so the three cannot disagree. Most of their rules come from the tables of options.
#ifndef BELL_DOCUMENTS_SCHEMA_RULE_H
#define BELL_DOCUMENTS_SCHEMA_RULE_H

#include "documents/schema/field.h"
#include "options/table.h"

/// The most fields that one object can have.
#define MAX_RULES 64

/// What a value must be, and what it is stored as.
typedef enum rule_kind {
    RULE_END,    ///< Ends a table.
    RULE_FLAG,   ///< bell_bool
    RULE_FLOAT,  ///< float, from `low` to `high`, as are the next four.
    RULE_DOUBLE, ///< double
    RULE_WHOLE,  ///< int32_t or uint32_t, or if it `is_wide` uint64_t.
    RULE_SWEEP,  ///< One float, or `[start, end]` as two floats side by side.
    RULE_VECTOR, ///< `[x, y, z]` as a bell_vec3.
    RULE_CHOICE, ///< One of `choices`, as an enum that has its index.
    RULE_NAME,   ///< const char *, of 1 to 255 bytes.
    RULE_TEXT,   ///< const char *, not empty.
    RULE_OBJECT, ///< An object of `shape`, stored as that says.
    RULE_LIST,   ///< An array of `item`, at least `low` long and at most `high` unless that is 0. Not stored.
    RULE_MAP,    ///< An object from names to `item`. Not stored.
    RULE_INCLUDE, ///< Not a field: stands for all the rules of `shape`, with their offsets moved by its own.
    /// Not a field: stands for a rule for each row of `table` that has a name in JSON and is a number, a
    /// flag, a choice, a vector or a name. Handles, paths, lists and objects need code, and so rules of their
    /// own.
    RULE_OPTIONS,
    /// Not a field: gives the earlier rule of this name, if there is one, its `check`, `is_required`,
    /// `lacks_default` and any `initial`.
    RULE_AMEND,
} rule_kind;

typedef struct field_shape field_shape;

typedef struct field_rule {
    const char *name;
    rule_kind kind;
    uint32_t offset;
    double low, high;
    const char *const *choices; ///< Ends with NULL.
    const char *only;           ///< The one string that a variant's tag has, for the schema.
    const struct field_rule *item;
    const field_shape *shape;
    /// Optional: the shape of an object that may stand in place of this number, or of any that is not whole
    /// among the fields of this object or table. Its reader is the caller's.
    const field_shape *variation;
    const option_table *table;
    const char *const *names; ///< Optional: the only rows of `table` to take. Ends with NULL.
    bool omits_names;         ///< They are the rows to leave out instead.
    bool is_required, is_stored, is_wide;
    bool may_be_name;               ///< A name may stand in place of this number. Its reader is the caller's.
    bool is_checked_ahead;          ///< Of a map: its members may have been checked one by one already.
    bool lacks_default;             ///< Leaving the field out does not mean `initial`.
    const void *initial;            ///< Optional, for the schema: the default, as a double or a bell_vec3.
    void (*check)(const field *at); ///< For what a table cannot say. Called if the value has the right form.
    void (*check_if_clean)(const field *at); ///< The same, but only if nothing at all within it is wrong.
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

/// In a rule: the default that the reader gives it, for the schema.
#define DEFAULT(value) .initial = (&(const double){value})

/// Starts a rule that stands for the rows of a table.
#define OPTIONS(options_table) .kind = RULE_OPTIONS, .table = (&(options_table))

/// In such a rule: the rows to take, or to leave out, by their names in JSON.
#define ONLY(...) .names = ((const char *const[]){__VA_ARGS__, NULL})
#define WITHOUT(...) ONLY(__VA_ARGS__), .omits_names = true

/// In a rule: the rule of its items.
#define OF(...) .item = (&(const field_rule){__VA_ARGS__})

/// A shape's rules.
#define RULES(...) .rules = ((const field_rule[]){__VA_ARGS__{.kind = RULE_END}})

/// The rule for a row of a table of options. Its kind is RULE_END if the row needs a rule of its own.
field_rule bell_rule_of(const option *row);

/// Whether a rule is of a number that need not be whole.
static inline bool bell_rule_can_vary(const field_rule *rule) {
    return rule->kind == RULE_FLOAT || rule->kind == RULE_DOUBLE;
}

/// Writes all the rules of a variant, and returns how many, or 0 past the last variant.
uint32_t bell_shape_list(const field_shape *shape, uint32_t variant, field_rule rules[MAX_RULES]);

/// Records every problem in a value and in all that it holds.
void bell_field_check(const field *at, const field_rule *rule);

/// Stores an object's fields in `out`. It passes over those that are missing or wrong, and records nothing.
void bell_shape_read(const bell_value *object, const field_shape *shape, void *out);

#endif
