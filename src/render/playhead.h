// A voice's play position. It crossfades over seeks, and waits in place when a stream or ring underruns.
#ifndef BELL_RENDER_PLAYHEAD_H
#define BELL_RENDER_PLAYHEAD_H

#include "render/clip_reader.h"

/// Enough for a seek on every block with the usual crossfade. Past it the quietest is cut.
enum {
    PLAYHEAD_FADING_CURSORS = 4
};

typedef enum playhead_state {
    PLAYHEAD_MOVING,
    PLAYHEAD_STARVING, ///< It fades out over what is left of its feed.
    PLAYHEAD_HELD,     ///< Silent and still, until there is something to play and the voice is not paused.
    PLAYHEAD_CHASING,  ///< Silent but keeping time, until its feed catches up.
} playhead_state;

typedef struct playhead {
    resampling how;
    cursor current; ///< The play position. Those that a seek has left behind are in `fading`.
    clip_reader clip;
    playhead_state state;
    bool keeps_time;         ///< On an underrun it skips ahead in silence, rather than wait.
    uint32_t fade_in_frames; ///< For when it next starts to move.
    uint32_t underrun_count, fading_count;
    cursor fading[PLAYHEAD_FADING_CURSORS];
} playhead;

/// Starts at `position` of `play->clip`, which the caller has set. One that `keeps_time` does not wait in
/// place for its feed.
void bell_playhead_start(playhead *play, uint64_t position, loop_span loop, bool keeps_time);

/// Crossfades to `position`.
void bell_playhead_seek(playhead *play, uint64_t position, uint32_t fade_frames);

/// Changes the loop, and crossfades into it if the position is already past its end, or must turn round.
void bell_playhead_set_loop(playhead *play, loop_span loop, uint32_t fade_frames);

/// Tells a stream's feed what is needed next. A playhead that `is_paused` needs nothing new.
void bell_playhead_request(playhead *play, bool is_paused);

/// Whether its feed holds enough for it to start.
bool bell_playhead_is_primed(const playhead *play, uint32_t smooth_frames);

/// Starts a playhead moving, once it is primed.
static inline void bell_playhead_start_moving(playhead *play) {
    bell_ramp_to(&play->current.level, 1, play->fade_in_frames);
    play->state = PLAYHEAD_MOVING;
}

/// Fills a block of planar channels: `count` frames from `first`, and silence around them. Returns false,
/// having written nothing, if there is no sound at all.
bool bell_playhead_read(mixer *mix, playhead *play, float *samples, uint32_t first, uint32_t count,
                        bool is_paused);

/// Whether it has nothing more to play.
static inline bool bell_playhead_is_over(const playhead *play) {
    return !play->fading_count && bell_clip_reader_is_over(&play->clip, &play->current);
}

#endif
