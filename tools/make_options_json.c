// Writes docs/options.json to standard output: every table of options, for the reference and for JavaScript.
#include "json_numbers.h"
#include "options/tables.h"

#include <bellcote/bus.h>

static const char *type_of(const option *row) {
    if (row->form == OPTION_FLAG)
        return "flag";
    if (row->choices)
        return "choice";
    if (bell_option_is_array(row))
        return "numbers";
    switch (row->type) {
    case OPTION_FLOAT:
    case OPTION_DOUBLE:
        return "number";
    case OPTION_SIGNED:
    case OPTION_UNSIGNED:
        return row->form == OPTION_COUNT ? "count" : "integer";
    case OPTION_VECTOR:
        return "vector";
    case OPTION_TEXT:
        return "text";
    case OPTION_CLIP:
        return "clip";
    case OPTION_BUS:
        return "bus";
    default:
        return "other";
    }
}

static json_t *number_of(const option *row, double value) {
    return written_number(value, row->type == OPTION_SIGNED || row->type == OPTION_UNSIGNED);
}

static json_t *default_of(const option *row) {
    static const char *const default_buses[] = {"master", "sfx", "music", "ui", "voice"};
    if (row->form == OPTION_FLAG)
        return json_boolean(row->initial != 0);
    if (row->choices)
        return json_string(row->choices[(size_t)row->initial]);
    if (bell_option_is_number(row))
        return number_of(row, row->initial);
    if (row->type == OPTION_VECTOR) {
        const bell_vec3 vector = row->initial_value ? *(const bell_vec3 *)row->initial_value : (bell_vec3){0};
        return json_pack("[ooo]", number_of(row, vector.x), number_of(row, vector.y),
                         number_of(row, vector.z));
    }
    if (row->type == OPTION_BUS && row->initial_value)
        return json_string(default_buses[((const bell_bus *)row->initial_value)->id - bell_master_bus.id]);
    return json_null();
}

static json_t *choices_of(const option *row) {
    json_t *list = row->choices ? json_array() : NULL;
    for (const char *const *choice = row->choices; list && *choice; choice++)
        json_array_append_new(list, json_string(*choice));
    return list;
}

static void print_row(const option *row, bool is_first) {
    const bool has_range = row->low != row->high && !row->choices;
    json_t *line = json_pack("{ss ss? ss so* so* so so*}", "member", row->member, "json", row->name, "type",
                             type_of(row), "low", has_range ? number_of(row, row->low) : NULL, "high",
                             has_range ? number_of(row, row->high) : NULL, "default", default_of(row),
                             "choices", choices_of(row));
    printf("%s\n    ", is_first ? "" : ",");
    json_dumpf(line, stdout, NUMBER_PRECISION);
    json_decref(line);
}

int main(void) {
    putchar('{');
    for (const option_table *const *table = bell_option_tables; *table; table++) {
        printf("%s\n  \"%s\": [", table == bell_option_tables ? "" : ",", (*table)->type);
        uint32_t count = 0;
        EACH_OPTION (row, *table)
            if (row->form != OPTION_RESERVED)
                print_row(row, !count++);
        printf("\n  ]");
    }
    printf("\n}\n");
    return fflush(stdout) != 0;
}
