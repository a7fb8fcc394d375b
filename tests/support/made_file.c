// Puts an audio file together byte by byte.
#include "support/made_file.h"

#include "support/test.h"

file_content made_zeros(size_t byte_count) {
    return (file_content){calloc(byte_count + 1, 1), byte_count};
}

file_content made_bytes(const void *bytes, size_t byte_count) {
    const file_content made = made_zeros(byte_count);
    memcpy(made.bytes, bytes, byte_count);
    return made;
}

file_content made_number(uint64_t number, uint32_t byte_count, bool big_endian) {
    const file_content made = made_zeros(byte_count);
    for (uint32_t i = 0; i < byte_count; i++)
        made.bytes[big_endian ? byte_count - 1 - i : i] = (uint8_t)(number >> 8 * i);
    return made;
}

file_content made_from(const file_content *parts, size_t count) {
    size_t byte_count = 0;
    for (size_t i = 0; i < count; i++)
        byte_count += parts[i].byte_count;
    const file_content made = made_zeros(byte_count);
    for (size_t i = 0, at = 0; i < count; at += parts[i++].byte_count) {
        memcpy(made.bytes + at, parts[i].bytes, parts[i].byte_count);
        free(parts[i].bytes);
    }
    return made;
}

file_content made_tail(file_content whole, size_t offset) {
    memmove(whole.bytes, whole.bytes + offset, whole.byte_count - offset);
    return (file_content){whole.bytes, whole.byte_count - offset};
}

file_content made_head(file_content whole, size_t offset) {
    return (file_content){whole.bytes, offset};
}

file_content made_wav_chunk(const char *id, file_content body) {
    return JOIN(made_bytes(id, 4), LITTLE(body.byte_count, 4), body, made_zeros(body.byte_count % 2));
}

file_content made_aiff_chunk(const char *id, file_content body) {
    return JOIN(made_bytes(id, 4), BIG(body.byte_count, 4), body, made_zeros(body.byte_count % 2));
}

file_content made_wav_format(uint32_t tag, uint32_t channel_count, uint32_t sample_bytes, uint32_t bits) {
    const uint32_t frame_bytes = channel_count * sample_bytes;
    return JOIN(LITTLE(tag, 2), LITTLE(channel_count, 2), LITTLE(48000, 4), LITTLE(48000 * frame_bytes, 4),
                LITTLE(frame_bytes, 2), LITTLE(bits, 2));
}

file_content made_wav(file_content format, file_content samples, file_content more) {
    return made_wav_chunk(
        "RIFF", JOIN(TEXT("WAVE"), made_wav_chunk("fmt ", format), made_wav_chunk("data", samples), more));
}

file_content made_aiff(const char *compression, uint32_t channel_count, uint32_t count, file_content samples,
                       file_content more) {
    const file_content common = JOIN(BIG(channel_count, 2), BIG(count, 4), BIG(16, 2), BIG(0x400EBB80, 4),
                                     made_zeros(6), made_bytes(compression, 4), made_zeros(2));
    return made_aiff_chunk("FORM", JOIN(TEXT("AIFC"), made_aiff_chunk("COMM", common), more,
                                        made_aiff_chunk("SSND", JOIN(made_zeros(8), samples))));
}

static file_content seven_bit_size(size_t size) {
    return BIG((size & 0x7F) | (size >> 7 & 0x7F) << 8 | (size >> 14 & 0x7F) << 16, 4);
}

file_content made_id3(uint32_t version, uint32_t flags, file_content frames) {
    return JOIN(TEXT("ID3"), LITTLE(version, 2), LITTLE(flags, 1), seven_bit_size(frames.byte_count), frames);
}

file_content made_id3_frame(uint32_t version, const char *id, uint32_t flags, file_content body) {
    if (version == 2)
        return JOIN(made_bytes(id, 3), BIG(body.byte_count, 3), body);
    return JOIN(made_bytes(id, 4), version == 3 ? BIG(body.byte_count, 4) : seven_bit_size(body.byte_count),
                BIG(flags, 2), body);
}

decoded *decode_made(file_content content) {
    decoded *file = decode_content(content);
    assert_string_equal(file->error.message, "");
    return file;
}
