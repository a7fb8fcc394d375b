// Warns of settings that would do nothing, because of another setting beside them.
#include "documents/bank/revision.h"

// `names` ends with NULL.
static void warn_of(const field *object, const char *const *names, const char *reason, const char *hint) {
    for (; *names; names++) {
        const field setting = bell_field(object, *names);
        if (setting.value)
            bell_complain(&setting, BELL_OK, hint, "does nothing %s", reason);
    }
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_planar(const field *at, const bell_profile *profile) {
    const char *of_scene = bell_string_in(bell_revision_of(at)->root.value, "panning");
    if (profile->panning != BELL_PANNING_INHERIT)
        return profile->panning == BELL_PANNING_PLANAR;
    return of_scene ? strcmp(of_scene, "planar") == 0
                    : bell_get_panning(bell_engine_of(at)) == BELL_PANNING_PLANAR;
}

void bell_warn_of_idle_profile(const field *at, const bell_profile *profile) {
    if (profile->curve == BELL_CURVE_INVERSE || profile->curve == BELL_CURVE_EXPONENTIAL)
        warn_of(at, NAMES("max_distance"), "unless the \"curve\" is \"linear\" or \"power\"",
                "Those two fade to silence at max_distance. The others never end.");
    if (profile->curve == BELL_CURVE_POWER)
        warn_of(at, NAMES("reference_distance"), "with the power curve", "Choose another \"curve\".");
    if (profile->curve == BELL_CURVE_LINEAR && profile->rolloff > 1)
        warn_of(at, NAMES("rolloff"), "above 1 with the linear curve", "Lower \"max_distance\" instead.");
    if (profile->rolloff == 0 && profile->curve != BELL_CURVE_POWER)
        warn_of(at, NAMES("reference_distance"), "while \"rolloff\" is 0", "Raise it.");
    if (profile->cone_inner_degrees == 360)
        warn_of(at, NAMES("cone_outer", "cone_outer_gain"), "while \"cone_inner\" is 360", "Narrow it.");
    if (profile->muffle_distance == 0)
        warn_of(at, NAMES("muffle_near_hz", "muffle_far_hz"), "without a \"muffle_distance\"", "Give one.");
    if (profile->doppler_factor == 0)
        warn_of(at, NAMES("speed_of_sound"), "without \"doppler\"", "Set that to 1.");
    if (!is_planar(at, profile))
        warn_of(at, NAMES("pan_width", "max_pan"), "unless the \"panning\" is \"planar\"", "Set it so.");
}

// Whether a cue has a rule that is not 0, of its own or from the "rules" of any bank.
static bool has_rule(const field *cue, const char *name) {
    const bell_value *own = bell_value_get_field(cue->value, name);
    return bell_value_get_number(own ? own : bell_revision_look_up(bell_revision_of(cue), "rules", name)) > 0;
}

// A loop is never dropped for its distance, so a range can only shorten its curve. `source` may be NULL.
static void warn_of_loop_range(const field *at, const bell_value *source, const bell_value *cue) {
    const revision *from = bell_revision_of(at);
    const char *name = bell_string_in(source, "profile");
    name = name ? name : bell_string_in(cue, "profile");
    name = name ? name : bell_value_get_string(bell_revision_look_up(from, "rules", "profile"));
    const bell_value *given = name ? bell_revision_look_up(from, "profiles", name) : NULL;
    if (bell_value_get_field(source, "own_profile"))
        given = bell_value_get_field(source, "own_profile");
    const bell_profile profile = bell_profile_from(given);
    if (given ? profile.curve != BELL_CURVE_POWER : !is_planar(at, &profile))
        warn_of(at, NAMES("range"), "on a loop, unless its profile has the power curve",
                "Give it a profile whose \"curve\" is \"linear\" or \"power\", with a \"max_distance\".");
}

static bool loops(const bell_value *object) {
    return bell_value_get_flag(bell_value_get_field(object, "loop"));
}

void bell_warn_of_idle_cue(const field *at) {
    const char *hint = "Give one to the cue, or to the bank's \"rules\".";
    if (bell_has(at, "overflow") && !has_rule(at, "max_instances"))
        warn_of(at, NAMES("overflow"), "without \"max_instances\"", hint);
    if (loops(at->value)) {
        warn_of_loop_range(at, NULL, at->value);
        warn_of(at, NAMES("cooldown", "mix_limit", "minor_mix_limit", "minor"), "on a cue that loops",
                "It is for one-shots. Limit loops with \"max_instances\".");
    } else if (bell_value_get_flag(bell_value_get_field(at->value, "minor")) &&
               !has_rule(at, "minor_mix_limit")) {
        warn_of(at, NAMES("minor"), "without a \"minor_mix_limit\"", hint);
    }
}

void bell_warn_of_idle_dial(const field *at) {
    const char *source = bell_string_in(at->value, "source");
    if (!source || strcmp(source, "lfo") != 0)
        warn_of(at, NAMES("wave", "frequency"), "unless the \"source\" is \"lfo\"", NULL);
    if (!source || strcmp(source, "envelope") != 0)
        warn_of(at, NAMES("attack", "decay", "sustain", "release"), "unless the \"source\" is \"envelope\"",
                NULL);
}

void bell_warn_of_idle_source(const field *at) {
    const char *name = bell_string_in(at->value, "cue");
    const bell_value *cue = name ? bell_revision_look_up(bell_revision_of(at), "cues", name) : NULL;
    if (cue && (loops(at->value) || loops(cue)))
        warn_of_loop_range(at, at->value, cue);
    if ((cue || !name) && !loops(at->value) && !loops(cue))
        warn_of(at, NAMES("loop_start", "loop_end", "loop_mode"), "on a source that does not loop",
                "Set \"loop\".");
}

void bell_warn_of_idle_layer(const field *at, const bell_layer *layer) {
    if (layer->wave != BELL_WAVE_SQUARE)
        warn_of(at, NAMES("duty"), "unless the \"wave\" is \"square\"", "Set it so.");
    if (layer->decay != BELL_DECAY_POWER)
        warn_of(at, NAMES("decay_power"), "unless the \"decay\" is \"power\"", "Set it so.");
}

void bell_warn_of_idle_change(const field *at) {
    warn_of(at, NAMES("crossfade", "crossfade_curve", "minor", "range"), "to a voice that has begun",
            "Give it to the play.");
}

void bell_warn_of_idle_region(const field *at) {
    if (!bell_has(at, "bus"))
        warn_of(at, NAMES("from"), "without a \"bus\"", "Name the bus that those voices are to go to.");
}

void bell_warn_of_idle_track(const field *at) {
    const bell_value *loop = bell_value_get_field(at->value, "loop");
    if (!bell_has(at, "bpm"))
        warn_of(at, NAMES("first_beat", "beats_per_bar"), "without a \"bpm\"", "Give the track's tempo.");
    if (bell_has(at, "playlist"))
        warn_of(at, NAMES("loop_start", "loop_end", "loop_mode"), "on a playlist", "Give it to a track.");
    else if (loop && !bell_value_get_flag(loop))
        warn_of(at, NAMES("loop_start", "loop_end"), "on a track that does not loop", "Take \"loop\" out.");
}
