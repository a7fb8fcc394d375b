// The "footsteps" of a bank.
#include "documents/bank/world.h"

void bell_check_surface_name(const field *at) {
    const bell_value *surfaces = bell_revision_look_up(bell_revision_of(at), "footsteps", "surfaces");
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    if (bell_value_get_field(surfaces, search.unknown))
        return;
    for (const char *name = NULL; bell_wants_suggestion(at) && (name = bell_value_next_name(surfaces, name));)
        bell_suggest(&search, name);
    bell_complain_unknown(at, "surface", &search);
}

static void check_surface(const field *at) {
    if (!bell_value_get_field(at->value, BELL_PLAIN_STEP))
        bell_complain(at, BELL_ERROR_FORMAT, "Every surface needs one, to stand in for other variants.",
                      "the field \"" BELL_PLAIN_STEP "\" is missing");
}

static const field_shape footsteps_shape = {
    "footsteps",
    RULES({"surfaces", RULE_MAP, .is_required = true,
           OF(.kind = RULE_MAP, OF(.kind = RULE_NAME, .check = bell_check_cue_name), .check = check_surface)},
          {OPTIONS(bell_footsteps_table)}, {"fallback", RULE_AMEND, .check = bell_check_surface_name}, ),
    .check = bell_check_sole_section,
};

static void commit(const field *section, const field *old) {
    (void)old;
    const field surfaces = bell_field(section, "surfaces");
    size_t count = 0;
    EACH_FIELD (surface, &surfaces)
        count += bell_value_get_count(surface.value);
    bell_step_sound *sounds = bell_field_allocate(section, count, sizeof *sounds);
    if (!sounds)
        return;
    bell_footsteps_options options = bell_footsteps_defaults();
    bell_shape_read(section->value, &footsteps_shape, &options);
    options.sounds = sounds;
    EACH_FIELD (surface, &surfaces)
        EACH_FIELD (variant, &surface)
            sounds[options.sound_count++] =
                (bell_step_sound){surface.name, variant.name, bell_value_get_string(variant.value)};
    bell_succeeds(section, bell_footsteps_declare(bell_engine_of(section), &options));
}

const bank_section bell_footsteps_section = {{"footsteps", RULE_OBJECT, .shape = &footsteps_shape},
                                             .commit = commit};
