// Builds the header of a streamed artifact.
#include "cook/wav.h"

#include "cook/text.h"

#include <string.h>

enum {
    TAG_PCM = 1,
    TAG_EXTENSIBLE = 0xFFFE,
    FIXED_BYTES = 256, // More than all that does not repeat.
    LOOP_BYTES = 24,
    MARKER_BYTES = 24 + 12 + sizeof(((bell_marker *)0)->label),
};

static void put_bytes(pcm16_header *header, const void *bytes, size_t byte_count) {
    memcpy(header->bytes + header->byte_count, bytes, byte_count);
    header->byte_count += byte_count;
}

static void set_number(uint8_t *bytes, uint64_t number) {
    for (size_t i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

static void put_numbers(pcm16_header *header, const uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++, header->byte_count += 4)
        set_number(header->bytes + header->byte_count, numbers[i]);
}

#define PUT_NUMBERS(header, ...)                                                                             \
    put_numbers(header, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / sizeof(uint32_t))

// Returns where the chunk's content starts.
static size_t begin_chunk(pcm16_header *header, const char *id) {
    put_bytes(header, id, 4);
    PUT_NUMBERS(header, 0);
    return header->byte_count;
}

static void end_chunk(pcm16_header *header, size_t start) {
    set_number(header->bytes + start - 4, header->byte_count - start);
    put_bytes(header, "", header->byte_count % 2);
}

// Fields of 16 bits are written in pairs.
static void put_format(pcm16_header *header, const bell_decoder_info *info) {
    const bool has_mask = info->channel_count > 2;
    const uint32_t frame_bytes = 2 * info->channel_count;
    const size_t start = begin_chunk(header, "fmt ");
    PUT_NUMBERS(header, (has_mask ? TAG_EXTENSIBLE : TAG_PCM) | info->channel_count << 16, info->sample_rate,
                info->sample_rate * frame_bytes, frame_bytes | 16 << 16);
    if (has_mask) {
        PUT_NUMBERS(header, 22 | 16 << 16, info->speaker_mask);
        put_bytes(header, "\1\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71", 16); // The GUID for PCM.
    }
    end_chunk(header, start);
}

// The chunk names a loop's last frame, not the one after it.
static void put_loops(pcm16_header *header, const bell_decoder_info *info) {
    const uint32_t frame_nanoseconds = 1000000000 / info->sample_rate, middle_c = 60;
    const size_t start = begin_chunk(header, "smpl");
    PUT_NUMBERS(header, 0, 0, frame_nanoseconds, middle_c, 0, 0, 0, info->loop_count, 0);
    for (uint32_t i = 0; i < info->loop_count; i++)
        PUT_NUMBERS(header, 0, info->loops[i].mode, info->loops[i].start_frame, info->loops[i].end_frame - 1,
                    0, 0);
    end_chunk(header, start);
}

static void put_markers(pcm16_header *header, const bell_decoder_info *info) {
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
    }
    end_chunk(header, list);
}

pcm16_header pcm16_header_for(const bell_decoder_info *info) {
    pcm16_header header = {.bytes = or_exit(malloc(FIXED_BYTES + (size_t)info->loop_count * LOOP_BYTES +
                                                   (size_t)info->marker_count * MARKER_BYTES))};
    const uint64_t data_bytes = (uint64_t)info->frame_count * info->channel_count * 2;
    const size_t riff = begin_chunk(&header, "RIFF");
    put_bytes(&header, "WAVE", 4);
    put_format(&header, info);
    if (info->loop_count)
        put_loops(&header, info);
    if (info->marker_count)
        put_markers(&header, info);
    const size_t data = begin_chunk(&header, "data");
    set_number(header.bytes + data - 4, data_bytes);
    set_number(header.bytes + riff - 4, data - riff + data_bytes);
    return header;
}
