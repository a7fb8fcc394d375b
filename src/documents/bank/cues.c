// The "cues" of a bank, and the "rules" that all cues inherit.
#include "documents/bank/trees.h"

/// A cue's description, with what it points to.
typedef struct cue_reading {
    bell_cue_options options;
    bell_profile profile;
    bell_recipe recipe;
    bell_send sends[BELL_MAX_VOICE_SENDS];
} cue_reading;

static bool game_has_cue(const revision *from, const char *name) {
    return bell_cue_exists(from->engine, name);
}

bool bell_revision_knows_cue(const revision *from, const char *name) {
    return bell_revision_knows(from, "cues", name, game_has_cue);
}

void bell_check_cue_name(const field *at) {
    bell_check_reference(at, "cues", "cue", game_has_cue);
}

static const field_shape rules_shape = {
    "rules",
    RULES({OPTIONS(bell_rule_table)}, {"profile", RULE_NAME, .check = bell_check_profile_name}, ),
};

static void check_cue(const field *at) {
    bell_check_definition(at, "cue", game_has_cue);
    bell_warn_of_idle_cue(at);
    if (bell_has(at, "sound") && (bell_has(at, "file") || bell_has(at, "takes") || bell_has(at, "recipe")))
        bell_complain(at, BELL_ERROR_FORMAT, "Make them nodes of its sound.",
                      "it has a \"sound\", and also a \"file\", \"takes\" or a \"recipe\"");
}

static const field_shape cue_shape = {
    "cue",
    RULES({"recipe", RULE_OBJECT, .shape = &bell_recipe_shape}, {"file", .kind = RULE_TEXT}, STORAGE_RULE,
          {"sound", RULE_OBJECT, .shape = &bell_node_shape, .check_if_clean = bell_draft_tree},
          {"takes", RULE_LIST, FROM(0, BELL_MAX_TAKES), OF(.kind = RULE_NAME, .check = bell_check_clip_name)},
          {"bus", RULE_NAME, .check = bell_check_bus_name},
          {.kind = RULE_INCLUDE, .shape = &bell_voice_sends_shape},
          {"profile", RULE_NAME, .check = bell_check_profile_name}, {OPTIONS(bell_cue_table)}, ),
    .check = check_cue,
};

static void read_options(const field *at, const field_shape *shape, cue_reading *read) {
    const field profile = bell_field(at, "profile");
    read->options = bell_cue_defaults();
    bell_shape_read(at->value, shape, &read->options);
    read->options.profile = bell_read_profile(&profile, &read->profile);
}

static bool describe(const field *cue, cue_reading *read) {
    const field recipe = bell_field(cue, "recipe");
    const char *bus = bell_string_in(cue->value, "bus");
    read_options(cue, &cue_shape, read);
    read->options.recipe = bell_read_recipe(&recipe, &read->recipe);
    read->options.sends = read->sends;
    read->options.send_count = bell_read_sends(cue->value, read->sends);
    read->options.takes = bell_read_takes(cue, &read->options.take_count);
    return read->options.takes && (read->options.recipe || !recipe.value) &&
           (!bus || bell_succeeds(cue, bell_bus_find(bell_engine_of(cue), bus, &read->options.bus)));
}

static void declare(const field *section, const field *old, cue_reading *cues, bell_cue_declaration *list) {
    size_t count = 0;
    EACH_FIELD (cue, section) {
        if (!describe(&cue, &cues[count]))
            return;
        list[count] = (bell_cue_declaration){cue.name, &cues[count].options};
        count++;
    }
    EACH_FIELD (cue, old)
        if (!bell_value_get_field(section->value, cue.name))
            list[count++] = (bell_cue_declaration){cue.name, NULL};
    bell_declare_with_trees(section, list, count);
}

// Every cue is declared, because one whose own text is the same may still have a new profile or new takes.
static void commit_cues(const field *section, const field *old) {
    const uint32_t count = bell_value_get_count(section->value);
    arena memory = {.allocator = section->file->memory.allocator};
    cue_reading *cues = bell_arena_take(&memory, count, sizeof *cues);
    bell_cue_declaration *list =
        bell_arena_take(&memory, count + bell_value_get_count(old->value), sizeof *list);
    if (cues && list)
        declare(section, old, cues, list);
    else
        bell_complain(section, BELL_ERROR_MEMORY, NULL, "no memory to read it");
    bell_arena_free(&memory);
}

static void prepare_cues(const field *section) {
    bell_prepare_takes(section);
    bell_prepare_trees(section);
}

const bank_section bell_cues_section = {
    {"cues", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &cue_shape), .is_checked_ahead = true},
    .prepare = prepare_cues,
    .commit = commit_cues,
};

static void commit_rules(const field *section, const field *old) {
    (void)old;
    cue_reading read;
    read_options(section, &rules_shape, &read);
    bell_succeeds(section, bell_set_default_rules(bell_engine_of(section), &read.options));
}

const bank_section bell_rules_section = {
    {"rules", RULE_OBJECT, .shape = &rules_shape, .check = bell_check_sole_section},
    .commit = commit_rules,
};
