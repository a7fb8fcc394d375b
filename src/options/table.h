// The table of one options struct, which gives its defaults and its checks. The tables are in tables/.
#ifndef BELL_OPTIONS_TABLE_H
#define BELL_OPTIONS_TABLE_H

#include "options/option.h"
#include "options/ranges.h"

typedef struct option_table {
    const char *type; ///< The struct's name.
    uint32_t byte_count;
    uint32_t row_count;
    const option *rows; ///< One for each member but `size`.
    /// Optional: the struct's further rows, which have a table of their own because JSON also takes them
    /// alone.
    const struct option_table *rest;
} option_table;

/// Starts the table of the struct `holder`, from an array of rows.
#define OPTION_TABLE(holder, array) #holder, sizeof(holder), sizeof(array) / sizeof(option), .rows = (array)

/// Loops over all the rows of a table. It is two loops, so leave it by `return` and not by `break`.
// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared
#define EACH_OPTION(row, table)                                                                              \
    for (const option_table *part_ = (table); part_; part_ = part_->rest)                                    \
        for (const option *row = part_->rows; row < part_->rows + part_->row_count; row++)
// NOLINTEND(bugprone-macro-parentheses)

/// The body of a defaults function: stores `size`, and the default of each member that fits in it.
void bell_options_fill(const option_table *table, void *options, size_t size);

/// Fails, naming the member, unless each is as its row allows. Checks among members are the caller's.
bell_result bell_options_check(const option_table *table, const void *options, bell_error *error);

/// Fills `options` with the defaults and lays the game's `given` over them, which may be NULL, or older and
/// smaller. Fails only if `given` has a wrong size.
bell_result bell_options_complete(const option_table *table, void *options, const void *given,
                                  bell_error *error);

/// Completes the options, and checks them.
bell_result bell_options_read(const option_table *table, void *options, const void *given, bell_error *error);

#endif
