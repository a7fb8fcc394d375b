// Loops the music through an OpenAL source, which leaves it to the game to read the file and queue buffers.
#ifndef BENCH_OPENAL_STREAM_H
#define BENCH_OPENAL_STREAM_H

#include "player.h"

enum {
    QUEUED_BUFFERS = 4
};

typedef struct openal_stream {
    FILE *file;
    uint32_t rate;
    unsigned source, buffers[QUEUED_BUFFERS];
} openal_stream;

/// Opens the music, fills the source's queue from `offset_frames` on, and plays it without HRTF.
openal_stream start_openal_stream(unsigned source, const player_setup *setup, uint32_t offset_frames);

/// Replaces the buffers that have been played.
void refill_openal_stream(const openal_stream *stream);

/// Comes after its source is deleted.
void close_openal_stream(const openal_stream *stream);

#endif
