// Puts an audio file together byte by byte, as some tool would write it.
#ifndef TEST_SUPPORT_MADE_FILE_H
#define TEST_SUPPORT_MADE_FILE_H

#include "support/decoded.h"

/// Each of these returns content to be freed, and takes over the content that it is given.
file_content made_bytes(const void *bytes, size_t byte_count);
file_content made_zeros(size_t byte_count);
file_content made_number(uint64_t number, uint32_t byte_count, bool big_endian);
file_content made_from(const file_content *parts, size_t count);

/// A string literal, with any zeros inside it but without its last.
#define TEXT(literal) made_bytes(literal, sizeof(literal) - 1)
#define LITTLE(number, byte_count) made_number(number, byte_count, false)
#define BIG(number, byte_count) made_number(number, byte_count, true)
#define JOIN(...)                                                                                            \
    made_from((file_content[]){__VA_ARGS__}, sizeof(file_content[]){__VA_ARGS__} / sizeof(file_content))

/// What lies from `offset` on, or up to it.
file_content made_tail(file_content whole, size_t offset);
file_content made_head(file_content whole, size_t offset);

file_content made_wav_chunk(const char *id, file_content body);
file_content made_aiff_chunk(const char *id, file_content body);

/// The first 16 bytes of a WAV file's fmt chunk, at 48 kHz.
file_content made_wav_format(uint32_t tag, uint32_t channel_count, uint32_t sample_bytes, uint32_t bits);

/// `more` is the chunks after the samples.
file_content made_wav(file_content format, file_content samples, file_content more);

/// An AIFF-C file of 16 bits at 48 kHz. `count` is what its header says. `more` is the chunks after COMM.
file_content made_aiff(const char *compression, uint32_t channel_count, uint32_t count, file_content samples,
                       file_content more);

/// An ID3v2 tag, and one of its frames.
file_content made_id3(uint32_t version, uint32_t flags, file_content frames);
file_content made_id3_frame(uint32_t version, const char *id, uint32_t flags, file_content body);

/// Decodes the content, and fails the test unless that works.
decoded *decode_made(file_content content);

#endif
