// The defaults and the checks of a whole options struct.
#include "options/table.h"

#include "base/sized.h"

void bell_options_fill(const option_table *table, void *options, size_t size) {
    const uint32_t stored = (uint32_t)size;
    memset(options, 0, size);
    memcpy(options, &stored, sizeof stored);
    EACH_OPTION (row, table)
        if ((row->initial != 0 || row->initial_value) && row->offset + row->byte_count <= size)
            bell_option_reset(row, options);
}

bell_result bell_options_check(const option_table *table, const void *options, bell_error *error) {
    EACH_OPTION (row, table)
        BELL_TRY(bell_option_check(row, row->member, options, error));
    return BELL_OK;
}

bell_result bell_options_complete(const option_table *table, void *options, const void *given,
                                  bell_error *error) {
    bell_options_fill(table, options, table->byte_count);
    return bell_sized_read(options, given, table->type, error);
}

bell_result bell_options_read(const option_table *table, void *options, const void *given,
                              bell_error *error) {
    BELL_TRY(bell_options_complete(table, options, given, error));
    return given ? bell_options_check(table, options, error) : BELL_OK;
}
