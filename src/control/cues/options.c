// A cue's options: their defaults, their checks, and the rules that they inherit.
#include "control/voices/steer.h"

#include "base/sized.h"

// Each rule that is a number: its field, its largest value, and its value when it is off.
#define NUMERIC_RULES(X)                                                                                     \
    X(cooldown_seconds, BELL_MAX_SECONDS, 0)                                                                 \
    X(pitch_jitter, 0.9f, 0)                                                                                 \
    X(gain_jitter, 1, 0)                                                                                     \
    X(max_instances, BELL_MAX_VOICES, 0)                                                                     \
    X(mix_limit, BELL_MAX_VOICES, 0)                                                                         \
    X(minor_mix_limit, BELL_MAX_VOICES, 0)                                                                   \
    X(range, BELL_MAX_COORDINATE, 0)                                                                         \
    X(max_seconds, BELL_MAX_SECONDS, 0)                                                                      \
    X(max_fade_seconds, BELL_MAX_SECONDS, 0.08f)                                                             \
    X(remote_gain, BELL_MAX_GAIN, 1)                                                                         \
    X(max_gain, BELL_MAX_GAIN, BELL_MAX_GAIN)

#define INHERITED(field, high, off) .field = BELL_INHERIT,
static const bell_cue_options default_options = {.size = sizeof default_options,
                                                 .bus = {0x1000001}, // bell_sfx_bus
                                                 .gain = 1,
                                                 .take_gain = 1,
                                                 .rate = 1,
                                                 NUMERIC_RULES(INHERITED)};

#define OFF(field, high, off) .field = (off),
static const bell_cue_options rules_off = {.overflow = BELL_OVERFLOW_DROP, NUMERIC_RULES(OFF)};

void bell_cue_options_init(bell_cue_options *options, size_t size) {
    bell_sized_init(options, size, &default_options);
}

static bell_result check_rules(const bell_cue_options *options, bell_error *error) {
#define CHECK(field, high, off)                                                                              \
    if (options->field != BELL_INHERIT)                                                                      \
        BELL_TRY(bell_check_range(error, #field, options->field, 0, high));
    NUMERIC_RULES(CHECK)
    return bell_check_range(error, "overflow", options->overflow, 0, BELL_OVERFLOW_STEAL);
}

bell_result bell_cue_read(cue_description *description, const bell_cue_options *given, uint32_t rate,
                          bell_error *error) {
    bell_cue_options *options = &description->options;
    *options = default_options;
    BELL_TRY(bell_sized_read(options, given, "bell_cue_options", error));
    if (options->reserved)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "reserved is set, but must be NULL");
    BELL_TRY(bell_check_range(error, "take_count", options->take_count, 0, BELL_MAX_TAKES));
    if (options->take_count)
        BELL_TRY(bell_check_given(error, "takes", options->takes));
    BELL_TRY(bell_check_range(error, "gain", options->gain, 0, BELL_MAX_GAIN));
    BELL_TRY(bell_check_range(error, "take_gain", options->take_gain, 0, BELL_MAX_GAIN));
    BELL_TRY(bell_check_value(error, MOTION_RATE, options->rate));
    BELL_TRY(check_rules(options, error));
    if (options->profile) {
        BELL_TRY(bell_profile_read(&description->profile, options->profile, error));
        options->profile = &description->profile;
    }
    return options->recipe ? bell_recipe_read(&description->recipe, options->recipe, rate, error) : BELL_OK;
}

bell_result bell_cue_check(const bell_cue_options *options, bell_error *error) {
    cue_description description;
    return bell_cue_read(&description, options, DEFAULT_SAMPLE_RATE, error);
}

bell_cue_options bell_cue_inherit(const bell_cue_options *own, const bell_cue_options *base) {
    bell_cue_options merged = *own;
#define INHERIT(field, high, off) merged.field = own->field == BELL_INHERIT ? base->field : own->field;
    NUMERIC_RULES(INHERIT)
    merged.overflow = own->overflow == BELL_OVERFLOW_INHERIT ? base->overflow : own->overflow;
    merged.profile = own->profile ? own->profile : base->profile;
    return merged;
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
    return are_same_bytes(&numbers, b, sizeof numbers) &&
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
    return BELL_OK;
}
