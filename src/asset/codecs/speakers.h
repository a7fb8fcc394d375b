// Which speaker each of a file's channels is for. A speaker is a bit of a WAV file's channel mask.
#ifndef BELL_ASSET_CODECS_SPEAKERS_H
#define BELL_ASSET_CODECS_SPEAKERS_H

#include "asset/codecs/chunks.h"
#include "asset/codecs/codec.h"

/// Gives the channels the speakers of a mask, lowest bit first. The mask may have too few bits or too many.
void bell_speakers_from_mask(file_decoder *decoder, uint32_t mask);

/// Gives the channels the speakers of a Core Audio channel layout, as in AIFF's CHAN chunk.
void bell_speakers_from_layout(file_decoder *decoder, const chunk *layout, bool is_from_ffmpeg);

/// Gives a speaker to each channel that has none of its own, and sets the mask and the order of delivery.
void bell_speakers_finish(file_decoder *decoder);

#endif
