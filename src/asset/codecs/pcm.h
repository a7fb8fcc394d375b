// The sample encodings of WAV and AIFF: blocks of one size.
#ifndef BELL_ASSET_CODECS_PCM_H
#define BELL_ASSET_CODECS_PCM_H

#include "asset/codecs/codec.h"

typedef enum pcm_encoding {
    PCM_SIGNED,
    PCM_UNSIGNED,
    PCM_LOW_24, ///< Signed, in the low three bytes of four.
    PCM_FLOAT,
    PCM_A_LAW,
    PCM_MU_LAW,
    PCM_IMA_ADPCM,
    PCM_MS_ADPCM,
    PCM_APPLE_ADPCM,
} pcm_encoding;

/// The most predictors that a block of Microsoft ADPCM can choose from.
#define BELL_MAX_PREDICTORS 256

typedef struct pcm_layout {
    pcm_encoding encoding;
    bool big_endian;
    bool is_unsized; ///< The header gave no size, so the samples are taken to run to the end of the file.
    uint32_t channel_count;
    uint32_t block_bytes; ///< One frame, or one block of ADPCM.
    uint32_t float_bits;  ///< Full scale for floats is 2 to this power.
    uint64_t offset, byte_count;
    int16_t predictors[BELL_MAX_PREDICTORS][2]; ///< For Microsoft ADPCM.
} pcm_layout;

/// What one channel of IMA ADPCM carries from a sample to the next.
typedef struct ima_state {
    int16_t sample, step_index;
} ima_state;

static inline bool bell_pcm_is_adpcm(const pcm_layout *layout) {
    return layout->encoding >= PCM_IMA_ADPCM;
}

/// Chooses the encoding of words of 4 bytes by what they hold. The header calls them PCM of 24 or 32 `bits`.
void bell_pcm_identify_words(file_decoder *decoder, pcm_layout *layout, uint32_t bits);

/// Attaches a codec for the samples, of which the file may hold only some. The caller sets the length.
bell_result bell_pcm_open(file_decoder *decoder, const pcm_layout *layout);

/// How many frames the first `byte_count` bytes hold, in a layout that has been opened.
uint64_t bell_pcm_frame_count(const pcm_layout *layout, uint64_t byte_count);

/// How many frames a block of ADPCM holds if it is `byte_count` long.
uint32_t bell_adpcm_frame_count(const pcm_layout *layout, uint32_t byte_count);

/// Decodes one channel of a block of ADPCM that holds at least one frame. Apple's kind goes on from
/// `state`, as the block before left it.
void bell_adpcm_decode(const pcm_layout *layout, const uint8_t *block, uint32_t channel, uint32_t frame_count,
                       ima_state *state, float *samples);

#endif
