// Sets a voice's sends, measures them for the ranking, and writes them into packets.
#include "control/voices/sends.h"

#include "base/maths.h"
#include "control/engine.h"
#include "control/voices/placement.h"

#include <bellcote/kit.h>

// The longest that a change is expected to wait for the update that sends it.
#define LONGEST_WAIT_SECONDS 0.1f

static bus_record *bus_of(const bell_engine *engine, const voice_send *send) {
    return bell_pool_get(&engine->buses.pool, send->to.id);
}

static const bus_record *own_bus_of(const bell_engine *engine, const voice_record *voice) {
    return bell_bus_at(&engine->buses, voice->bus_index);
}

static uint32_t total_of(const voice_sends *sends) {
    return sends->count + sends->fading_count;
}

// Out of the world there is no distance for a send to come before.
static bool skips_distance(const voice_record *voice, const voice_send *send) {
    return send->is_pre_fader && voice->placement == BELL_PLACEMENT_WORLD;
}

// How far the ramps will have run by `tick`.
static uint32_t frames_until(const voice_record *voice, uint64_t tick) {
    const uint64_t from = bell_voice_sends(voice)->tick;
    return voice->motion.paused || tick < from ? 0 : (uint32_t)bell_min64(tick - from, UINT32_MAX);
}

static void advance(const voice_record *voice, uint64_t tick) {
    voice_sends *sends = bell_voice_sends(voice);
    const uint32_t frame_count = bell_min32(frames_until(voice, tick), sends->frames_left);
    for (uint32_t i = 0; i < total_of(sends); i++)
        bell_ramp_advance(&sends->items[i].gain, frame_count);
    sends->tick = bell_max64(sends->tick, tick);
    sends->frames_left -= frame_count;
    if (!sends->frames_left)
        sends->fading_count = 0;
}

void bell_sends_catch_up(const bell_engine *engine, const voice_record *voice) {
    if (bell_voice_sends(voice) && !(voice->changes & CHANGED_SENDS))
        advance(voice, bell_voice_now(engine, voice));
}

void bell_sends_change_clock(const bell_engine *engine, const voice_record *voice, uint64_t tick) {
    bell_sends_catch_up(engine, voice);
    if (bell_voice_sends(voice))
        bell_voice_sends(voice)->tick = tick;
}

// Between updates, control's clock is a game frame behind render's, which runs the old ramps until then.
static void catch_up_to_next_update(const bell_engine *engine, const voice_record *voice) {
    const bus_clock *clock = bell_voice_clock(engine, voice);
    const float seconds = engine->is_updating || clock->is_stopped
                              ? 0
                              : bell_minf((float)engine->elapsed_seconds, LONGEST_WAIT_SECONDS);
    if (!(voice->changes & CHANGED_SENDS))
        advance(voice, bell_voice_now(engine, voice) + bell_frames_of(engine, seconds * clock->rate));
}

bell_result bell_sends_check(bell_engine *engine, send_list list) {
    BELL_TRY(bell_send_list_check(list, &engine->error));
    for (size_t i = 0; i < list.count; i++)
        BELL_TRY(bell_bus_find(engine, list.items[i].to, &(bell_bus){0}));
    return BELL_OK;
}

bell_result bell_sends_reserve(bell_engine *engine, voice_extras *extras) {
    if (!extras->sends)
        extras->sends = bell_allocate_record(&engine->allocator, sizeof *extras->sends);
    return extras->sends ? BELL_OK : BELL_FAIL_MEMORY(&engine->error, "a voice's sends");
}

static void count_users(const bell_engine *engine, const voice_sends *sends, int change) {
    for (uint32_t i = 0; i < sends->count; i++)
        bus_of(engine, &sends->items[i])->user_count += (uint32_t)change;
}

void bell_sends_free(bell_engine *engine, voice_sends *sends) {
    if (sends)
        count_users(engine, sends, -1);
    bell_free(&engine->allocator, sends);
}

// Writes up to `capacity` of a voice's sends, and returns how many there are.
static size_t list_sends(const bell_engine *engine, const voice_record *voice, bell_send *list,
                         size_t capacity) {
    const voice_sends *sends = bell_voice_sends(voice);
    const size_t count = sends ? sends->count : 0;
    for (size_t i = 0; i < count && i < capacity; i++) {
        const voice_send *send = &sends->items[i];
        list[i] = (bell_send){bus_of(engine, send)->name, send->gain.target, send->is_pre_fader};
    }
    return count;
}

// Starts every ramp again from where it is. One that only smooths a change is of no use to a silent voice.
static void restart(bell_engine *engine, voice_record *voice, uint32_t frame_count) {
    voice_sends *sends = bell_voice_sends(voice);
    if (voice->slot == VOICE_NO_SLOT && frame_count <= engine->config.smooth_frames)
        frame_count = 0;
    sends->frames_left = frame_count;
    for (uint32_t i = 0; i < total_of(sends); i++)
        bell_change_ramp(&sends->items[i].gain, sends->items[i].gain.target, frame_count);
    for (uint32_t i = 0; i < sends->count; i++)
        bell_bus_note_route(&engine->buses, own_bus_of(engine, voice), bus_of(engine, &sends->items[i]));
    bell_voice_touch(engine, voice, frame_count ? CHANGED_SENDS : CHANGED_SENDS | JUMPED_SENDS);
}

// A ramp that is at `value`, and whose length has yet to be set.
static ramp ramp_between(float value, float target) {
    return (ramp){target, target - value, 1};
}

// The present gain of the send that is like `wanted`, which is then zero in `sends`.
static float take_gain(voice_sends *sends, const voice_send *wanted) {
    for (voice_send *send = sends->items; send < sends->items + total_of(sends); send++) {
        if (send->to.id == wanted->to.id && send->is_pre_fader == wanted->is_pre_fader) {
            const float gain = bell_ramp_at(&send->gain, 0);
            send->gain = bell_ramp_still(0);
            return gain;
        }
    }
    return 0;
}

void bell_steer_sends(bell_engine *engine, voice_record *voice, send_list list, uint32_t frame_count) {
    bell_send present[BELL_MAX_VOICE_SENDS];
    if (bell_send_list_equals(list,
                              (send_list){present, list_sends(engine, voice, present, BELL_MAX_VOICE_SENDS)}))
        return;
    catch_up_to_next_update(engine, voice);
    voice_sends *sends = bell_voice_sends(voice), old = *sends;
    sends->count = (uint32_t)list.count;
    sends->fading_count = 0;
    for (size_t i = 0; i < list.count; i++) {
        voice_send *send = &sends->items[i];
        send->to = bell_kit_find_bus(engine, list.items[i].to);
        send->is_pre_fader = list.items[i].pre_fader;
        send->gain = ramp_between(take_gain(&old, send), list.items[i].gain);
    }
    for (uint32_t i = 0; i < total_of(&old) && total_of(sends) < WIRE_MAX_SENDS; i++) {
        voice_send send = old.items[i];
        send.gain = ramp_between(bell_ramp_at(&send.gain, 0), 0);
        if (send.gain.slope != 0)
            sends->items[sends->count + sends->fading_count++] = send;
    }
    count_users(engine, &old, -1);
    count_users(engine, sends, 1);
    restart(engine, voice, frame_count);
}

// A slot crossfades to sends with the new own bus, or of the other kind, and a glide that is under way ends
// along with that crossfade.
void bell_sends_follow(bell_engine *engine, voice_record *voice, uint32_t frame_count) {
    if (!bell_voice_sends(voice))
        return;
    catch_up_to_next_update(engine, voice);
    voice->changes &= ~(uint32_t)JUMPED_SENDS;
    restart(engine, voice, voice->slot == VOICE_NO_SLOT ? bell_voice_sends(voice)->frames_left : frame_count);
}

bell_result bell_voice_set_sends(bell_engine *engine, bell_voice handle, const bell_send *sends, size_t count,
                                 float seconds) {
    voice_record *voice;
    const send_list list = {sends, count};
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_sends_check(engine, list));
    BELL_TRY(bell_check_seconds(engine, "seconds", seconds));
    if (count) {
        BELL_TRY(bell_voice_need_extras(engine, voice));
        BELL_TRY(bell_sends_reserve(engine, voice->extras));
    }
    bell_steer_sends(engine, voice, list, bell_frames_of(engine, seconds));
    return BELL_OK;
}

bell_result bell_voice_list_sends(bell_engine *engine, bell_voice handle, bell_send *sends, size_t capacity,
                                  size_t *count) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    BELL_TRY(bell_check_given(&engine->error, "count", count));
    if (capacity)
        BELL_TRY(bell_check_given(&engine->error, "sends", sends));
    *count = list_sends(engine, voice, sends, capacity);
    return BELL_OK;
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
    for (const voice_send *send = sends->items; send < sends->items + total_of(sends); send++) {
        const bus_record *to = bus_of(engine, send);
        const float gain = bell_maxf(bell_ramp_at(&send->gain, elapsed), send->gain.target);
        if (to)
            raise_level(&levels, send->is_pre_fader,
                        counts_buses ? gain * bell_send_audibility(own_bus_of(engine, voice), to) : gain);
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

void bell_sends_write(const bell_engine *engine, wire_packet *packet, const voice_record *voice,
                      bool starts) {
    voice_sends *sends = bell_voice_sends(voice);
    bell_sends_catch_up(engine, voice);
    sends->tick = bell_voice_now(engine, voice);
    wire_send_gain gains[WIRE_MAX_SENDS];
    uint32_t count = 0;
    for (const voice_send *send = sends->items; send < sends->items + total_of(sends); send++)
        if (bus_of(engine, send))
            gains[count++] = (wire_send_gain){bus_of(engine, send)->resource, skips_distance(voice, send),
                                              bell_ramp_at(&send->gain, 0), send->gain.target};
    wire_send *command = bell_packet_append(packet, WIRE_SLOTS, WIRE_SEND, voice->slot,
                                            sizeof *command + count * sizeof *gains);
    *command = (wire_send){command->command, own_bus_of(engine, voice)->resource,
                           starts || voice->changes & JUMPED_SENDS, sends->frames_left, count};
    memcpy(command->sends, gains, count * sizeof *gains);
}

void bell_sends_write_place(const bell_engine *engine, wire_packet *packet, const voice_record *voice,
                            uint32_t glide_blocks) {
    const voice_sends *sends = bell_voice_sends(voice);
    for (uint32_t i = 0; i < total_of(sends); i++) {
        if (skips_distance(voice, &sends->items[i])) {
            wire_place *place =
                bell_packet_append(packet, WIRE_SLOTS, WIRE_PLACE_SENDS, voice->slot, sizeof *place);
            bell_voice_place_pre_fader(engine, voice, glide_blocks, &place->placement);
            return;
        }
    }
}
