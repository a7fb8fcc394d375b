// The header of a streamed artifact: a WAV file of 16-bit PCM with its loops and markers before its samples.
#ifndef BELL_CLI_COOK_WAV_H
#define BELL_CLI_COOK_WAV_H

#include <bellcote/decoder.h>

/// Free `bytes`.
typedef struct pcm16_header {
    uint8_t *bytes;
    size_t byte_count;
} pcm16_header;

/// All that comes before the first sample. It is right only if the whole file is under 4 GiB.
pcm16_header pcm16_header_for(const bell_decoder_info *info);

#endif
