// The clocks of the buses that music plays on, and how they stand to the audio clock.
#include "kits/music/music.h"

double bell_performance_now(const bell_engine *engine, const performance *piece) {
    return (double)bell_kit_tick_at(engine, piece->options.bus, bell_get_frame(engine));
}

double bell_performance_safe_frame(const bell_engine *engine, const performance *piece) {
    return (double)bell_kit_tick_at(engine, piece->options.bus,
                                    bell_get_frame(engine) + bell_get_lead_frames(engine));
}

// A bus can be removed while a performance has no voices on it.
bell_clock_info bell_performance_clock(bell_engine *engine, const performance *piece) {
    bell_clock_info clock = {.size = sizeof clock, .rate = 1};
    if (bell_bus_get_name(engine, piece->options.bus))
        bell_bus_get_clock(engine, piece->options.bus, &clock);
    return clock;
}

bool bell_performance_stands_still(bell_engine *engine, const performance *piece) {
    return bell_performance_is_held(piece) || bell_performance_clock(engine, piece).is_paused;
}

bool bell_performance_is_queued(const bell_engine *engine, const performance *piece) {
    return bell_performance_is_scheduled(piece) &&
           piece->start_frame > bell_performance_safe_frame(engine, piece);
}

uint64_t bell_music_whole_frame(double frame) {
    return frame < (double)MUSIC_LAST_FRAME ? (uint64_t)fmax(frame + 0.5, 0) : MUSIC_LAST_FRAME;
}

uint64_t bell_music_audio_frame(const bell_engine *engine, music_time time) {
    const uint64_t frame = bell_kit_frame_at(engine, time.bus, bell_music_whole_frame(time.frame));
    return frame < MUSIC_LAST_FRAME ? frame : MUSIC_LAST_FRAME;
}

double bell_music_time_on(const bell_engine *engine, music_time time, bell_bus bus) {
    if (time.bus.id == bus.id || time.frame == MUSIC_NEVER)
        return time.frame;
    return (double)bell_kit_tick_at(engine, bus, bell_music_audio_frame(engine, time));
}

void bell_performance_read_clock(bell_engine *engine, performance *piece) {
    piece->last_update = (clock_reading){bell_performance_now(engine, piece), bell_get_frame(engine),
                                         bell_performance_clock(engine, piece).rate};
}

// A new rate says nothing of how fast the clock has gone since the last update. The two readings do.
uint64_t bell_performance_past_frame(bell_engine *engine, const performance *piece, double frame) {
    const clock_reading *last = &piece->last_update;
    const bell_clock_info clock = bell_performance_clock(engine, piece);
    const double elapsed = bell_performance_now(engine, piece) - last->frame;
    if (clock.rate == last->rate || clock.is_paused || elapsed <= 0)
        return bell_music_audio_frame(engine, (music_time){piece->options.bus, frame});
    const double audio_frames = (double)(bell_get_frame(engine) - last->audio_frame);
    return bell_music_whole_frame((double)last->audio_frame + (frame - last->frame) / elapsed * audio_frames);
}
