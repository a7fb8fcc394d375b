// Samples in memory: a whole clip, or one window of a stream.
//
// Floats lie one channel after another. 16-bit samples do too, after a byte for each window of the clip,
// which gives that window's scale. So a lossy file keeps both its peaks over full scale and the detail of its
// quiet parts, and a stream, which sees one window at a time, has the same samples as the clip in memory.
//
// A scale is a power of two. It can therefore be applied before a filter or after it, or as part of a gain,
// with the same bits.
#ifndef BELL_WIRE_SAMPLES_H
#define BELL_WIRE_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    WIRE_WINDOW_FRAMES = 8192
};

typedef enum sample_format {
    SAMPLES_FLOAT,
    SAMPLES_INT16,
} sample_format;

/// It does not own its memory.
typedef struct sample_view {
    void *memory;
    uint32_t frame_count, channel_count;
    sample_format format;
} sample_view;

/// Of one sample.
static inline size_t bell_format_bytes(sample_format format) {
    return format == SAMPLES_INT16 ? sizeof(int16_t) : sizeof(float);
}

/// What comes before the first sample: the scales, padded to a cache line.
static inline size_t bell_samples_header_bytes(sample_view view) {
    const uint32_t line_frames = 64 * WIRE_WINDOW_FRAMES;
    return view.format == SAMPLES_INT16 && view.frame_count ? ((view.frame_count - 1) / line_frames + 1) * 64
                                                            : 0;
}

/// How much memory it needs.
static inline uint64_t bell_samples_bytes(sample_view view) {
    return bell_samples_header_bytes(view) +
           (uint64_t)view.frame_count * view.channel_count * bell_format_bytes(view.format);
}

/// Where a sample is.
static inline void *bell_samples_at(sample_view view, uint32_t channel, uint32_t frame) {
    return (char *)view.memory + bell_samples_header_bytes(view) +
           ((size_t)channel * view.frame_count + frame) * bell_format_bytes(view.format);
}

/// A window's byte is the exponent of its scale, as a float stores it.
static inline float bell_scale_of(uint8_t exponent) {
    const uint32_t bits = (uint32_t)exponent << 23;
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

/// What the stored numbers of a frame are to be multiplied by.
static inline float bell_samples_scale(sample_view view, uint32_t frame) {
    return view.format == SAMPLES_INT16
               ? bell_scale_of(((const uint8_t *)view.memory)[frame / WIRE_WINDOW_FRAMES])
               : 1;
}

/// For 16-bit samples: a frame after `frame` up to which the scale stays the same. It looks a few windows
/// ahead at most.
static inline uint64_t bell_samples_scale_end(sample_view view, uint32_t frame) {
    const uint8_t *exponents = view.memory;
    const uint32_t first = frame / WIRE_WINDOW_FRAMES;
    uint64_t end = first + 1;
    // The header's padding keeps this within it.
    while (end % 16 && exponents[end] == exponents[first])
        end++;
    return end * WIRE_WINDOW_FRAMES;
}

/// Converts `count` frames of a channel to floats, which it writes `stride` apart.
void bell_samples_read(sample_view view, uint32_t channel, uint32_t first_frame, uint32_t count, float *to,
                       size_t stride);

/// Stores the window that starts at `first_frame`. Channel c of its `count` frames is at `from + c *
/// spacing`, and every sample is finite. Returns whether they were kept exactly, which those of a 16-bit
/// source are. The error of any other is 90.3 dB or more under the window's peak.
bool bell_samples_write_window(sample_view view, uint32_t first_frame, uint32_t count, const float *from,
                               size_t spacing);

#endif
