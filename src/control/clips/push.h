// Pushed clips, whose samples the game writes into a ring buffer while they play.
#ifndef BELL_CONTROL_CLIPS_PUSH_H
#define BELL_CONTROL_CLIPS_PUSH_H

#include "control/clips/clip.h"
#include "wire/feed.h"

/// The game's side of a pushed clip.
typedef struct push_queue {
    wire_pushed *ring;
    uint32_t limit_frames;
    uint64_t written_frames;
} push_queue;

/// Lets a pushed clip's voice end when the queue runs out.
static inline void bell_push_mark_end(const clip_content *content) {
    content->queue->ring->is_final = true;
}

/// The record of a handle, which must be of a pushed clip. A NULL engine is refused.
bell_result bell_push_resolve(bell_engine *engine, bell_clip handle, clip_record **clip);

/// How many frames have been written and not yet played.
uint32_t bell_push_queued_frames(const push_queue *queue);

#endif
