// Writes docs/options.json to standard output: every table of options, for the reference and for JavaScript.
#include "effects/descriptor.h"
#include "json_numbers.h"
#include "options/tables.h"
#include "os/os.h"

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

static json_t *describe(const option *row) {
    const bool has_range = row->low != row->high && !row->choices;
    return json_pack("{ss ss? ss so* so* so so*}", "member", row->member, "json", row->name, "type",
                     type_of(row), "low", has_range ? number_of(row, row->low) : NULL, "high",
                     has_range ? number_of(row, row->high) : NULL, "default", default_of(row), "choices",
                     choices_of(row));
}

// Prints a row on a line of its own, and frees it.
static void print_row(json_t *line, bool is_first, int indent) {
    printf("%s\n%*s", is_first ? "" : ",", indent, "");
    json_dumpf(line, stdout, NUMBER_PRECISION);
    json_decref(line);
}

static void print_struct(const option_table *table) {
    uint32_t count = 0;
    printf("  \"%s\": [", table->type);
    EACH_OPTION (row, table)
        if (row->form != OPTION_RESERVED)
            print_row(describe(row), !count++, 4);
    printf("\n  ],\n");
}

static void print_effect(const effect_descriptor *type, bool is_last) {
    printf("    \"%s\": [", type->name);
    EACH_PARAMETER (row, type) {
        json_t *line = describe(&row->field);
        json_object_set_new(line, "glides", json_boolean(row->glides));
        print_row(line, row == type->parameters, 6);
    }
    printf("\n    ]%s\n", is_last ? "" : ",");
}

int main(int argument_count, char **arguments) {
    os_start(&argument_count, &arguments);
    printf("{\n");
    for (const option_table *const *table = bell_option_tables; *table; table++)
        print_struct(*table);
    printf("  \"effects\": {\n");
    for (uint32_t type = 0; type < bell_effect_type_count(); type++)
        print_effect(bell_effect_descriptor((bell_effect_type)type), type + 1 == bell_effect_type_count());
    printf("  }\n}\n");
    return fflush(stdout) != 0;
}
