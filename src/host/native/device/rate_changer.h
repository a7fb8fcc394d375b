// Changes the rate of a running stream of interleaved frames, with the voices' sinc resampler.
#ifndef BELL_HOST_NATIVE_DEVICE_RATE_CHANGER_H
#define BELL_HOST_NATIVE_DEVICE_RATE_CHANGER_H

#include <bellcote/base.h>

enum {
    RATE_CHANGER_FRAMES = 1024 ///< The most that it takes at a time.
};

typedef struct rate_changer rate_changer;

/// NULL without memory. Free it with bell_free.
rate_changer *bell_rate_changer_create(const bell_allocator *allocator, uint32_t channel_count,
                                       uint32_t from_rate, uint32_t to_rate);

/// Gives up to `capacity` frames, and returns how many. 0 means that it needs more.
uint32_t bell_rate_changer_read(rate_changer *changer, float *samples, uint32_t capacity);

/// How many frames it needs in order to give `frame_count`, up to RATE_CHANGER_FRAMES.
uint32_t bell_rate_changer_need(const rate_changer *changer, uint32_t frame_count);

/// Takes more frames, once a read has returned 0.
void bell_rate_changer_write(rate_changer *changer, const float *samples, uint32_t frame_count);

#endif
