// The actions "step" and "set_region".
#include "documents/bank/world.h"
#include "documents/scene/state.h"

#define AT(member) STORED_IN(step_draft, member)

typedef struct step_draft {
    bell_step_options options;
    bell_vec3 position;
} step_draft;

static bell_result step(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    step_draft draft = {.options = bell_step_defaults()};
    draft.options.local = !bell_value_get_field(action->value, "position");
    bell_shape_read(action->value, &bell_step_action.shape, &draft);
    return bell_footsteps_play(scene->engine, draft.position, &draft.options, NULL);
}

const scene_action bell_step_action = {
    {RULES({"step", RULE_NAME, .is_required = true, AT(options.surface), .check = bell_check_surface_name},
           {"position", RULE_VECTOR, AT(position), WITHIN(COORDINATE_RANGE)},
           {OPTIONS(bell_step_table), AT(options), WITHOUT("step")},
           {"local", RULE_AMEND, .lacks_default = true}, )},
    .run = step,
};

static bell_result set_region(bell_scene *scene, const field *action, uint64_t frame) {
    (void)frame;
    const char *name = bell_string_in(action->value, "set_region");
    const bell_value *enabled = bell_value_get_field(action->value, "enabled");
    float transform[16];
    if (bell_read_place(action->value, bell_revision_look_up(scene->bank, "regions", name), transform))
        BELL_TRY(bell_region_set_transform(scene->engine, name, transform));
    return enabled ? bell_region_set_enabled(scene->engine, name, bell_value_get_flag(enabled)) : BELL_OK;
}

const scene_action bell_set_region_action = {
    {RULES({"set_region", RULE_NAME, .is_required = true, .check = bell_check_region_name},
           {"enabled", .kind = RULE_FLAG}, {.kind = RULE_INCLUDE, .shape = &bell_place_shape}, ),
     .check = bell_check_place},
    .run = set_region,
};
