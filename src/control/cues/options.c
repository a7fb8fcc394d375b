// A cue's options: their defaults, their checks, and the rules that they inherit.
#include "control/engine.h"
#include "control/trees/node.h"
#include "options/send_list.h"
#include "options/tables.h"

// The default rules of a new engine. Those that are not named are 0, which is no limit.
static const bell_cue_options rules_off = {.overflow = BELL_OVERFLOW_DROP,
                                           .max_fade_seconds = DEFAULT_MAX_FADE_SECONDS,
                                           .remote_gain = 1,
                                           .max_gain = BELL_MAX_GAIN};

void bell_cue_options_init(bell_cue_options *options, size_t size) {
    bell_options_fill(&bell_cue_table, options, size);
}

bell_result bell_cue_read(cue_description *description, const bell_cue_options *given, uint32_t rate,
                          bell_error *error) {
    bell_cue_options *options = &description->options;
    BELL_TRY(bell_options_read(&bell_cue_table, options, given, error));
    BELL_TRY(bell_check_range(error, "take_count", options->take_count, 0, BELL_MAX_TAKES));
    if (options->take_count)
        BELL_TRY(bell_check_given(error, "takes", options->takes));
    if (options->sound && (options->take_count || options->recipe))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Make them nodes of its sound.",
                         "it has a sound, and also takes or a recipe");
    BELL_TRY(bell_send_list_check(BELL_SENDS_OF(options), error));
    if (options->profile) {
        BELL_TRY(bell_profile_read(&description->profile, options->profile, error));
        options->profile = &description->profile;
    }
    return options->recipe ? bell_recipe_read(&description->recipe, options->recipe, rate, error) : BELL_OK;
}

bell_result bell_cue_check(const bell_cue_options *options, bell_error *error) {
    cue_description description;
    BELL_TRY(bell_cue_read(&description, options, DEFAULT_SAMPLE_RATE, error));
    return description.options.sound ? bell_tree_check(description.options.sound, &(uint32_t){0}, error)
                                     : BELL_OK;
}

static bool are_same_bytes(const void *a, const void *b, size_t byte_count) {
    return !byte_count || a == b || (a && b && !memcmp(a, b, byte_count));
}

bool bell_cue_options_are_equal(const bell_cue_options *a, const bell_cue_options *b) {
    // Options have no padding, so with the pointers out of the way their bytes can be compared.
    bell_cue_options numbers = *a;
    numbers.takes = b->takes;
    numbers.recipe = b->recipe;
    numbers.profile = b->profile;
    numbers.sends = b->sends;
    numbers.sound = b->sound;
    return are_same_bytes(&numbers, b, sizeof numbers) &&
           bell_send_list_equals(BELL_SENDS_OF(a), BELL_SENDS_OF(b)) &&
           are_same_bytes(a->takes, b->takes, a->take_count * sizeof *a->takes) &&
           are_same_bytes(a->profile, b->profile, sizeof *a->profile);
}

bell_result bell_set_default_rules(bell_engine *engine, const bell_cue_options *options) {
    BELL_REQUIRE_ENGINE(engine);
    cue_description description;
    BELL_TRY(bell_cue_read(&description, options, engine->config.rate, &engine->error));
    cue_store *store = &engine->cues;
    store->default_rules = bell_cue_inherit(&description.options, &rules_off);
    if (description.options.profile) {
        store->default_profile = description.profile;
        store->default_rules.profile = &store->default_profile;
    }
    bell_world_set_2d(engine,
                      description.options.profile && description.profile.panning == BELL_PANNING_PLANAR);
    return BELL_OK;
}
