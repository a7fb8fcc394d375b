// A voice's own values of dials.
#include "control/voices/dials.h"

#include "base/maths.h"
#include "control/engine.h"

#include <bellcote/kit.h>

#include <math.h>

// A pause puts a voice's start off, also once that has passed.
double bell_voice_age(const bell_engine *engine, const voice_record *voice) {
    uint64_t start = voice->motion.start_frame;
    if (voice->motion.clock_frames != CLOCK_RUNS) {
        voice_record present = *voice;
        bell_voice_catch_up(engine, &present);
        start = present.motion.start_frame;
    }
    const int64_t ticks = (int64_t)(bell_voice_now(engine, voice) - start);
    if (voice->life != VOICE_RUNNING)
        return ticks < 0 ? (double)ticks / engine->config.rate : 0;
    return (double)(ticks + (voice->extras ? voice->extras->age_offset : -ticks)) / engine->config.rate;
}

dial_subject bell_voice_subject(const bell_engine *engine, const voice_record *voice, double ahead_seconds) {
    const voice_extras *extras = voice->extras;
    const bus_clock *clock = bell_voice_clock(engine, voice);
    const double age = bell_voice_age(engine, voice);
    const bool runs =
        voice->life >= VOICE_FRESH && !voice->motion.paused && !(clock->is_paused && clock->is_stopped);
    return (dial_subject){.is_voice = true,
                          .is_placed = voice->placement == BELL_PLACEMENT_WORLD,
                          .is_released = extras && extras->is_released,
                          .own = extras ? extras->dials.items : NULL,
                          .own_count = extras ? extras->dials.count : 0,
                          .position = bell_voice_source(&engine->voices, voice, 0).position,
                          .velocity = voice->velocity,
                          .age_seconds = fmax(age, 0),
                          .release_seconds = extras ? extras->release_seconds : 0,
                          .ahead_seconds = runs ? fmax(ahead_seconds * clock->rate + fmin(age, 0), 0) : 0,
                          .seed = voice->serial};
}

static voice_dial *own_value(const voice_record *voice, const dial_record *dial) {
    for (uint32_t i = 0; voice->extras && i < voice->extras->dials.count; i++)
        if (voice->extras->dials.items[i].dial == dial)
            return &voice->extras->dials.items[i];
    return NULL;
}

static void renumber(bell_engine *engine, const dial_record *dial, const id_table *states) {
    for (uint32_t index = 0; index < engine->voices.used_count; index++) {
        const voice_record *voice = bell_voice_at(&engine->voices, index);
        voice_dial *own = voice->life > VOICE_OVER ? own_value(voice, dial) : NULL;
        if (own) {
            own->from = bell_dial_renumber(dial, own->from, states);
            own->to = bell_dial_renumber(dial, own->to, states);
        }
    }
}

bell_result bell_voice_dials_reserve(bell_engine *engine, voice_extras *extras, uint32_t count) {
    engine->dials.on_new_states = renumber;
    return BELL_RESERVE(&engine->allocator, extras->dials, extras->dials.count + count)
               ? BELL_OK
               : BELL_FAIL_MEMORY(&engine->error, "a voice's dials");
}

// There must be room for a new value.
static void steer(bell_engine *engine, voice_record *voice, dial_record *dial, float value, float seconds) {
    voice_dial *own = own_value(voice, dial);
    if (seconds == BELL_INHERIT)
        seconds = voice->life == VOICE_RUNNING ? dial->options.ease_seconds : 0;
    // The same value on every frame must not keep putting off its arrival.
    if (own && own->to == value && seconds != 0)
        return;
    voice_dial changed = {dial, value, value, 0, 0};
    if (seconds != 0) {
        const dial_subject subject = bell_voice_subject(engine, voice, 0);
        changed = (voice_dial){dial, (float)bell_dial_read(engine, dial, &subject), value,
                               subject.age_seconds, seconds};
    }
    dial->reference_count += !own;
    *(own ? own : &voice->extras->dials.items[voice->extras->dials.count++]) = changed;
}

static bell_result resolve_value(bell_engine *engine, const bell_dial_value *given, dial_record **dial,
                                 float *value) {
    BELL_TRY(bell_check_given(&engine->error, "a dial's name", given->dial));
    BELL_TRY(bell_dial_resolve(engine, given->dial, dial));
    if (given->state)
        return bell_dial_find_state(engine, *dial, given->state, value);
    BELL_TRY(bell_check_range(&engine->error, given->dial, given->value, FLOAT_RANGE));
    *value = (float)given->value;
    return BELL_OK;
}

bell_result bell_dial_values_check(bell_engine *engine, const bell_play_options *options) {
    BELL_TRY(bell_check_range(&engine->error, "dial_count", options->dial_count, 0, BELL_MAX_PLAY_DIALS));
    BELL_TRY(bell_check_given(&engine->error, "dials", options->dials));
    for (uint32_t i = 0; i < options->dial_count; i++)
        BELL_TRY(resolve_value(engine, &options->dials[i], &(dial_record *){NULL}, &(float){0}));
    return BELL_OK;
}

void bell_steer_dials(bell_engine *engine, voice_record *voice, const bell_play_options *options) {
    for (const bell_dial_value *given = options->dials; given < options->dials + options->dial_count;
         given++) {
        dial_record *dial;
        float value;
        if (resolve_value(engine, given, &dial, &value) == BELL_OK)
            steer(engine, voice, dial, value, given->state ? 0 : BELL_INHERIT);
    }
}

static bell_result set(bell_engine *engine, bell_voice handle, bell_dial_value given, float seconds) {
    voice_record *voice;
    dial_record *dial;
    float value;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(resolve_value(engine, &given, &dial, &value));
    if (seconds != BELL_INHERIT)
        BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    BELL_TRY(bell_voice_need_extras(engine, voice));
    BELL_TRY(bell_voice_dials_reserve(engine, voice->extras, !own_value(voice, dial)));
    steer(engine, voice, dial, value, seconds);
    return BELL_OK;
}

bell_result bell_voice_set_dial(bell_engine *engine, bell_voice voice, const char *name, float value,
                                float seconds) {
    return set(engine, voice, (bell_dial_value){name, NULL, value}, seconds);
}

bell_result bell_voice_set_dial_state(bell_engine *engine, bell_voice voice, const char *name,
                                      const char *state) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_given(&engine->error, "state", state));
    return set(engine, voice, (bell_dial_value){name, state, 0}, 0);
}

bell_result bell_voice_clear_dial(bell_engine *engine, bell_voice handle, const char *name) {
    voice_record *voice;
    dial_record *dial;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_dial_resolve(engine, name, &dial));
    voice_dial *own = own_value(voice, dial);
    if (own) {
        *own = voice->extras->dials.items[--voice->extras->dials.count];
        bell_dial_drop(engine, dial);
    }
    return BELL_OK;
}

bell_result bell_voice_get_dial(bell_engine *engine, bell_voice handle, const char *name, float *value) {
    voice_record *voice;
    dial_record *dial;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_dial_resolve(engine, name, &dial));
    BELL_TRY(bell_check_given(&engine->error, "value", value));
    const dial_subject subject = bell_voice_subject(engine, voice, 0);
    *value = (float)bell_dial_read(engine, dial, &subject);
    return BELL_OK;
}

double bell_kit_read_dial(bell_engine *engine, const char *name, bell_voice handle) {
    const uint64_t address = engine && name ? bell_table_get(&engine->dials.records, BELL_NAME_KEY(name)) : 0;
    if (!address)
        return 0;
    if (engine->is_updating)
        bell_dials_advance(engine);
    const voice_record *voice = bell_voice_get(&engine->voices, handle);
    const double glide = bell_glide_seconds(engine);
    const dial_subject subject =
        voice ? bell_voice_subject(engine, voice, glide) : (dial_subject){.ahead_seconds = glide};
    return bell_dial_read(engine, bell_dial_record_at(address), &subject);
}
