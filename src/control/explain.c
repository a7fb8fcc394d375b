// Answers "why is it silent?".
#include "base/maths.h"
#include "base/sized.h"
#include "base/text.h"
#include "control/engine.h"
#include "control/trees/playing.h"
#include "control/voices/dials.h"
#include "control/voices/group.h"
#include "control/voices/placement.h"
#include "control/voices/sends.h"

#include <bellcote/silence.h>

#include <stdarg.h>

static const char *const names[] = {
    [BELL_SILENCE_NONE] = "audible",
    [BELL_SILENCE_LOCKED] = "locked",
    [BELL_SILENCE_MUTED_BUS] = "muted_bus",
    [BELL_SILENCE_ZERO_VOLUME] = "zero_volume",
    [BELL_SILENCE_OUT_OF_RANGE] = "out_of_range",
    [BELL_SILENCE_VIRTUAL] = "virtual",
    [BELL_SILENCE_PAUSED] = "paused",
    [BELL_SILENCE_SCHEDULED] = "scheduled",
    [BELL_SILENCE_COOLDOWN] = "cooldown",
    [BELL_SILENCE_INSTANCE_LIMIT] = "instance_limit",
    [BELL_SILENCE_BUSY_MIX] = "busy_mix",
    [BELL_SILENCE_LOADING] = "loading",
    [BELL_SILENCE_BUFFERING] = "buffering",
    [BELL_SILENCE_FAILED] = "failed",
    [BELL_SILENCE_ENDED] = "ended",
    [BELL_SILENCE_NO_DEVICE] = "no_device",
    [BELL_SILENCE_NEVER_PLAYED] = "never_played",
};

const char *bell_silence_name(bell_silence reason) {
    return (size_t)reason < BELL_COUNT_OF(names) ? names[reason] : NULL;
}

// Fills in the answer. It returns true, which the functions below return to say that they have found the
// cause.
BELL_PRINTF(3) static bool say(bell_explanation *answer, bell_silence reason, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bell_format_list(answer->text, sizeof answer->text, format, arguments);
    va_end(arguments);
    answer->reason = reason;
    return true;
}

// The value that a level will have when its ramps end, with modulation. It leaves out the user volumes, which
// multiply all of a voice's paths alike.
static float game_gain_of(const bus_level *level) {
    wire_level without_user = level->copy;
    without_user.lines[LINE_USER] = bell_ramp_still(1);
    return bell_level_at(&without_user, UINT32_MAX);
}

static float gain_before_fader(const bus_record *bus) {
    const bus_level *values = bus->values;
    return game_gain_of(&values[BUS_TRIM]) *
           (game_gain_of(&values[BUS_WET]) + game_gain_of(&values[BUS_DRY])) *
           game_gain_of(&values[BUS_UNMUTED]);
}

static float strip_gain(const bus_record *bus) {
    return gain_before_fader(bus) * game_gain_of(&bus->values[BUS_VOLUME]);
}

// The gain of the buses that a routed share goes round.
static float bypassed_gain(const bus_record *bus, const bus_record *to) {
    float gain = 1;
    for (const bus_record *junction = bell_bus_junction(bus, to); bus != junction; bus = bus->parent)
        gain = bell_minf(gain * game_gain_of(&bus->values[BUS_TRIM]) *
                             game_gain_of(&bus->values[BUS_UNMUTED]) * game_gain_of(&bus->values[BUS_VOLUME]),
                         1e9f);
    return gain;
}

// The gains of a voice's loudest ways to the output.
typedef struct output_gain {
    float post_fader; // Its own bus with its routes, or a send.
    float pre_fader;
} output_gain;

// Unlike the audibility that ranks voices, this uses the targets of ramps, and counts only the output, not
// taps or side chains.
static output_gain gain_to_output(const bus_graph *graph, const voice_record *voice) {
    float gains[WIRE_MAX_BUSES] = {0}; // By rank.
    for (uint32_t rank = 0; rank < graph->pool.live_count; rank++) {
        const bus_record *bus = graph->order[rank];
        const float volume = game_gain_of(&bus->values[BUS_VOLUME]);
        float best = bus->parent ? 0 : volume;
        for (uint32_t i = 0; i < bus->outlets.count; i++) {
            const outlet_record *outlet = &bus->outlets.items[i];
            best = bell_maxf(best, (outlet->kind == OUTLET_PRE_FADER ? 1 : volume) *
                                       game_gain_of(&outlet->level) * gains[outlet->to->rank]);
        }
        gains[rank] = bell_minf(best * gain_before_fader(bus), 1e9f);
    }
    const bus_record *own = bell_bus_at(graph, voice->bus_index);
    float gain = gains[own->rank];
    for (uint32_t i = 0; voice->extras && i < voice->extras->route_count; i++) {
        const bus_record *to = bell_bus_at(graph, voice->extras->routes[i].bus_index);
        gain +=
            voice->extras->routes[i].weight * (bypassed_gain(own, to) * gains[to->rank] - gains[own->rank]);
    }
    const float sliders = bell_sliders_between(own, NULL);
    output_gain loudest = {gain * sliders, 0};
    const voice_sends *sends = bell_voice_sends(voice);
    for (uint32_t i = 0; sends && i < sends->count; i++) {
        const voice_send *send = &sends->items[i];
        const bus_record *to = bell_send_bus(graph, send);
        float *best = send->is_pre_fader ? &loudest.pre_fader : &loudest.post_fader;
        *best = bell_maxf(*best, send->gain.target * bypassed_gain(own, to) * gains[to->rank] * sliders);
    }
    return loudest;
}

// The quietest of `quietest`, `bus` and those above `bus`.
static const bus_record *quietest_from(const bus_record *bus, const bus_record *quietest) {
    for (; bus; bus = bus->parent)
        quietest = strip_gain(bus) < strip_gain(quietest) ? bus : quietest;
    return quietest;
}

// Of the buses above the voice's own one and above its main route, a muted one is to blame, or else the
// lowest slider or volume.
static bool blame_bus(const bus_graph *graph, const voice_record *voice, bell_explanation *answer) {
    const bus_record *own = bell_bus_at(graph, voice->bus_index), *routed = own, *slider = own;
    for (uint32_t i = 0; voice->extras && i < voice->extras->route_count; i++)
        if (voice->extras->routes[i].weight >= 0.5f)
            routed = bell_bus_at(graph, voice->extras->routes[i].bus_index);
    for (const bus_record *bus = own->parent; bus; bus = bus->parent)
        slider = bus->user_volume < slider->user_volume ? bus : slider;
    const bus_record *muted = bell_bus_first_muted(bell_bus_first_muted(own) ? own : routed);
    const bus_record *quietest = quietest_from(routed, quietest_from(own->parent, own));
    const bool is_slider = slider->user_volume < strip_gain(quietest);
    answer->bus = (muted ? muted : is_slider ? slider : quietest)->handle;
    if (muted)
        return say(answer, BELL_SILENCE_MUTED_BUS, "the bus \"%s\" is muted", muted->name);
    if (is_slider)
        return say(answer, BELL_SILENCE_ZERO_VOLUME, "the user volume of the bus \"%s\" is %g", slider->name,
                   slider->user_volume);
    return say(answer, BELL_SILENCE_ZERO_VOLUME, "the bus \"%s\" is turned down to %g", quietest->name,
               strip_gain(quietest));
}

static bool blame_time(const bell_engine *engine, const voice_record *voice, bell_explanation *answer) {
    if (engine->is_locked)
        return say(answer, BELL_SILENCE_LOCKED, "the engine is locked until the player's first gesture");
    if (voice->life == VOICE_WAITING && voice->clip->state == CLIP_VOID)
        return say(answer, BELL_SILENCE_FAILED, "its clip did not load: %s",
                   voice->clip->error ? voice->clip->error->message : "it was released or replaced");
    if (voice->life == VOICE_WAITING)
        return say(answer, BELL_SILENCE_LOADING, "its clip is still loading");
    if (voice->motion.paused)
        return say(answer, BELL_SILENCE_PAUSED, "it is paused");
    const bus_record *bus = bell_bus_at(&engine->buses, voice->bus_index);
    while (bus && bell_level_own(&bus->values[BUS_UNPAUSED]) != 0)
        bus = bus->parent;
    if (bus) {
        answer->bus = bus->handle;
        return say(answer, BELL_SILENCE_PAUSED, "the bus \"%s\" is paused", bus->name);
    }
    return voice->motion.start_frame > bell_voice_now(engine, voice) &&
           say(answer, BELL_SILENCE_SCHEDULED, "it starts in %.3f s",
               (double)(bell_bus_frame_at(engine, voice->bus_index, voice->motion.start_frame) -
                        engine->frame) /
                   engine->config.rate);
}

// If the voice's own gain, its buses' gain and its spatial gain together make it silent, the smallest is to
// blame.
static bool blame_level(const bell_engine *engine, const voice_record *voice, bell_explanation *answer) {
    const ramp *line = &voice->motion.values[MOTION_GAIN];
    const group_root *whole = bell_voice_as_root(voice);
    const float own_gain = bell_maxf(line->target, bell_ramp_at(line, 0)),
                tree_gain = whole ? whole->loudness : 1, scale = bell_voice_scale(voice).gain,
                gain = own_gain * scale * tree_gain;
    const output_gain buses = gain_to_output(&engine->buses, voice);
    const float open_gain = bell_voice_pre_fader_gain(engine, voice),
                faded_gain = bell_voice_world_gain(engine, voice);
    const bool is_pre_fader = buses.pre_fader * open_gain > buses.post_fader * faded_gain;
    const float bus_gain = is_pre_fader ? buses.pre_fader : buses.post_fader,
                world_gain = is_pre_fader ? open_gain : faded_gain;
    if (gain * bus_gain * world_gain > SILENT)
        return false;
    if (bus_gain <= gain && bus_gain <= world_gain)
        return blame_bus(&engine->buses, voice, answer);
    if (gain <= world_gain && tree_gain < own_gain && tree_gain < scale)
        return say(answer, BELL_SILENCE_ZERO_VOLUME, "the loudest sound in its tree has a gain of %g",
                   tree_gain);
    if (gain <= world_gain && scale < own_gain)
        return say(answer, BELL_SILENCE_ZERO_VOLUME,
                   "a dial, a kit or bell_voice_set_scale multiplies its gain by %g", scale);
    if (gain <= world_gain)
        return say(answer, BELL_SILENCE_ZERO_VOLUME, "its gain is %g", own_gain);
    return say(
        answer, BELL_SILENCE_OUT_OF_RANGE,
        "it is %g from the listener, where distance, cone and occlusion leave a gain of %.2g",
        bell_spatial_distance(&engine->world.listener, bell_voice_source(&engine->voices, voice, 0).position),
        world_gain);
}

static bool blame_mixer(const bell_engine *engine, const voice_record *voice, bell_explanation *answer) {
    const voice_store *store = &engine->voices;
    if (voice->tally == TALLY_VIRTUAL && store->tallies[TALLY_REAL] >= store->budget)
        return say(answer, BELL_SILENCE_VIRTUAL,
                   "it is virtual: the budget of %u real voices goes to louder ones or a higher priority",
                   store->budget);
    if (engine->device_state == BELL_DEVICE_MISSING)
        return say(answer, BELL_SILENCE_NO_DEVICE, "there is no sound device");
    if (engine->pace.is_stalled)
        return say(answer, BELL_SILENCE_NO_DEVICE, "the output has stalled, and is asking for no sound");
    if (voice->tally != TALLY_REAL)
        return say(answer, BELL_SILENCE_SCHEDULED, "it waits for the next bell_update");
    return voice->clip->source_kind != WIRE_SOURCE_SAMPLES &&
           engine->slots.records.items[voice->slot].report_flags & WIRE_SLOT_BUFFERING &&
           say(answer, BELL_SILENCE_BUFFERING, "its stream is waiting for data");
}

static bool blame_tree(bell_engine *engine, const voice_record *voice, bell_explanation *answer) {
    const dial_record *dial;
    if (!bell_tree_is_resting(engine, voice, &dial))
        return false;
    if (!dial)
        return say(answer, BELL_SILENCE_SCHEDULED, "its tree is in a delay, or between two sounds");
    const dial_subject subject = bell_voice_subject(engine, voice, 0);
    const double value = bell_dial_read(engine, dial, &subject);
    const char *state = bell_dial_state_at(dial, value);
    return state ? say(answer, BELL_SILENCE_SCHEDULED,
                       "a switch has no child for the state \"%s\" of the dial \"%s\"", state, dial->name)
                 : say(answer, BELL_SILENCE_SCHEDULED,
                       "a switch has no child for the value %g of the dial \"%s\"", value, dial->name);
}

static bool blame_stream(const voice_record *voice, bell_explanation *answer) {
    const bell_error *failure = bell_stream_failure(voice);
    return failure && say(answer, BELL_SILENCE_FAILED, "its stream failed: %s", failure->message);
}

static void explain_living(bell_engine *engine, const voice_record *stored, bell_explanation *answer) {
    // Advances a copy. Advancing the voice itself would change how its ramps round, and so asking would
    // change the output.
    voice_record voice = *stored;
    bell_voice_catch_up(engine, &voice);
    if (!blame_stream(&voice, answer) && !blame_time(engine, &voice, answer) &&
        !blame_level(engine, &voice, answer) && !blame_mixer(engine, &voice, answer) &&
        !blame_tree(engine, &voice, answer))
        say(answer, BELL_SILENCE_NONE, "it is playing on the bus \"%s\", and reaches the listener at %.1f dB",
            bell_bus_at(&engine->buses, voice.bus_index)->name,
            bell_db_from_gain(bell_maxf(bell_voice_loudness(engine, &voice), SILENT)));
}

static bool explain_end(bell_end_reason reason, const char *failure, bell_explanation *answer) {
    if (failure)
        return say(answer, BELL_SILENCE_FAILED, "it could not be played: %s", failure);
    switch (reason) {
    case BELL_END_FINISHED:
        return say(answer, BELL_SILENCE_ENDED, "it played to its end");
    case BELL_END_STOPPED:
        return say(answer, BELL_SILENCE_ENDED, "it was stopped");
    case BELL_END_REPLACED:
        return say(answer, BELL_SILENCE_ENDED, "another voice took its key");
    case BELL_END_STOLEN:
        return say(answer, BELL_SILENCE_INSTANCE_LIMIT, "a newer voice of its cue took its place");
    case BELL_END_UNLOADED:
        return say(answer, BELL_SILENCE_LOADING, "its clip failed, went away or took too long to load");
    default:
        return say(answer, BELL_SILENCE_FAILED, "it could not be played, for the cause in its ended event");
    }
}

// An ended voice's record keeps the reason until another voice reuses it, and the error until its ended event
// fires.
static void explain_voice(bell_engine *engine, bell_voice handle, bell_explanation *answer) {
    const uint32_t index = bell_handle_index(handle.id);
    const voice_record *voice =
        index < engine->voices.used_count ? bell_voice_at(&engine->voices, index) : NULL;
    answer->voice = handle;
    if (!handle.id) {
        say(answer, BELL_SILENCE_NEVER_PLAYED,
            "the handle is null, as after a play that failed or was dropped");
    } else if (!voice || bell_voice_handle(voice).id != handle.id) {
        say(answer, BELL_SILENCE_ENDED, "it has ended");
    } else if (voice->life > VOICE_OVER) {
        explain_living(engine, voice, answer);
    } else {
        const bell_error *error = voice->life == VOICE_OVER ? bell_voice_end_error(engine, voice) : NULL;
        explain_end(voice->end_reason, error ? error->message : NULL, answer);
    }
}

bell_result bell_voice_explain(bell_engine *engine, bell_voice voice, bell_explanation *explanation) {
    BELL_REQUIRE_ENGINE(engine);
    bell_explanation answer = {.size = sizeof answer};
    explain_voice(engine, voice, &answer);
    return bell_sized_write(explanation, &answer, "bell_explanation", &engine->error);
}

static bool explain_no_sound(bell_engine *engine, const cue_record *cue, bell_explanation *answer) {
    if (cue->tree)
        return say(answer, BELL_SILENCE_FAILED, "no clip of its tree has loaded");
    for (uint32_t i = 0; i < cue->options.take_count; i++) {
        const clip_record *take = bell_cue_take(engine, cue, i);
        if (take && take->error)
            return say(answer, BELL_SILENCE_FAILED, "it has no recipe, and no take loaded: %s",
                       take->error->message);
    }
    return say(answer, BELL_SILENCE_FAILED, "it had neither a recipe nor a take to play");
}

static bool explain_drop(bell_engine *engine, const cue_record *cue, bell_explanation *answer) {
    const double measure = cue->last.measure, limit = cue->last.limit;
    switch (cue->last.drop) {
    case BELL_DROP_LOCKED:
        return say(answer, BELL_SILENCE_LOCKED, "it was dropped, because the engine was locked");
    case BELL_DROP_OUT_OF_RANGE:
        return say(answer, BELL_SILENCE_OUT_OF_RANGE, "it was %g from the listener, and its range is %g",
                   measure, limit);
    case BELL_DROP_COOLDOWN:
        return say(answer, BELL_SILENCE_COOLDOWN,
                   "it came %.3f s after the last, within the cooldown of %g s", measure, limit);
    case BELL_DROP_INSTANCE_LIMIT:
        return say(answer, BELL_SILENCE_INSTANCE_LIMIT, "its voices were at their limit of %.0f", limit);
    case BELL_DROP_BUSY_MIX:
        return say(answer, BELL_SILENCE_BUSY_MIX, "the mix was busy: %.0f playing, and its limit is %.0f",
                   measure, limit);
    default:
        return explain_no_sound(engine, cue, answer);
    }
}

bell_result bell_cue_explain(bell_engine *engine, const char *name, bell_explanation *explanation) {
    cue_record *cue;
    BELL_TRY(bell_cue_resolve(engine, name, &cue));
    bell_explanation answer = {.size = sizeof answer};
    if (!cue->last.has_played)
        say(&answer, BELL_SILENCE_NEVER_PLAYED, "it has not been played since it was declared");
    else if (cue->last.drop != BELL_DROP_NONE)
        explain_drop(engine, cue, &answer);
    else if (cue->last.has_ended)
        explain_end(cue->last.end_reason, cue->last.failure, &answer);
    else
        explain_voice(engine, cue->last.voice, &answer);
    answer.voice = cue->last.voice;
    return bell_sized_write(explanation, &answer, "bell_explanation", &engine->error);
}
