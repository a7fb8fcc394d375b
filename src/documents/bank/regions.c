// The "regions" of a bank.
#include "documents/bank/world.h"

/// A region's description, with what it points to.
typedef struct region_draft {
    bell_region_options options;
    float transform[16];
} region_draft;

static bool game_has_region(const revision *from, const char *name) {
    return bell_region_exists(from->engine, name);
}

void bell_check_region_name(const field *at) {
    bell_check_reference(at, "regions", "region", game_has_region);
}

static void check_region(const field *at);

static const field_shape region_shape = {
    "region",
    RULES({OPTIONS(bell_region_table)}, {"bus", RULE_AMEND, .check = bell_check_bus_name},
          {"from", RULE_AMEND, .check = bell_check_bus_name},
          {.kind = RULE_INCLUDE, .shape = &bell_place_shape},
          {"listener", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &bell_bus_values_shape)}, ),
    .check = check_region,
};

static void read_region(const field *at, region_draft *draft) {
    draft->options = bell_region_defaults();
    bell_shape_read(at->value, &region_shape, &draft->options);
    draft->options.transform = bell_read_place(at->value, NULL, draft->transform);
}

static void check_region(const field *at) {
    const uint32_t problem_count = at->file->problem_count;
    region_draft draft;
    bell_error error;
    read_region(at, &draft);
    bell_check_definition(at, "region", game_has_region);
    bell_check_place(at);
    bell_warn_of_idle_region(at);
    if (at->file->problem_count == problem_count && bell_region_check(&draft.options, &error) != BELL_OK)
        bell_complain_of(at, &error);
    const bool is_box = draft.options.shape == BELL_REGION_BOX;
    const field stray = bell_field(at, is_box ? "radius" : "half_size");
    if (stray.value)
        bell_complain(&stray, BELL_ERROR_FORMAT, "Set the region's \"shape\".", "is not for a %s",
                      is_box ? "box" : "sphere");
}

// A region whose text is the same is left alone, so it stays where the game has moved it.
static void commit(const field *section, const field *old) {
    const name_list names = bell_names_of(section);
    region_draft *drafts = names.names ? bell_field_allocate(section, names.count, sizeof *drafts) : NULL;
    bell_region_declaration *list =
        drafts ? bell_field_allocate(section, names.count + bell_value_get_count(old->value), sizeof *list)
               : NULL;
    if (!list)
        return;
    size_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const field entry = bell_field(section, names.names[i]), overlay = bell_field(&entry, "listener");
        bell_region_options *options = &drafts[i].options;
        if (bell_value_equals(entry.value, bell_value_get_field(old->value, entry.name)))
            continue;
        read_region(&entry, &drafts[i]);
        if (!(options->values = bell_read_bus_values(&overlay, &options->value_count)))
            return;
        list[count++] = (bell_region_declaration){entry.name, options};
    }
    EACH_FIELD (entry, old)
        if (!bell_value_get_field(section->value, entry.name))
            list[count++] = (bell_region_declaration){entry.name, NULL};
    bell_succeeds(section, bell_regions_declare(bell_engine_of(section), list, count));
}

const bank_section bell_regions_section = {
    {"regions", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &region_shape)},
    .commit = commit,
};
