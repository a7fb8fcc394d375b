// Holds a channel's performances, and keeps them in time with what the game does to their voices.
//
// A pause reaches the mixer a little late, and so does its end. So the kit counts the hold on its own clock,
// and afterwards tells each voice where it must be.
#include "kits/music/music.h"

#include "base/maths.h"

static bool is_scheduled(const performance *piece) {
    return piece && piece->stage == PERFORMANCE_SCHEDULED;
}

static void put_off(uint64_t *frame, uint64_t frame_count) {
    *frame = bell_min64(*frame + frame_count, MUSIC_NEVER);
}

static void catch_up(performance *piece, uint64_t last_frame, uint64_t now) {
    const uint64_t from = bell_min64(piece->held_frame, now), held_frames = now - from;
    for (stem_voice *stem = piece->stems; stem < piece->stems + piece->stem_count; stem++) {
        stem->settled_frame += stem->is_fade_unsent ? now - last_frame : held_frames;
        stem->is_fade_unsent = false;
    }
    if (piece->held_frame > now)
        return;
    if (piece->start_frame < from) {
        piece->played_frames += from - piece->start_frame;
        piece->start_frame = from;
        piece->is_resumed = true;
    }
    put_off(&piece->start_frame, held_frames);
    put_off(&piece->end_frame, held_frames);
    put_off(&piece->silent_frame, held_frames);
    piece->announced_frame = piece->start_frame;
    piece->held_frame = now;
}

void bell_channel_catch_up(bell_engine *engine, music_channel *channel) {
    const uint64_t now = bell_get_frame(engine);
    for (performance *piece = channel->tracks; piece; piece = piece->next)
        catch_up(piece, channel->update_frame, now);
    for (performance *piece = channel->stingers; piece; piece = piece->next)
        catch_up(piece, channel->update_frame, now);
    channel->update_frame = now;
}

// The kit's own seek, which it must not take for the game's.
static void put_in_time(bell_engine *engine, const performance *piece, const stem_voice *stem,
                        float seconds) {
    double position = bell_performance_time(engine, piece);
    if (bell_voice_is_alive(engine, stem->voice) &&
        bell_voice_seek(engine, stem->voice, position, seconds) == BELL_OK)
        bell_kit_take_seek(engine, stem->voice, &position, &seconds);
}

// Has the update find its beat again, since the beats have moved.
static bool unschedule(bell_engine *engine, performance *piece) {
    if (!is_scheduled(piece) || !piece->options.sync || piece->is_resumed ||
        piece->start_frame <= bell_get_frame(engine) + bell_get_lead_frames(engine))
        return false;
    piece->stage = PERFORMANCE_STANDBY;
    piece->is_requeued = true;
    piece->held_frame = MUSIC_NEVER;
    for (stem_voice *stem = piece->stems; stem < piece->stems + piece->stem_count; stem++) {
        if (!bell_voice_is_alive(engine, stem->voice))
            continue;
        bell_voice_set_paused(engine, stem->voice, false, 0);
        bell_voice_start_at(engine, stem->voice, MUSIC_NEVER);
        stem->is_held = stem->is_paused = false;
    }
    return true;
}

static void unschedule_queued(bell_engine *engine, const music_channel *channel, performance *piece) {
    for (performance *stinger = channel->stingers; stinger; stinger = stinger->next)
        unschedule(engine, stinger);
    if (!unschedule(engine, piece->next))
        return;
    piece->end_frame = piece->silent_frame = MUSIC_NEVER;
    bell_performance_stop(engine, piece, MUSIC_NEVER, 0, BELL_FADE_LINEAR);
    // Without memory for its keys it counts as ended, and fades with the next change.
    bell_performance_set_keys(engine, channel, piece, true, &(bell_error){0});
}

static void follow_seek(bell_engine *engine, const music_channel *channel, performance *piece) {
    const uint64_t now = bell_get_frame(engine);
    float seconds = 0;
    bool has_moved = false;
    for (uint32_t i = 0; i < piece->stem_count; i++)
        has_moved |=
            bell_kit_take_seek(engine, piece->stems[i].voice, &piece->options.offset_seconds, &seconds);
    if (!has_moved)
        return;
    piece->played_frames = 0;
    piece->is_resumed |= piece->start_frame < now;
    piece->start_frame = piece->announced_frame = bell_max64(piece->start_frame, now);
    for (uint32_t i = 0; i < piece->stem_count && bell_performance_keeps_time(piece); i++)
        put_in_time(engine, piece, &piece->stems[i], seconds);
    if (piece->end_frame > now)
        unschedule_queued(engine, channel, piece);
}

// The frame from which the game has all of a track's voices paused, or MUSIC_NEVER.
static uint64_t paused_frame_of(const bell_engine *engine, const performance *piece) {
    uint64_t frame = 0;
    bool has_voices = false;
    for (const stem_voice *stem = piece->stems; stem < piece->stems + piece->stem_count; stem++) {
        if (!bell_voice_is_alive(engine, stem->voice))
            continue;
        frame = bell_max64(frame, stem->is_held ? UINT64_MAX : bell_kit_get_pause_frame(engine, stem->voice));
        has_voices = true;
    }
    return has_voices && piece->end_frame > bell_get_frame(engine) ? bell_min64(frame, MUSIC_NEVER)
                                                                   : MUSIC_NEVER;
}

// A track that the game has paused gives way at once to a newer request, which would otherwise wait for ever.
static uint64_t follow_pauses(bell_engine *engine, music_channel *channel) {
    const performance *last = channel->tracks;
    while (last && last->next)
        last = last->next;
    uint64_t held_frame = MUSIC_NEVER;
    for (performance **link = &channel->tracks; is_scheduled(*link);) {
        const uint64_t frame = paused_frame_of(engine, *link);
        if (frame != MUSIC_NEVER && !is_scheduled(last) && !last->is_requeued) {
            bell_performance_remove(engine, link, BELL_SMOOTH);
            continue;
        }
        held_frame = bell_min64(held_frame, frame);
        link = &(*link)->next;
    }
    return held_frame;
}

static void hold(bell_engine *engine, performance *piece, uint64_t frame) {
    const uint64_t now = bell_get_frame(engine);
    if (!bell_performance_is_held(piece) && piece->track && !bell_performance_keeps_time(piece) &&
        piece->start_frame < now) {
        piece->options.offset_seconds = bell_performance_position(engine, piece);
        piece->played_frames = 0;
        piece->start_frame = now;
        piece->is_resumed = true;
    }
    piece->held_frame = bell_min64(piece->held_frame, frame);
    for (stem_voice *stem = piece->stems; stem < piece->stems + piece->stem_count; stem++) {
        stem->is_paused = true;
        if (bell_voice_is_alive(engine, stem->voice) &&
            bell_kit_get_pause_frame(engine, stem->voice) == UINT64_MAX)
            stem->is_held = bell_voice_set_paused(engine, stem->voice, true, BELL_SMOOTH) == BELL_OK;
    }
}

// The frames that were put off on the voices' own clocks are replaced by the kit's, which meet the beats.
static void release(bell_engine *engine, performance *piece) {
    const uint64_t now = bell_get_frame(engine);
    piece->held_frame = MUSIC_NEVER;
    for (stem_voice *stem = piece->stems; stem < piece->stems + piece->stem_count; stem++) {
        if (!bell_voice_is_alive(engine, stem->voice))
            continue;
        const bool is_silent = bell_kit_get_pause_frame(engine, stem->voice) <= now;
        if (stem->is_held)
            bell_voice_set_paused(engine, stem->voice, false, BELL_SMOOTH);
        if (stem->is_held && (bell_performance_keeps_time(piece) || piece->loop_mode == BELL_LOOP_FORWARD))
            put_in_time(engine, piece, stem, is_silent ? 0 : BELL_SMOOTH);
        stem->is_paused &= !stem->is_held;
        stem->is_held = false;
        bell_voice_info info = {.size = sizeof info};
        if (bell_voice_get_info(engine, stem->voice, &info) == BELL_OK && info.state == BELL_VOICE_SCHEDULED)
            bell_voice_start_at(engine, stem->voice, piece->start_frame);
        if (piece->end_frame > now && piece->silent_frame != MUSIC_NEVER)
            bell_voice_stop_at(engine, stem->voice, piece->end_frame,
                               (float)(piece->silent_frame - piece->end_frame) / (float)piece->rate);
    }
}

// A voice that the game has resumed comes back where its track has got to.
static void follow_resumes(bell_engine *engine, performance *piece) {
    for (stem_voice *stem = piece->stems; stem < piece->stems + piece->stem_count; stem++) {
        const bool was_paused = stem->is_paused;
        stem->is_paused = bell_kit_get_pause_frame(engine, stem->voice) != UINT64_MAX;
        if (was_paused && !stem->is_paused && bell_performance_keeps_time(piece))
            put_in_time(engine, piece, stem, BELL_SMOOTH);
    }
}

static void hold_or_release(bell_engine *engine, performance *piece, uint64_t held_frame) {
    if (held_frame != MUSIC_NEVER) {
        hold(engine, piece, held_frame);
        return;
    }
    if (bell_performance_is_held(piece))
        release(engine, piece);
    follow_resumes(engine, piece);
}

void bell_channel_follow(bell_engine *engine, music_channel *channel, bool is_music_paused) {
    const uint64_t now = bell_get_frame(engine), paused_frame = follow_pauses(engine, channel);
    const uint64_t held_frame = is_music_paused ? now : paused_frame;
    for (performance *piece = channel->tracks; is_scheduled(piece); piece = piece->next) {
        follow_seek(engine, channel, piece);
        hold_or_release(engine, piece, held_frame);
    }
    // A pause of the track's voices holds only the stingers that wait for its beats.
    for (performance *piece = channel->stingers; piece; piece = piece->next) {
        const bool awaits_beat = piece->options.sync && !piece->is_resumed && piece->start_frame >= now;
        if (is_scheduled(piece))
            hold_or_release(engine, piece, is_music_paused || awaits_beat ? held_frame : MUSIC_NEVER);
    }
    bell_channel_catch_up(engine, channel);
}
