// Holds a channel's performances, and keeps them in time with what the game does to their voices.
//
// A pause reaches the mixer a little late, and so does its end. So the kit counts the hold on its own clock,
// and afterwards tells each voice where it must be.
#include "kits/music/music.h"

#include "base/maths.h"

static void put_off(performance *piece, double frame_count) {
    piece->start_frame += frame_count;
    piece->end_frame += frame_count;
    piece->silent_frame += frame_count;
}

static double smooth_frames(const performance *piece) {
    return floor(piece->rate * (double)BELL_SMOOTH + 0.5);
}

static void catch_up(bell_engine *engine, performance *piece) {
    const double now = bell_performance_now(engine, piece), from = fmin(piece->held_frame, now);
    EACH_VOICE (stem, piece) {
        stem->settled_frame += now - (stem->is_fade_unsent ? piece->last_update.frame : from);
        stem->is_fade_unsent = false;
    }
    if (piece->start_frame >= piece->last_update.frame && piece->start_frame < now)
        piece->audio_start_frame = bell_performance_past_frame(engine, piece, piece->start_frame);
    bell_performance_read_clock(engine, piece);
    if (piece->held_frame > now)
        return;
    if (piece->start_frame < from) {
        piece->played_frames += from - piece->start_frame;
        piece->start_frame = from;
        piece->is_resumed = true;
    }
    put_off(piece, now - from);
    if (piece->anchor.bus.id == piece->options.bus.id)
        piece->anchor.frame = piece->start_frame;
    piece->held_frame = now;
}

void bell_channel_catch_up(bell_engine *engine, music_channel *channel) {
    for (performance *piece = channel->tracks; piece; piece = piece->next)
        catch_up(engine, piece);
    for (performance *piece = channel->stingers; piece; piece = piece->next)
        catch_up(engine, piece);
}

// Has the update find the beats again for what waits for them, since they have moved.
static void requeue_waiting(bell_engine *engine, music_channel *channel, performance *piece) {
    for (performance *stinger = channel->stingers; stinger; stinger = stinger->next)
        if (stinger->options.sync)
            bell_performance_requeue(engine, stinger);
    if (piece->next && (piece->next->options.sync || piece->next->follows))
        bell_channel_requeue_after(engine, channel, piece);
}

static void follow_seek(bell_engine *engine, music_channel *channel, performance *piece) {
    const double now = bell_performance_now(engine, piece);
    float seconds = 0;
    bool has_moved = false;
    EACH_VOICE (stem, piece) {
        double position;
        if (!bell_kit_take_seek(engine, stem->voice, &position, &seconds))
            continue;
        piece->options.offset_seconds = position + (stem->is_intro ? 0 : piece->intro_seconds);
        has_moved = true;
    }
    if (!has_moved)
        return;
    piece->earlier_frames += piece->played_frames + fmax(now - piece->start_frame, 0);
    piece->played_frames = piece->announced_frames = 0;
    bell_performance_rewind_markers(piece);
    piece->is_resumed |= piece->start_frame < now;
    piece->start_frame = fmax(piece->start_frame, now);
    bell_performance_snap(engine, piece);
    EACH_VOICE (stem, piece)
        bell_performance_put_in_time(engine, piece, stem, seconds);
    if (piece->end_frame > now)
        requeue_waiting(engine, channel, piece);
}

static void move_to_bus(bell_engine *engine, performance *piece, bell_bus bus) {
    const double before = bell_performance_now(engine, piece);
    piece->options.bus = piece->anchor.bus = bus;
    const double shift = bell_performance_now(engine, piece) - before;
    put_off(piece, shift);
    piece->held_frame += shift;
    bell_performance_read_clock(engine, piece);
    bell_voice_info voice;
    EACH_VOICE (stem, piece) {
        stem->settled_frame += shift;
        if (bell_stem_get_info(engine, stem, &voice) && voice.bus.id != bus.id)
            bell_voice_set_bus(engine, stem->voice, bus, 0);
    }
}

// If the game has moved all of a track's voices to another bus, the track and what follows it go with them.
static void follow_bus(bell_engine *engine, music_channel *channel, performance *piece) {
    bell_bus bus = {0};
    bell_voice_info voice;
    EACH_VOICE (stem, piece) {
        if (!stem->is_front || !bell_stem_get_info(engine, stem, &voice))
            continue;
        if (voice.bus.id == piece->options.bus.id || (bus.id && bus.id != voice.bus.id))
            return;
        bus = voice.bus;
    }
    if (!bus.id)
        return;
    move_to_bus(engine, piece, bus);
    for (performance *later = piece->next; later && later->follows; later = later->next)
        move_to_bus(engine, later, bus);
    requeue_waiting(engine, channel, piece);
}

// The frame of the audio clock from which the game has all of a track's voices paused, or UINT64_MAX.
static uint64_t paused_frame_of(const bell_engine *engine, const performance *piece) {
    uint64_t frame = 0;
    bool has_voices = false;
    EACH_VOICE (stem, piece) {
        if (!stem->is_front || !bell_voice_is_alive(engine, stem->voice))
            continue;
        frame = bell_max64(frame, stem->is_held ? UINT64_MAX : bell_kit_get_pause_frame(engine, stem->voice));
        has_voices = true;
    }
    return has_voices && piece->end_frame > bell_performance_now(engine, piece) ? frame : UINT64_MAX;
}

// A track that the game has paused gives way at once to a newer request, which would otherwise wait for ever.
static uint64_t follow_pauses(bell_engine *engine, music_channel *channel) {
    const performance *last = bell_channel_before(channel, NULL);
    const bool has_request =
        last && !bell_performance_is_scheduled(last) && !last->is_requeued && !last->is_planned;
    uint64_t held_frame = UINT64_MAX;
    for (performance **link = &channel->tracks; bell_performance_is_scheduled(*link);) {
        const uint64_t frame = paused_frame_of(engine, *link);
        if (frame != UINT64_MAX && has_request) {
            bell_performance_remove(engine, link, BELL_SMOOTH);
            continue;
        }
        held_frame = bell_min64(held_frame, frame);
        link = &(*link)->next;
    }
    return held_frame;
}

static void hold(bell_engine *engine, performance *piece, double frame) {
    bell_performance_follow_voice(engine, piece);
    piece->held_frame = fmin(piece->held_frame, frame);
    EACH_VOICE (stem, piece) {
        stem->is_paused = true;
        if (bell_voice_is_alive(engine, stem->voice) &&
            bell_kit_get_pause_frame(engine, stem->voice) == UINT64_MAX)
            stem->is_held = bell_voice_set_paused(engine, stem->voice, true, BELL_SMOOTH) == BELL_OK;
    }
}

// The frames that were put off on the voices' own clocks are replaced by the kit's, which meet the beats.
static void release(bell_engine *engine, performance *piece) {
    piece->held_frame = MUSIC_NEVER;
    const double shift = bell_performance_snap(engine, piece);
    for (performance *later = piece->next; later && later->joins; later = later->next)
        later->start_frame -= shift;
    EACH_VOICE (stem, piece) {
        if (!stem->is_held || !bell_voice_is_alive(engine, stem->voice))
            continue;
        const bool is_silent = bell_kit_get_pause_frame(engine, stem->voice) <= bell_get_frame(engine);
        bell_voice_set_paused(engine, stem->voice, false, BELL_SMOOTH);
        bell_performance_put_in_time(engine, piece, stem, is_silent ? 0 : BELL_SMOOTH);
        stem->is_paused = stem->is_held = false;
    }
    if (piece->end_frame > bell_performance_now(engine, piece) && piece->silent_frame != MUSIC_NEVER)
        bell_performance_stop(engine, piece, piece->end_frame,
                              (float)((piece->silent_frame - piece->end_frame) / piece->rate),
                              piece->stop_curve);
}

// A voice that the game has resumed comes back where its track has got to.
static void follow_resumes(bell_engine *engine, performance *piece) {
    EACH_VOICE (stem, piece) {
        const bool was_paused = stem->is_paused;
        stem->is_paused = bell_kit_get_pause_frame(engine, stem->voice) != UINT64_MAX;
        if (was_paused && !stem->is_paused)
            bell_performance_put_in_time(engine, piece, stem, BELL_SMOOTH);
    }
}

// How far ahead the last of a list's files begins, of those that the mixer may reach before a pause is
// silent.
static double frames_to_last_joint(const bell_engine *engine, const performance *list) {
    double frame_count = 0;
    for (const performance *piece = list; piece; piece = piece->next) {
        if (!bell_performance_is_scheduled(piece) || !piece->track)
            continue;
        const double now = bell_performance_now(engine, piece);
        const double silent_frame = bell_performance_safe_frame(engine, piece) + smooth_frames(piece);
        const double joints[] = {piece->start_frame, bell_performance_frame_at(piece, piece->intro_seconds)};
        for (size_t i = 0; i < BELL_COUNT_OF(joints); i++)
            if (joints[i] <= silent_frame)
                frame_count = fmax(frame_count, ceil(joints[i] - now));
    }
    return frame_count;
}

// What sounded in the fade of the music's pause is played again after it. A file that has begun cannot be
// taken back, so the music stands still no sooner than that. Returns how soon, or MUSIC_NEVER.
static double frames_to_pause(const bell_engine *engine, const music_channel *channel) {
    if (!bell_music_is_paused(engine))
        return MUSIC_NEVER;
    return fmax(frames_to_last_joint(engine, channel->tracks),
                frames_to_last_joint(engine, channel->stingers));
}

static void hold_or_release(bell_engine *engine, performance *piece, double pause_delay,
                            uint64_t paused_frame) {
    double frame = bell_performance_now(engine, piece) + pause_delay;
    if (paused_frame != UINT64_MAX)
        frame = fmin(frame, (double)bell_kit_tick_at(engine, piece->options.bus, paused_frame));
    // The voices' own fades run on while the pause fades them out, and are not taken back.
    if (pause_delay != MUSIC_NEVER && !bell_performance_is_held(piece))
        piece->earlier_frames += fmax(
            bell_performance_now(engine, piece) + smooth_frames(piece) - fmax(frame, piece->start_frame), 0);
    if (frame != MUSIC_NEVER) {
        hold(engine, piece, frame);
        return;
    }
    if (bell_performance_is_held(piece))
        release(engine, piece);
    follow_resumes(engine, piece);
}

void bell_channel_follow(bell_engine *engine, music_channel *channel) {
    const uint64_t paused_frame = follow_pauses(engine, channel);
    const double pause_delay = frames_to_pause(engine, channel);
    for (performance *piece = channel->tracks; bell_performance_is_scheduled(piece); piece = piece->next) {
        follow_bus(engine, channel, piece);
        follow_seek(engine, channel, piece);
        hold_or_release(engine, piece, pause_delay, paused_frame);
    }
    // A pause of the track's voices holds only the stingers that wait for its beats.
    for (performance *piece = channel->stingers; piece; piece = piece->next) {
        const bool awaits_beat = piece->options.sync && !piece->is_resumed &&
                                 piece->start_frame >= bell_performance_now(engine, piece);
        if (bell_performance_is_scheduled(piece))
            hold_or_release(engine, piece, pause_delay, awaits_beat ? paused_frame : UINT64_MAX);
    }
    bell_channel_catch_up(engine, channel);
}
