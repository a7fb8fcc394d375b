// A cue's voices after they have started: the instance count, the cue's own loop, and its events.
#include "control/voices/steer.h"

#include "base/assert.h"
#include "control/trees/playing.h"
#include "control/voices/play.h"

static cue_link *link_of(const voice_record *voice) {
    return &((cue_extras *)voice->extras)->link;
}

static void count_one_shots(cue_store *store, const cue_link *link, int change) {
    store->one_shot_count += (uint32_t)change;
    store->local_one_shot_count += link->is_local ? (uint32_t)change : 0;
}

void bell_cue_adopt(bell_engine *engine, voice_record *voice, const cue_link *given) {
    cue_record *cue = given->record;
    cue_link *link = link_of(voice);
    *link = *given;
    cue->reference_count++;
    if (link->is_counted) {
        link->older = cue->newest;
        *(cue->newest ? &link_of(cue->newest)->newer : &cue->oldest) = voice;
        cue->newest = voice;
        cue->voice_count++;
        count_one_shots(&engine->cues, link, link->is_one_shot);
    }
}

void bell_cue_uncount(bell_engine *engine, voice_record *voice) {
    cue_link *link = link_of(voice);
    if (!link->is_counted)
        return;
    cue_record *cue = link->record;
    *(link->older ? &link_of(link->older)->newer : &cue->oldest) = link->newer;
    *(link->newer ? &link_of(link->newer)->older : &cue->newest) = link->older;
    BELL_ASSERT(cue->voice_count && engine->cues.one_shot_count >= link->is_one_shot);
    cue->voice_count--;
    count_one_shots(&engine->cues, link, -link->is_one_shot);
    link->is_counted = false;
}

// The game's own share of the value stays.
static void rescale(bell_engine *engine, voice_record *voice, motion_value value, float from, float to,
                    float least, float most) {
    if (from != to)
        bell_steer_value(
            engine, voice, value,
            bell_clampf(from > 0 ? voice->motion.values[value].target * (to / from) : to, least, most),
            engine->config.smooth_frames);
}

void bell_cue_transfer(bell_engine *engine, voice_record *voice, cue_record *to) {
    cue_link link = *link_of(voice);
    cue_record *from = link.record;
    bell_cue_uncount(engine, voice);
    link.record = to;
    link.older = link.newer = NULL;
    bell_cue_adopt(engine, voice, &link);
    if (from->loop.voice.id == bell_voice_handle(voice).id && !to->loop.voice.id) {
        to->loop = from->loop;
        from->loop.voice.id = 0;
    }
    rescale(engine, voice, MOTION_GAIN, from->options.gain, to->options.gain, GAIN_RANGE);
    rescale(engine, voice, MOTION_RATE, from->options.rate, to->options.rate, RATE_RANGE);
    bus_record *bus = bell_pool_get(&engine->buses.pool, to->options.bus.id);
    if (bus && bell_bus_at(&engine->buses, voice->bus_index)->handle.id == from->options.bus.id)
        bell_steer_bus(engine, voice, bus, engine->config.smooth_frames);
    bell_cue_drop(engine, from);
}

static void on_loop(bell_engine *engine, voice_record *voice, bool loops) {
    const bool is_one_shot = !loops;
    cue_link *link = link_of(voice);
    if (link->is_counted)
        count_one_shots(&engine->cues, link, is_one_shot - link->is_one_shot);
    link->is_one_shot = is_one_shot;
}

static bool on_release(bell_engine *engine, voice_record *voice, uint64_t tick) {
    on_loop(engine, voice, false);
    if (link_of(voice)->is_drone && voice->motion.stop_frame > tick)
        bell_steer_stop(engine, voice, tick, bell_frames_of(engine, DRONE_FADE_SECONDS), voice->fade_curve,
                        BELL_END_FINISHED);
    return link_of(voice)->is_drone;
}

void bell_cue_announce(bell_engine *engine, const cue_record *cue, bell_event_kind kind,
                       const cue_report *report) {
    if (!engine->events.subscriptions.count)
        return;
    const bool is_muted = bell_bus_first_muted(bell_pool_get(&engine->buses.pool, report->bus.id));
    bell_events_fire(engine, &(bell_event){.kind = kind,
                                           .voice = report->voice,
                                           .user_data = report->user_data,
                                           .name = cue->name,
                                           .drop = report->drop,
                                           .gain = is_muted ? 0 : report->gain,
                                           .has_position = report->has_position,
                                           .position = report->position});
}

voice_record *bell_cue_running_loop(const bell_engine *engine, const cue_record *cue) {
    voice_record *voice = bell_voice_get(&engine->voices, cue->loop.voice);
    return voice && !bell_voice_is_stopping_by(engine, voice, 0) ? voice : NULL;
}

cue_report bell_cue_end_loop(bell_engine *engine, cue_record *cue, uint32_t fade_frames) {
    const cue_report stopped = cue->loop;
    voice_record *voice = bell_cue_running_loop(engine, cue);
    if (voice)
        bell_steer_stop(engine, voice, 0, fade_frames, voice->fade_curve, BELL_END_STOPPED);
    cue->loop.voice.id = 0;
    return stopped;
}

static void on_end(bell_engine *engine, voice_extras *extras, const bell_event *ended, bool fires_event) {
    cue_record *cue = ((cue_extras *)extras)->link.record;
    bell_tree_end(engine, (struct playing_tree *)extras->group);
    if (cue->last.voice.id == ended->voice.id) {
        cue->last.has_ended = true;
        cue->last.end_reason = ended->reason;
        cue->last.failure = ended->error ? bell_copy_string(&engine->allocator, ended->error->message) : NULL;
    }
    if (fires_event && cue->loop.voice.id == ended->voice.id) {
        const cue_report stopped = bell_cue_end_loop(engine, cue, 0);
        bell_cue_announce(engine, cue, BELL_EVENT_CUE_STOPPED, &stopped);
    }
    bell_cue_drop(engine, cue);
}

const voice_owner bell_cue_owner = {sizeof(cue_extras), bell_cue_uncount, on_loop, on_release, on_end};

bell_result bell_cue_stop(bell_engine *engine, const char *name, float seconds) {
    cue_record *cue;
    BELL_TRY(bell_cue_resolve(engine, name, &cue));
    BELL_TRY(bell_cue_blame(engine, name, bell_check_seconds(engine, "seconds", seconds)));
    const cue_report stopped = bell_cue_end_loop(engine, cue, bell_frames_of(engine, seconds));
    if (stopped.voice.id) {
        cue->reference_count++;
        bell_cue_announce(engine, cue, BELL_EVENT_CUE_STOPPED, &stopped);
        bell_cue_drop(engine, cue);
    }
    return BELL_OK;
}

bell_result bell_cue_place(bell_engine *engine, const char *name, bell_vec3 position) {
    cue_record *cue;
    BELL_TRY(bell_cue_resolve(engine, name, &cue));
    BELL_TRY(bell_cue_blame(engine, name, bell_check_vector(&engine->error, "position", position)));
    if (!bell_cue_running_loop(engine, cue))
        return BELL_OK;
    cue->loop.has_position = true;
    cue->loop.position = position;
    return bell_voice_set_position(engine, cue->loop.voice, position);
}

size_t bell_cue_list_voices(const bell_engine *engine, const char *name, bell_voice *voices,
                            size_t capacity) {
    const cue_record *cue = engine && name ? bell_cue_get(engine, name) : NULL;
    if (!cue)
        return 0;
    const voice_record *loop = bell_cue_running_loop(engine, cue);
    const voice_record *voice = loop ? loop : cue->oldest;
    for (size_t i = 0; voices && voice && i < capacity; i++) {
        voices[i] = bell_voice_handle(voice);
        voice = voice == loop ? cue->oldest : link_of(voice)->newer;
    }
    return cue->voice_count + (loop != NULL);
}
