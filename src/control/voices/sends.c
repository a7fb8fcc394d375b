// Keeps a voice's sends up to date, and measures them for the ranking.
#include "control/voices/sends.h"

#include "base/maths.h"
#include "control/engine.h"

// How far the ramps will have run by `tick`.
static uint32_t frames_until(const voice_record *voice, uint64_t tick) {
    const uint64_t from = bell_voice_sends(voice)->tick;
    return voice->motion.paused || tick < from ? 0 : (uint32_t)bell_min64(tick - from, UINT32_MAX);
}

void bell_sends_advance(const voice_record *voice, uint64_t tick) {
    voice_sends *sends = bell_voice_sends(voice);
    const uint32_t frame_count = bell_min32(frames_until(voice, tick), sends->frames_left);
    for (uint32_t i = 0; i < bell_sends_total(sends); i++)
        bell_ramp_advance(&sends->items[i].gain, frame_count);
    sends->tick = bell_max64(sends->tick, tick);
    sends->frames_left -= frame_count;
    if (!sends->frames_left)
        sends->fading_count = 0;
}

void bell_sends_catch_up(const bell_engine *engine, const voice_record *voice) {
    if (bell_voice_sends(voice) && !(voice->changes & CHANGED_SENDS))
        bell_sends_advance(voice, bell_voice_now(engine, voice));
}

void bell_sends_change_clock(const bell_engine *engine, const voice_record *voice, uint64_t tick) {
    bell_sends_catch_up(engine, voice);
    if (bell_voice_sends(voice))
        bell_voice_sends(voice)->tick = tick;
}

bell_result bell_sends_reserve(bell_engine *engine, voice_extras *extras) {
    if (!extras->sends)
        extras->sends = bell_allocate_record(&engine->allocator, sizeof *extras->sends);
    return extras->sends ? BELL_OK : BELL_FAIL_MEMORY(&engine->error, "a voice's sends");
}

void bell_sends_count_users(const bell_engine *engine, const voice_sends *sends, int change) {
    for (uint32_t i = 0; i < sends->count; i++)
        bell_send_bus(&engine->buses, &sends->items[i])->user_count += (uint32_t)change;
}

void bell_sends_free(bell_engine *engine, voice_sends *sends) {
    if (sends)
        bell_sends_count_users(engine, sends, -1);
    bell_free(&engine->allocator, sends);
}

static void raise_level(send_levels *levels, bool is_pre_fader, float gain) {
    float *level = is_pre_fader ? &levels->pre_fader : &levels->post_fader;
    *level = bell_maxf(*level, gain);
}

static send_levels measure(const bell_engine *engine, const voice_record *voice, bool counts_buses) {
    const voice_sends *sends = bell_voice_sends(voice);
    const uint32_t elapsed =
        voice->changes & CHANGED_SENDS ? 0 : frames_until(voice, bell_voice_now(engine, voice));
    send_levels levels = {0};
    for (const voice_send *send = sends->items; send < sends->items + bell_sends_total(sends); send++) {
        const bus_record *to = bell_send_bus(&engine->buses, send);
        const float gain = bell_maxf(bell_ramp_at(&send->gain, elapsed), send->gain.target);
        if (to)
            raise_level(&levels, send->is_pre_fader,
                        counts_buses
                            ? gain * bell_send_audibility(bell_bus_at(&engine->buses, voice->bus_index), to)
                            : gain);
    }
    return levels;
}

send_levels bell_sends_gain(const bell_engine *engine, const voice_record *voice) {
    return measure(engine, voice, false);
}

send_levels bell_sends_audibility(const bell_engine *engine, const voice_record *voice) {
    return measure(engine, voice, true);
}

send_levels bell_send_list_audibility(const bell_engine *engine, const bus_record *own, send_list list) {
    send_levels levels = {0};
    for (size_t i = 0; i < list.count; i++) {
        const bell_send *send = &list.items[i];
        raise_level(&levels, send->pre_fader,
                    send->gain * bell_send_audibility(own, bell_bus_named(&engine->buses, send->to)));
    }
    return levels;
}
