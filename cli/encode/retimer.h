// Changes a sound's sample rate so that its loops still join.
//
// At another rate, a loop is seldom a whole number of frames long, and rounding its points would leave a step
// at the joint. So the sound's ends and each loop's points are pinned to the nearest new frame, and the sound
// between two pins is stretched to fit, by a frame at most. The filter is far longer than a voice could
// afford.
#ifndef BELL_CLI_ENCODE_RETIMER_H
#define BELL_CLI_ENCODE_RETIMER_H

#include "encode/margins.h"

#define RETIMER_MAX_FRAMES 1024

typedef struct retimer retimer;

/// Where a frame of the sound lands at `rate`.
uint64_t retimed_frame(const bell_decoder_info *info, uint64_t frame, uint32_t rate);

/// Neither of these comes out empty.
uint64_t retimed_length(const bell_decoder_info *info, uint32_t rate);
bell_loop retimed_loop(const bell_decoder_info *info, bell_loop loop, uint32_t rate);

/// The sound and its margins must outlast it.
retimer *retimer_create(const source_sound *sound, const sound_margins *margins, uint32_t rate);

/// Gives up to RETIMER_MAX_FRAMES interleaved frames at the new rate, from within half a second of the sound.
/// Each read follows on from the last.
bool retimer_read(retimer *self, int64_t first_frame, uint32_t frame_count, float *samples,
                  bell_error *error);

void retimer_free(retimer *self);

#endif
