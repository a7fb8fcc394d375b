// All that comes before a WAV file's first sample: its format, its speakers, its loops and its markers.
#ifndef BELL_CLI_IO_WAV_HEADER_H
#define BELL_CLI_IO_WAV_HEADER_H

#include <bellcote/decoder.h>

typedef enum wav_encoding {
    WAV_INT16 = 2, ///< Each is the size of a sample.
    WAV_INT24 = 3,
    WAV_FLOAT = 4,
} wav_encoding;

/// Free `bytes`, which is NULL for want of memory.
typedef struct wav_header {
    uint8_t *bytes;
    size_t byte_count;
} wav_header;

/// The header for `frame_count` frames, whatever `info` says of the length. Past 4 GiB it is RF64.
wav_header wav_header_for(const bell_decoder_info *info, uint64_t frame_count, wav_encoding encoding);

#endif
