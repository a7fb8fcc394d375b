// Whole mixes, made of default rules, bus levels and effects.
#include "kits/common/kit.h"

#include <bellcote/bus.h>
#include <bellcote/cue.h>
#include <bellcote/engine.h>
#include <bellcote/preset.h>

#define RANGE 480.0f

const char *bell_preset_name(bell_preset preset) {
    return preset == BELL_PRESET_LEAN_2D ? "lean_2d" : NULL;
}

// `*added` stays null if the bus already had an effect of that name.
static bell_result put_effect(bell_engine *engine, const bell_effect_options *options, bell_effect *added) {
    const bell_effect present = bell_kit_find_effect(engine, bell_sfx_bus, options->name);
    if (present.id)
        return bell_effect_set_options(engine, present, options, BELL_SMOOTH);
    return bell_bus_add_effect(engine, bell_sfx_bus, options, added);
}

static bell_result soften_highs(bell_engine *engine) {
    bell_effect_options shelf = bell_effect_defaults(BELL_EFFECT_HIGHSHELF);
    shelf.name = "preset_shelf";
    shelf.frequency_hz = 3500;
    shelf.gain_db = -7;
    bell_effect_options cut = bell_effect_defaults(BELL_EFFECT_LOWPASS);
    cut.name = "preset_cut";
    cut.frequency_hz = 11000;
    bell_effect added = {0};
    BELL_TRY(put_effect(engine, &shelf, &added));
    const bell_result result = put_effect(engine, &cut, NULL);
    if (result != BELL_OK && added.id)
        (void)bell_effect_remove(engine, added, 0);
    return result;
}

static bell_result set_rules(bell_engine *engine) {
    bell_profile profile = bell_profile_planar(RANGE);
    // The pan is the sideways offset over 320, as far as 0.7.
    profile.max_pan = 0.7f;
    profile.pan_width = 320 * profile.max_pan;
    bell_cue_options rules = bell_cue_defaults();
    rules.profile = &profile;
    rules.range = RANGE;
    rules.cooldown_seconds = 0.06f;
    rules.pitch_jitter = 0.05f;
    rules.mix_limit = 10;
    rules.minor_mix_limit = 6;
    rules.remote_gain = 0.45f;
    rules.max_gain = 1;
    return bell_set_default_rules(engine, &rules);
}

bell_result bell_apply_preset(bell_engine *engine, bell_preset preset) {
    BELL_TRY(bell_check_range(bell_kit_error(engine), "preset", preset, 0, BELL_PRESET_LEAN_2D));
    // Only this step can fail.
    BELL_TRY(soften_highs(engine));
    BELL_TRY(set_rules(engine));
    // The trim keeps effects modest beside music.
    BELL_TRY(bell_bus_set_trim(engine, bell_sfx_bus, 0.5f, BELL_SMOOTH));
    BELL_TRY(bell_bus_set_volume(engine, bell_sfx_bus, 0.8f, BELL_SMOOTH));
    return bell_bus_set_volume(engine, bell_music_bus, 0.6f, BELL_SMOOTH);
}
