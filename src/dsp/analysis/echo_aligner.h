// Lines up what the speakers played with what a microphone heard.
//
// An echo canceller models a short, fixed path. The real one has an unknown delay through both devices'
// buffers, and drifts because they have different clocks. This finds the delay, follows the drift, and gives
// the played sound as the canceller needs it.
#ifndef BELL_DSP_ANALYSIS_ECHO_ALIGNER_H
#define BELL_DSP_ANALYSIS_ECHO_ALIGNER_H

#include <bellcote/base.h>

/// The longest delay that is found.
#define BELL_MAX_ECHO_SECONDS 0.75

typedef struct echo_aligner echo_aligner;

/// For a `rate` from 8000 to 192000 Hz. NULL without memory.
echo_aligner *bell_echo_aligner_create(const bell_allocator *allocator, uint32_t rate);

/// NULL is allowed.
void bell_echo_aligner_free(echo_aligner *aligner, const bell_allocator *allocator);

/// Takes the next frames that went to the speakers.
void bell_echo_aligner_play(echo_aligner *aligner, const float *played, uint32_t frame_count);

/// Takes the next frames from the microphone, and writes the played sound that they hold an echo of, a little
/// ahead of that echo. Returns true if the alignment has jumped, so that what a canceller has learnt no
/// longer applies.
bool bell_echo_aligner_align(echo_aligner *aligner, const float *heard, float *reference,
                             uint32_t frame_count);

#endif
