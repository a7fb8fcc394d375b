// The chunks of WAV and AIFF that hold loops, markers and tags. A FLAC file may carry copies of them.
#ifndef BELL_ASSET_CODECS_MARKS_H
#define BELL_ASSET_CODECS_MARKS_H

#include "asset/codecs/chunks.h"
#include "asset/codecs/codec.h"

/// The chunks that have been found. All zero is none.
typedef struct mark_chunks {
    chunk sampler, wave_sample, cues, labels; ///< WAV's.
    chunk markers, instrument;                ///< AIFF's.
} mark_chunks;

/// Keeps a chunk that has loops or markers, or reads one that has tags.
void bell_marks_note(file_decoder *decoder, mark_chunks *marks, const chunk *it);

/// Adds the loops and markers of the chunks that were kept.
bell_result bell_marks_read(file_decoder *decoder, const mark_chunks *marks);

#endif
