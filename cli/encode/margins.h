// What a listener hears just before a sound's first frame and just after its last.
//
// A resampler and a lossy encoder both look past the ends. If they found silence there when the sound loops,
// they would shape its ends for a jump that never comes, and the loop would click.
#ifndef BELL_CLI_ENCODE_MARGINS_H
#define BELL_CLI_ENCODE_MARGINS_H

#include "encode/sound.h"

/// Each is a second of interleaved frames, or NULL for silence.
typedef struct sound_margins {
    float *before, *after;
} sound_margins;

/// Free them even if it fails.
bool margins_find(sound_margins *margins, const source_sound *sound, bell_error *error);

/// As sound_read, but the frames may reach up to a second past either end.
bool margins_read(const sound_margins *margins, const source_sound *sound, int64_t first_frame,
                  uint32_t frame_count, float *samples, bell_error *error);

void margins_free(sound_margins *margins);

#endif
