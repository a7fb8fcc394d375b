// Finds the frames of MPEG audio, and reads the header that encoders put in the first.
#include "asset/codecs/mpeg_frames.h"

#include "asset/codecs/id3.h"
#include "base/maths.h"

#include <string.h>

enum {
    HEADER_BYTES = 4,
    MIN_FREE_BYTES = 48,
    MAX_FREE_BYTES = BELL_MAX_MPEG_FRAME_BYTES - 4,
    MAX_RESERVOIR_BYTES = 511,
    RUN_FRAMES = 6, // Other data often looks like one header, but not like this many in step.
    MAX_LEADING_JUNK_BYTES = 131072,
    LAME_TAG_BYTES = 36,
};

static uint32_t bits_per_second(const mpeg_frame *frame, uint32_t index) {
    static const uint16_t kilobits[5][15] = {
        {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448}, // MPEG-1, layer 1
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},    // layer 2
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},     // layer 3
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},    // Later versions, layer 1
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},         // layers 2 and 3
    };
    return 1000U * kilobits[frame->is_mpeg1 ? frame->layer - 1 : frame->layer == 1 ? 3 : 4][index];
}

static bool read_header(byte_reader *reader, uint64_t offset, uint32_t free_bytes, mpeg_frame *frame) {
    static const uint32_t rates[] = {44100, 48000, 32000};
    const uint8_t *bytes = bell_peek(reader, offset, HEADER_BYTES);
    if (!bytes || bytes[0] != 0xFF || bytes[1] < 0xE0)
        return false;
    const uint32_t version = bytes[1] >> 3 & 3, layer = 4 - (bytes[1] >> 1 & 3U);
    const uint32_t speed = bytes[2] >> 4, rate = bytes[2] >> 2 & 3, padding = bytes[2] >> 1 & 1;
    if (version == 1 || layer == 4 || speed == 15 || rate == 3 || (speed == 0) != (free_bytes > 0))
        return false;
    *frame =
        (mpeg_frame){.offset = offset, .free_bytes = free_bytes, .layer = layer, .is_mpeg1 = version == 3};
    frame->rate = rates[rate] / (version == 3 ? 1 : version == 2 ? 2 : 4);
    frame->channel_count = bytes[3] >> 6 == 3 ? 1 : 2;
    frame->sample_count = layer == 1 ? 384 : layer == 3 && !frame->is_mpeg1 ? 576 : 1152;
    const uint32_t slot_bytes = layer == 1 ? 4 : 1;
    const uint32_t slots = frame->sample_count / 8 / slot_bytes * bits_per_second(frame, speed) / frame->rate;
    frame->byte_count = free_bytes + (slots + padding) * slot_bytes;
    return true;
}

static bool are_alike(const mpeg_frame *a, const mpeg_frame *b) {
    return a->layer == b->layer && a->rate == b->rate;
}

// Whether a run of frames starts at `offset`. It may be short if it stops at `end`, or up to `slack` past it.
static bool starts_run(byte_reader *reader, uint64_t offset, uint64_t end, uint64_t slack,
                       uint32_t free_bytes, mpeg_frame *frame) {
    if (!read_header(reader, offset, free_bytes, frame) || offset + frame->byte_count > end)
        return false;
    mpeg_frame next = *frame;
    for (int count = 1; count < RUN_FRAMES; count++) {
        offset += next.byte_count;
        if (offset + HEADER_BYTES > end)
            return offset <= end + slack && (count > 1 || offset == end);
        if (!read_header(reader, offset, free_bytes, &next) || !are_alike(frame, &next))
            return false;
    }
    return true;
}

static bool find_run(byte_reader *reader, uint64_t offset, uint64_t last_start, uint64_t end,
                     uint32_t free_bytes, mpeg_frame *frame) {
    for (; (offset = bell_find_byte(reader, offset, last_start, 0xFF)) < last_start; offset++)
        if (starts_run(reader, offset, end, 0, free_bytes, frame))
            return true;
    return false;
}

bool bell_mpeg_first_frame(byte_reader *reader, uint64_t offset, uint64_t end, mpeg_frame *frame) {
    if (starts_run(reader, offset, end, MAX_FREE_BYTES, 0, frame))
        return true;
    // A free-format header gives no size, so each is tried.
    if (read_header(reader, offset, MIN_FREE_BYTES, frame) && frame->layer == 3)
        for (uint32_t size = MIN_FREE_BYTES; size <= MAX_FREE_BYTES; size++)
            if (starts_run(reader, offset, end, 0, size, frame))
                return true;
    return find_run(reader, offset, bell_min64(offset + MAX_LEADING_JUNK_BYTES, end), end, 0, frame);
}

bool bell_mpeg_next_frame(byte_reader *reader, uint64_t offset, uint64_t end, const mpeg_frame *first,
                          mpeg_frame *frame) {
    if (read_header(reader, offset, first->free_bytes, frame) && are_alike(first, frame))
        return offset + frame->byte_count <= end;
    return find_run(reader, bell_id3_read(reader, offset, NULL), end, end, first->free_bytes, frame);
}

static uint32_t side_info_bytes(const mpeg_frame *frame) {
    const bool is_mono = frame->channel_count == 1;
    return frame->is_mpeg1 ? (is_mono ? 17 : 32) : (is_mono ? 9 : 17);
}

uint32_t bell_mpeg_fit_reservoir(const mpeg_frame *frame, uint8_t *bytes, uint32_t reservoir_bytes) {
    if (frame->layer != 3)
        return 0;
    // The side info follows the header and any checksum, and starts with how far back the frame reaches.
    const uint32_t side_at = HEADER_BYTES + (bytes[1] & 1 ? 0 : 2), shift = frame->is_mpeg1 ? 7 : 8;
    uint8_t *side = bytes + side_at;
    if (bell_big(side, 2) >> shift > reservoir_bytes) {
        memset(side, 0, side_info_bytes(frame));
        side[0] = (uint8_t)(reservoir_bytes << shift >> 8);
        side[1] = (uint8_t)(reservoir_bytes << shift);
    }
    const uint32_t own_bytes = frame->byte_count - side_at - side_info_bytes(frame);
    return bell_min32(reservoir_bytes + own_bytes, MAX_RESERVOIR_BYTES);
}

// CRC-16 of the first `byte_count` bytes, taking the checksum's own two as zero.
static uint32_t checksum(const uint8_t *bytes, uint32_t byte_count, uint32_t checksum_at) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < byte_count; i++) {
        sum ^= i == checksum_at || i == checksum_at + 1 ? 0 : bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xA001 : 0);
    }
    return sum;
}

static void read_lame_tag(const uint8_t *bytes, uint32_t byte_count, uint32_t at, mpeg_summary *summary) {
    if (at + LAME_TAG_BYTES > byte_count || bytes[at] == 0)
        return;
    // LAME sums the bytes before the checksum; FFmpeg always sums 190.
    const uint32_t checksum_at = at + LAME_TAG_BYTES - 2, stored = bell_big(bytes + checksum_at, 2);
    summary->is_intact = stored == checksum(bytes, checksum_at, checksum_at) ||
                         stored == checksum(bytes, bell_min32(190, byte_count), checksum_at);
    summary->is_gapless =
        summary->is_intact || memcmp(bytes + at, "LAME", 4) == 0 || memcmp(bytes + at, "Lav", 3) == 0;
    if (summary->is_gapless) {
        summary->delay = bell_big(bytes + at + 21, 3) >> 12;
        summary->padding = bell_big(bytes + at + 21, 3) & 0xFFF;
    }
}

bool bell_mpeg_read_summary(byte_reader *reader, const mpeg_frame *frame, mpeg_summary *summary) {
    *summary = (mpeg_summary){0};
    const uint8_t *bytes = bell_peek(reader, frame->offset, frame->byte_count);
    uint32_t at = HEADER_BYTES + side_info_bytes(frame);
    if (!bytes || frame->layer != 3 || frame->byte_count < 56)
        return false;
    if (memcmp(bytes + at, "Xing", 4) != 0 && memcmp(bytes + at, "Info", 4) != 0)
        return memcmp(bytes + 36, "VBRI", 4) == 0;
    // Flags say which fields follow: frames, bytes, a table too rough to seek by, and quality.
    const uint32_t flags = bell_big(bytes + at + 4, 4);
    at += 8;
    summary->frame_count = flags & 1 ? bell_big(bytes + at, 4) : 0;
    at += flags & 1 ? 4 : 0;
    summary->byte_count = flags & 2 ? bell_big(bytes + at, 4) : 0;
    at += (flags & 2 ? 4 : 0) + (flags & 4 ? 100 : 0) + (flags & 8 ? 4 : 0);
    read_lame_tag(bytes, frame->byte_count, at, summary);
    return true;
}
