// The encoders. Each writes a whole audio file to `out`, which is empty and can seek, with the sound's
// speakers, loops and markers. The same sound gives the same bytes.
#ifndef BELL_CLI_ENCODE_ENCODERS_H
#define BELL_CLI_ENCODE_ENCODERS_H

#include "encode/sound.h"

/// A WAV file with samples of 16 or 24 bits, or FLOAT_BITS.
bool encode_pcm(const source_sound *sound, uint32_t bits, FILE *out, bell_error *error);

/// A FLAC file with samples of 16 or 24 bits.
bool encode_flac(const source_sound *sound, uint32_t bits, FILE *out, bell_error *error);

/// An Ogg Opus file, which is always at 48 kHz.
bool encode_opus(const source_sound *sound, uint32_t kbps_per_channel, FILE *out, bell_error *error);

#endif
