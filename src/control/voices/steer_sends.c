// Changes to a voice's sends.
#include "base/maths.h"
#include "control/voices/group.h"
#include "control/voices/steer.h"

#include <bellcote/kit.h>

// The longest that a change is expected to wait for the update that sends it.
#define LONGEST_WAIT_SECONDS 0.1f

// Between updates, control's clock is a game frame behind render's, which runs the old ramps until then.
static void catch_up_to_next_update(const bell_engine *engine, const voice_record *voice) {
    const bus_clock *clock = bell_voice_clock(engine, voice);
    const float seconds = engine->is_updating || clock->is_stopped
                              ? 0
                              : bell_minf((float)engine->elapsed_seconds, LONGEST_WAIT_SECONDS);
    if (!(voice->changes & CHANGED_SENDS))
        bell_sends_advance(voice,
                           bell_voice_now(engine, voice) + bell_frames_of(engine, seconds * clock->rate));
}

bell_result bell_sends_check(bell_engine *engine, send_list list) {
    BELL_TRY(bell_send_list_check(list, &engine->error));
    for (size_t i = 0; i < list.count; i++)
        BELL_TRY(bell_bus_find(engine, list.items[i].to, &(bell_bus){0}));
    return BELL_OK;
}

// Writes up to `capacity` of a voice's sends, and returns how many there are.
static size_t list_sends(const bell_engine *engine, const voice_record *voice, bell_send *list,
                         size_t capacity) {
    const voice_sends *sends = bell_voice_sends(voice);
    const size_t count = sends ? sends->count : 0;
    for (size_t i = 0; i < count && i < capacity; i++) {
        const voice_send *send = &sends->items[i];
        list[i] =
            (bell_send){bell_send_bus(&engine->buses, send)->name, send->gain.target, send->is_pre_fader};
    }
    return count;
}

// Starts every ramp again from where it is. One that only smooths a change is of no use to a silent voice.
static void restart(bell_engine *engine, voice_record *voice, uint32_t frame_count) {
    voice_sends *sends = bell_voice_sends(voice);
    if (voice->slot == VOICE_NO_SLOT && frame_count <= engine->config.smooth_frames)
        frame_count = 0;
    sends->frames_left = frame_count;
    for (uint32_t i = 0; i < bell_sends_total(sends); i++)
        bell_change_ramp(&sends->items[i].gain, sends->items[i].gain.target, frame_count);
    for (uint32_t i = 0; i < sends->count; i++)
        bell_bus_note_route(&engine->buses, bell_bus_at(&engine->buses, voice->bus_index),
                            bell_send_bus(&engine->buses, &sends->items[i]));
    bell_voice_touch(engine, voice, frame_count ? CHANGED_SENDS : CHANGED_SENDS | JUMPED_SENDS);
}

// A ramp that is at `value`, and whose length has yet to be set.
static ramp ramp_between(float value, float target) {
    return (ramp){target, target - value, 1};
}

// The present gain of the send that is like `wanted`, which is then zero in `sends`.
static float take_gain(voice_sends *sends, const voice_send *wanted) {
    for (voice_send *send = sends->items; send < sends->items + bell_sends_total(sends); send++) {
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
    for (uint32_t i = 0; i < bell_sends_total(&old) && bell_sends_total(sends) < WIRE_MAX_SENDS; i++) {
        voice_send send = old.items[i];
        send.gain = ramp_between(bell_ramp_at(&send.gain, 0), 0);
        if (send.gain.slope != 0)
            sends->items[sends->count + sends->fading_count++] = send;
    }
    bell_sends_count_users(engine, &old, -1);
    bell_sends_count_users(engine, sends, 1);
    restart(engine, voice, frame_count);
}

// A slot crossfades to sends with the new own bus, or of the other kind, and a glide that is under way ends
// along with that crossfade.
static void follow(bell_engine *engine, voice_record *voice, uint32_t frame_count) {
    if (!bell_voice_sends(voice))
        return;
    catch_up_to_next_update(engine, voice);
    voice->changes &= ~(uint32_t)JUMPED_SENDS;
    restart(engine, voice, voice->slot == VOICE_NO_SLOT ? bell_voice_sends(voice)->frames_left : frame_count);
}

void bell_sends_follow(bell_engine *engine, voice_record *voice, uint32_t frame_count) {
    follow(engine, voice, frame_count);
    const group_root *whole = bell_voice_as_root(voice);
    for (voice_record *part = whole ? whole->first_part : NULL; part; part = part->extras->part->next) {
        bell_part_follow_root(part);
        follow(engine, part, frame_count);
    }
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
