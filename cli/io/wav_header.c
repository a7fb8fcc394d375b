// Builds the header of a WAV file.
#include "io/wav_header.h"

#include <stdlib.h>
#include <string.h>

enum {
    TAG_PCM = 1,
    TAG_FLOAT = 3,
    TAG_EXTENSIBLE = 0xFFFE,
    FIXED_BYTES = 256, // More than all that does not repeat.
    LOOP_BYTES = 24,
    MARKER_BYTES = 24 + 28 + 12 + sizeof(((bell_marker *)0)->label),
};

static void put_bytes(wav_header *header, const void *bytes, size_t byte_count) {
    memcpy(header->bytes + header->byte_count, bytes, byte_count);
    header->byte_count += byte_count;
}

static void set_number(uint8_t *bytes, uint64_t number) {
    for (size_t i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

static void put_numbers(wav_header *header, const uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++, header->byte_count += 4)
        set_number(header->bytes + header->byte_count, numbers[i]);
}

#define PUT_NUMBERS(header, ...)                                                                             \
    put_numbers(header, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t))

// Returns where the chunk's content starts.
static size_t begin_chunk(wav_header *header, const char *id) {
    put_bytes(header, id, 4);
    PUT_NUMBERS(header, 0);
    return header->byte_count;
}

static void end_chunk(wav_header *header, size_t start) {
    set_number(header->bytes + start - 4, header->byte_count - start);
    put_bytes(header, "", header->byte_count % 2);
}

// Fields of 16 bits are written in pairs. The plain form stands for the centre, or for left and right.
static void put_format(wav_header *header, const bell_decoder_info *info, wav_encoding encoding) {
    const bool has_mask = info->channel_count > 2 ||
                          (info->speaker_mask && info->speaker_mask != (info->channel_count == 1 ? 4 : 3));
    const uint32_t tag = encoding == WAV_FLOAT ? TAG_FLOAT : TAG_PCM, bits = 8 * encoding;
    const uint32_t frame_bytes = encoding * info->channel_count;
    const size_t start = begin_chunk(header, "fmt ");
    PUT_NUMBERS(header, (has_mask ? TAG_EXTENSIBLE : tag) | info->channel_count << 16, info->sample_rate,
                info->sample_rate * frame_bytes, frame_bytes | bits << 16);
    if (has_mask) {
        PUT_NUMBERS(header, 22 | bits << 16, info->speaker_mask, tag);
        put_bytes(header, "\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71", 12); // The rest of the tag's GUID.
    } else if (tag != TAG_PCM) {
        put_bytes(header, "\0", 2);
    }
    end_chunk(header, start);
}

// The chunk names a loop's last frame, not the one after it.
static void put_loops(wav_header *header, const bell_decoder_info *info) {
    const uint32_t frame_nanoseconds = 1000000000 / info->sample_rate, middle_c = 60;
    const size_t start = begin_chunk(header, "smpl");
    PUT_NUMBERS(header, 0, 0, frame_nanoseconds, middle_c, 0, 0, 0, info->loop_count, 0);
    for (uint32_t i = 0; i < info->loop_count; i++)
        PUT_NUMBERS(header, 0, info->loops[i].mode, info->loops[i].start_frame, info->loops[i].end_frame - 1,
                    0, 0);
    end_chunk(header, start);
}

static void put_markers(wav_header *header, const bell_decoder_info *info) {
    const size_t cues = begin_chunk(header, "cue ");
    PUT_NUMBERS(header, info->marker_count);
    for (uint32_t i = 0; i < info->marker_count; i++) {
        const uint32_t frame = (uint32_t)info->markers[i].frame;
        PUT_NUMBERS(header, i + 1, frame);
        put_bytes(header, "data", 4);
        PUT_NUMBERS(header, 0, 0, frame);
    }
    end_chunk(header, cues);
    const size_t list = begin_chunk(header, "LIST");
    put_bytes(header, "adtl", 4);
    for (uint32_t i = 0; i < info->marker_count; i++) {
        const size_t label = begin_chunk(header, "labl");
        PUT_NUMBERS(header, i + 1);
        put_bytes(header, info->markers[i].label, strlen(info->markers[i].label) + 1);
        end_chunk(header, label);
        if (!info->marker_lengths[i])
            continue;
        const size_t region = begin_chunk(header, "ltxt");
        PUT_NUMBERS(header, i + 1, info->marker_lengths[i]);
        put_bytes(header, "rgn ", 4);
        PUT_NUMBERS(header, 0, 0); // No country, language, dialect or code page.
        end_chunk(header, region);
    }
    end_chunk(header, list);
}

// The length is known from the start, so the header is never revisited and the output may be a pipe.
wav_header wav_header_for(const bell_decoder_info *info, uint64_t frame_count, wav_encoding encoding) {
    const size_t room =
        FIXED_BYTES + (size_t)info->loop_count * LOOP_BYTES + (size_t)info->marker_count * MARKER_BYTES;
    wav_header header = {.bytes = malloc(room)};
    if (!header.bytes)
        return header;
    const uint64_t data_bytes = frame_count * info->channel_count * encoding;
    const bool is_large = data_bytes + room > UINT32_MAX;
    const size_t riff = begin_chunk(&header, is_large ? "RF64" : "RIFF");
    put_bytes(&header, "WAVE", 4);
    const size_t sizes = is_large ? begin_chunk(&header, "ds64") : 0;
    if (is_large) {
        PUT_NUMBERS(&header, 0, 0, (uint32_t)data_bytes, (uint32_t)(data_bytes >> 32), (uint32_t)frame_count,
                    (uint32_t)(frame_count >> 32), 0);
        end_chunk(&header, sizes);
    }
    put_format(&header, info, encoding);
    if (encoding == WAV_FLOAT) {
        put_bytes(&header, "fact", 4);
        PUT_NUMBERS(&header, 4, is_large ? UINT32_MAX : (uint32_t)frame_count);
    }
    if (info->loop_count)
        put_loops(&header, info);
    if (info->marker_count)
        put_markers(&header, info);
    const size_t data = begin_chunk(&header, "data");
    const uint64_t riff_bytes = data - riff + data_bytes + data_bytes % 2;
    set_number(header.bytes + data - 4, is_large ? UINT32_MAX : data_bytes);
    set_number(header.bytes + riff - 4, is_large ? UINT32_MAX : riff_bytes);
    if (is_large) {
        set_number(header.bytes + sizes, riff_bytes);
        set_number(header.bytes + sizes + 4, riff_bytes >> 32);
    }
    return header;
}
