// Cleans a microphone's sound for speech: echo cancellation, noise suppression and gain control.
#ifndef BELL_HOST_NATIVE_MICROPHONE_VOICE_FILTER_H
#define BELL_HOST_NATIVE_MICROPHONE_VOICE_FILTER_H

#include <bellcote/base.h>

/// One thread at a time may use it, and never the audio thread.
typedef struct voice_filter voice_filter;

/// For a `rate` from 8000 to 192000 Hz. All three stages start on.
bell_result bell_voice_filter_open(const bell_allocator *allocator, uint32_t rate, voice_filter **opened,
                                   bell_error *error);

/// The length of the piece that it processes at a time: 10 ms.
uint32_t bell_voice_filter_frames(const voice_filter *filter);

/// With all three off, the sound passes untouched. Either of the last two delays it by one piece.
void bell_voice_filter_switch(voice_filter *filter, bool cancel_echo, bool suppress_noise, bool control_gain);

/// Takes what went to the speakers, in any lengths and without gaps. Give it all so far before processing
/// each piece.
void bell_voice_filter_played(voice_filter *filter, const float *mono, uint32_t frame_count);

/// Cleans one piece in place.
void bell_voice_filter_process(voice_filter *filter, float *mono);

/// NULL is allowed.
void bell_voice_filter_close(voice_filter *filter);

#endif
