// Tags in and around audio: Vorbis comments, ID3 and APE.
#include "asset/codecs/tags.h"

#include "asset/codecs/facts.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TAG_BYTES = 96,
    ID3_HEADER_BYTES = 10,
    ID3V1_BYTES = 128,
    APE_FOOTER_BYTES = 32,
};

typedef struct loop_tags {
    uint64_t start, end, length;
    bool has_start, is_unreadable;
} loop_tags;

// The value of "NAME=value" if the name is `name`, whatever its case, underscores and hyphens.
static const char *value_of(const char *tag, const char *name) {
    for (; *tag && *tag != '='; tag++) {
        const int letter = *tag >= 'a' && *tag <= 'z' ? *tag - 'a' + 'A' : *tag;
        if (letter == *name)
            name++;
        else if (letter != '_' && letter != '-')
            return NULL;
    }
    return *tag && !*name ? tag + 1 : NULL;
}

// A plain number counts frames. With a colon or a point it is a time, such as 1:02.5.
static bool parse_frame(const char *text, uint32_t rate, uint64_t *frame) {
    double minutes = 0, number = 0, divisor = 1;
    bool is_time = false, in_fraction = false, has_digit = false;
    for (; *text; text++) {
        if (*text >= '0' && *text <= '9') {
            number = number * 10 + (*text - '0');
            divisor *= in_fraction ? 10 : 1;
            has_digit = true;
        } else if (*text == ':' && !in_fraction) {
            minutes = minutes * 60 + number;
            number = 0;
            is_time = true;
        } else if (*text == '.' && !in_fraction) {
            is_time = in_fraction = true;
        } else if (!strchr(" \t\r\n", *text)) {
            return false;
        }
    }
    const double frames = is_time ? (minutes * 60 + number / divisor) * rate + 0.5 : number;
    *frame = frames < UINT32_MAX ? (uint64_t)frames : UINT32_MAX;
    return has_digit;
}

static void read_tag(file_decoder *decoder, loop_tags *loop, const char *tag) {
    const char *value;
    uint64_t *field = NULL;
    if ((value = value_of(tag, "LOOPSTART")))
        field = &loop->start;
    else if ((value = value_of(tag, "LOOPEND")))
        field = &loop->end;
    else if ((value = value_of(tag, "LOOPLENGTH")))
        field = &loop->length;
    else if ((value = value_of(tag, "WAVEFORMATEXTENSIBLECHANNELMASK")))
        decoder->facts.speaker_mask = (uint32_t)strtoul(value, NULL, 16);
    loop->has_start |= field == &loop->start;
    loop->is_unreadable |= field && !parse_frame(value, decoder->facts.rate, field);
}

static bell_result add_loop(file_decoder *decoder, const loop_tags *loop) {
    if (loop->is_unreadable)
        bell_facts_warn(decoder, FLAW_BAD_LOOP);
    if (loop->is_unreadable || !(loop->has_start || loop->length || loop->end))
        return BELL_OK;
    const uint64_t end = loop->length ? loop->start + loop->length : loop->end ? loop->end : UINT64_MAX;
    return bell_facts_add_loop(decoder, loop->start, end, BELL_LOOP_FORWARD);
}

static bool take_number(byte_run run, uint32_t *number) {
    uint8_t bytes[4] = {0};
    const bool is_whole = run.take(run.user, bytes, sizeof bytes) == sizeof bytes;
    *number = bell_little(bytes, sizeof bytes);
    return is_whole;
}

bell_result bell_comments_read(file_decoder *decoder, byte_run run) {
    loop_tags loop = {0};
    uint32_t length, count;
    if (!take_number(run, &length) || run.take(run.user, NULL, length) < length || !take_number(run, &count))
        return BELL_OK;
    for (; count > 0 && take_number(run, &length); count--) {
        char tag[MAX_TAG_BYTES + 1] = {0};
        if (run.take(run.user, length <= MAX_TAG_BYTES ? tag : NULL, length) == length)
            read_tag(decoder, &loop, tag);
    }
    return add_loop(decoder, &loop);
}

// ID3 keeps the top bit of each byte clear, so that a size never looks like the start of an MP3 frame.
static uint32_t seven_bit_number(const uint8_t *bytes) {
    return (bytes[0] & 0x7FU) << 21 | (bytes[1] & 0x7FU) << 14 | (bytes[2] & 0x7FU) << 7 | (bytes[3] & 0x7FU);
}

uint64_t bell_id3_skip(byte_reader *reader, uint64_t offset) {
    while (bell_peek_is(reader, offset, "ID3")) {
        const uint8_t *bytes = bell_peek(reader, offset, ID3_HEADER_BYTES);
        if (!bytes)
            return reader->end + 1;
        const bool has_footer = bytes[5] & 0x10;
        offset += ID3_HEADER_BYTES * (1U + has_footer) + seven_bit_number(bytes + 6);
        // An MP4 box starts with zeros of its own.
        while (!bell_peek_is(reader, offset + 4, "ftyp") && (bytes = bell_peek(reader, offset, 1)) && !*bytes)
            offset++;
    }
    return offset;
}

// Writes a user text frame as "NAME=value". The tags of interest are ASCII in every encoding.
static void user_text_to_tag(const uint8_t *bytes, uint32_t byte_count, char *tag) {
    const uint32_t width = bytes[0] == 1 || bytes[0] == 2 ? 2 : 1;
    bool in_value = false;
    for (uint32_t i = 1; i + width <= byte_count; i += width) {
        const int character = bytes[i] | bytes[i + width - 1];
        if (character == 0 && !in_value)
            *tag++ = '=';
        else if (character > 0 && character < 0x80)
            *tag++ = (char)character;
        in_value |= character == 0;
    }
}

bell_result bell_id3_read_loop(file_decoder *decoder) {
    byte_reader *reader = &decoder->reader;
    const uint8_t *bytes = bell_peek(reader, 0, ID3_HEADER_BYTES);
    if (!bytes || memcmp(bytes, "ID3", 3) != 0 || bytes[3] < 3)
        return BELL_OK;
    const uint8_t version = bytes[3];
    const uint64_t end = ID3_HEADER_BYTES + seven_bit_number(bytes + 6);
    loop_tags loop = {0};
    uint64_t offset = ID3_HEADER_BYTES;
    while (offset < end && (bytes = bell_peek(reader, offset, ID3_HEADER_BYTES)) && bytes[0]) {
        const uint32_t size = version == 3 ? bell_big(bytes + 4, 4) : seven_bit_number(bytes + 4);
        offset += ID3_HEADER_BYTES;
        if (memcmp(bytes, "TXXX", 4) == 0 && size > 0 && size <= MAX_TAG_BYTES &&
            (bytes = bell_peek(reader, offset, size))) {
            char tag[MAX_TAG_BYTES + 1] = {0};
            user_text_to_tag(bytes, size, tag);
            read_tag(decoder, &loop, tag);
        }
        offset += size;
    }
    return add_loop(decoder, &loop);
}

uint64_t bell_trailing_tags_start(byte_reader *reader, uint64_t start) {
    uint64_t end = reader->end;
    if (end - start >= ID3V1_BYTES && bell_peek_is(reader, end - ID3V1_BYTES, "TAG"))
        end -= ID3V1_BYTES;
    const uint8_t *footer =
        end - start >= APE_FOOTER_BYTES ? bell_peek(reader, end - APE_FOOTER_BYTES, APE_FOOTER_BYTES) : NULL;
    if (!footer || memcmp(footer, "APETAGEX", 8) != 0)
        return end;
    const bool has_header = footer[23] & 0x80;
    const uint64_t size = (uint64_t)bell_little(footer + 12, 4) + (has_header ? APE_FOOTER_BYTES : 0);
    return size <= end - start ? end - size : end;
}
