// Walks the headers of MOD, S3M, XM and IT files. Where trackers disagree, it asks for the fewest bytes.
#include "asset/codecs/module_survey.h"

#include "base/maths.h"

#include <string.h>

enum {
    MAX_ROWS = 1024,
    USUAL_ROWS = 64,
    MOD_TAG_OFFSET = 1080,
    S3M_TAG_OFFSET = 44,
    ADPCM_TABLE_BYTES = 16,
    XM_SAMPLE_BYTES = 40,
    IT_BLOCK_BYTES = 0x8000, // Of samples, before they are compressed.
    IT_RANDOM_WAVEFORM = 3,
    IT_COMMAND_S = 19,
};

typedef struct surveyor {
    uint8_t *bytes;
    uint64_t end;
    uint64_t samples_end; // Where the last one ends.
    module_survey found;
} surveyor;

static bool is_digit(uint8_t byte) {
    return byte >= '0' && byte <= '9';
}

// 0 if it is not the tag of a MOD. FLT8 keeps its eight channels in pairs of patterns.
static uint32_t mod_channel_count(const uint8_t *tag) {
    if (!memcmp(tag, "M.K.", 4) || !memcmp(tag, "M!K!", 4) || (!memcmp(tag, "FLT", 3) && is_digit(tag[3])))
        return 4;
    if (is_digit(tag[0]) && !memcmp(tag + 1, "CHN", 3))
        return tag[0] - '0';
    return is_digit(tag[0]) && is_digit(tag[1]) && !memcmp(tag + 2, "CH", 2)
               ? (tag[0] - '0') * 10U + tag[1] - '0'
               : 0;
}

module_kind bell_module_kind(byte_reader *reader) {
    if (bell_peek_is(reader, 0, "IMPM"))
        return MODULE_IT;
    if (bell_peek_is(reader, 0, "Extended Module"))
        return MODULE_XM;
    if (bell_peek_is(reader, S3M_TAG_OFFSET, "SCRM"))
        return MODULE_S3M;
    const uint8_t *tag = bell_peek(reader, MOD_TAG_OFFSET, 4);
    return tag && mod_channel_count(tag) ? MODULE_MOD : MODULE_OTHER;
}

static bool goes_on(const surveyor *self) {
    return !self->found.missing && self->found.unpacked_bytes <= BELL_MAX_UNPACKED_MODULE_BYTES;
}

static bool holds(const surveyor *self, uint64_t offset, uint64_t byte_count) {
    return offset + byte_count <= self->end;
}

// The bytes of a part that the module cannot do without, or NULL.
static uint8_t *require(surveyor *self, uint64_t offset, uint64_t byte_count, const char *part) {
    if (holds(self, offset, byte_count))
        return self->bytes + offset;
    self->found.missing = part;
    return NULL;
}

// A sample of a single word is a tracker's way to write an empty one.
static void require_sample(surveyor *self, uint64_t offset, uint64_t byte_count) {
    if (byte_count <= 2)
        return;
    self->samples_end = bell_max64(self->samples_end, offset + byte_count);
    if (require(self, offset, byte_count - byte_count / 8, "a sample") && !holds(self, offset, byte_count))
        self->found.lacks_tail = true;
}

static uint64_t adpcm_bytes(uint64_t frame_count) {
    return ADPCM_TABLE_BYTES + (frame_count + 1) / 2;
}

// OpenMPT puts more settings after the samples of an XM or IT: each a code, a size and a value for every
// instrument. Four of them are amounts of random variation.
static void steady_extensions(surveyor *self, uint64_t offset, uint32_t instrument_count) {
    if (!holds(self, offset, 4) || memcmp(self->bytes + offset, "XTPM", 4) != 0)
        return;
    for (offset += 4; holds(self, offset, 6) && memcmp(self->bytes + offset, "STPM", 4) != 0;) {
        uint8_t *code = self->bytes + offset;
        const uint64_t byte_count = (uint64_t)bell_little(code + 4, 2) * instrument_count;
        if (holds(self, offset, 6 + byte_count) && !memcmp(code, "..S", 3) && code[3] &&
            strchr("VPCR", code[3]))
            memset(code + 6, 0, (size_t)byte_count);
        offset += 6 + byte_count;
    }
}

static bool has_adpcm(const surveyor *self, uint64_t offset) {
    for (; holds(self, offset, 5); offset++)
        if (!memcmp(self->bytes + offset, "ADPCM", 5))
            return true;
    return false;
}

static void survey_mod(surveyor *self) {
    const uint8_t *samples = self->bytes + 20, *order_count = self->bytes + 950, *orders = self->bytes + 952;
    uint64_t pattern_count = 0;
    for (uint32_t i = 0; i < bell_min32(*order_count, 128); i++)
        pattern_count = bell_max64(pattern_count, orders[i] < 128 ? orders[i] + 1U : 0);
    const uint32_t row_bytes = 4 * mod_channel_count(self->bytes + MOD_TAG_OFFSET);
    uint64_t offset = MOD_TAG_OFFSET + 4 + pattern_count * USUAL_ROWS * row_bytes;
    require(self, 0, offset, "a pattern");
    const bool may_be_packed = has_adpcm(self, offset);
    for (uint32_t i = 0; i < 31 && goes_on(self); i++) {
        const uint32_t byte_count = bell_big(samples + 30 * i + 22, 2) * (may_be_packed ? 1 : 2);
        require_sample(self, offset, byte_count);
        offset += byte_count > 2 ? byte_count : 0;
    }
}

static void survey_s3m(surveyor *self) {
    const uint8_t *header = require(self, 0, 96, "its header");
    if (!header)
        return;
    const uint32_t sample_count = bell_little(header + 34, 2), pattern_count = bell_little(header + 36, 2);
    const uint8_t *pointers =
        require(self, 96 + bell_little(header + 32, 2), 2 * (sample_count + pattern_count), "its header");
    for (uint32_t i = 0; i < pattern_count && goes_on(self); i++)
        require(self, 16 * bell_little(pointers + 2 * (sample_count + i), 2), 2, "a pattern");
    for (uint32_t i = 0; i < sample_count && goes_on(self); i++) {
        const uint8_t *sample = require(self, 16 * bell_little(pointers + 2 * i, 2), 80, "an instrument");
        if (!sample || sample[0] != 1)
            continue;
        const uint64_t offset = 16 * (uint64_t)(sample[13] << 16 | bell_little(sample + 14, 2));
        const uint64_t frame_count = bell_little(sample + 16, 4);
        const uint64_t byte_count = frame_count * (sample[31] & 2 ? 2 : 1) * (sample[31] & 4 ? 2 : 1);
        self->found.unpacked_bytes += byte_count;
        require_sample(self, offset, sample[30] == 4 ? adpcm_bytes(frame_count) : byte_count);
    }
}

// Returns where the instrument ends.
static uint64_t survey_xm_instrument(surveyor *self, uint64_t offset) {
    const uint8_t *header = require(self, offset, 4, "an instrument");
    const uint32_t stated_bytes = header ? bell_little(header, 4) : 0;
    const uint32_t header_bytes = stated_bytes ? stated_bytes : 263;
    const uint32_t count =
        header_bytes >= 29 && require(self, offset, 29, "an instrument") ? bell_little(header + 27, 2) : 0;
    offset += header_bytes;
    const uint8_t *sample = count ? require(self, offset, XM_SAMPLE_BYTES * count, "an instrument") : NULL;
    offset += XM_SAMPLE_BYTES * count;
    for (uint32_t i = 0; i < count && goes_on(self); i++, sample += XM_SAMPLE_BYTES) {
        const uint64_t length = bell_little(sample, 4);
        const bool is_adpcm = sample[17] == 0xAD && !(sample[14] & 0x30);
        const uint64_t byte_count = is_adpcm ? adpcm_bytes(length) : length;
        self->found.unpacked_bytes += length;
        require_sample(self, offset, byte_count);
        offset += byte_count;
    }
    return offset;
}

static void survey_xm(surveyor *self) {
    const uint8_t *header = require(self, 0, 80, "its header");
    if (!header)
        return;
    const uint64_t row_bytes = BELL_MODULE_CELL_BYTES * bell_little(header + 68, 2);
    const uint32_t pattern_count = bell_little(header + 70, 2),
                   instrument_count = bell_little(header + 72, 2);
    // Versions before FastTracker's release have their parts in another order.
    if (bell_little(header + 58, 2) < 0x104) {
        self->found.unpacked_bytes = row_bytes * MAX_ROWS * pattern_count;
        return;
    }
    uint64_t offset = 60 + (uint64_t)bell_little(header + 60, 4);
    require(self, 0, offset, "its header");
    for (uint32_t i = 0; i < pattern_count && goes_on(self); i++) {
        const uint8_t *pattern = require(self, offset, 9, "a pattern");
        if (!pattern)
            return;
        self->found.unpacked_bytes += row_bytes * bell_min32(bell_little(pattern + 5, 2), MAX_ROWS);
        offset += (uint64_t)bell_little(pattern, 4) + bell_little(pattern + 7, 2);
        require(self, 0, offset, "a pattern");
    }
    for (uint32_t i = 0; i < instrument_count && goes_on(self); i++) {
        // Some writers count empty instruments after the last that they store.
        if (i > 0 && offset >= self->end)
            self->found.lacks_tail = true;
        else
            offset = survey_xm_instrument(self, offset);
    }
    steady_extensions(self, offset, instrument_count);
}

static void survey_it_sample(surveyor *self, uint8_t *sample, bool may_be_stereo) {
    const uint32_t flags = sample[18], conversion = sample[46];
    const uint32_t channel_count = flags & 4 && may_be_stereo ? 2 : 1;
    const uint64_t frame_count = bell_little(sample + 48, 4), start = bell_little(sample + 72, 4);
    const uint64_t channel_bytes = frame_count * (flags & 2 ? 2 : 1);
    if ((sample[79] & 7) == IT_RANDOM_WAVEFORM)
        sample[79] = 0;
    // The library takes a sample to be no longer than the file could hold at a bit for each frame.
    self->found.unpacked_bytes += bell_min64(channel_bytes * channel_count, 16 * self->end);
    const bool is_adpcm = conversion == 0xFF, is_elsewhere = !is_adpcm && conversion & 0xC0;
    if (!(flags & 1) || is_elsewhere)
        return;
    if (!(flags & 8)) {
        require_sample(self, start, is_adpcm ? adpcm_bytes(frame_count) : channel_bytes * channel_count);
        return;
    }
    uint64_t end = start, block_count = (channel_bytes + IT_BLOCK_BYTES - 1) / IT_BLOCK_BYTES * channel_count;
    for (const uint8_t *size; block_count && (size = require(self, end, 2, "a sample")); block_count--)
        end += 2 + bell_little(size, 2);
    require_sample(self, start, end - start);
}

// Makes S33, S43 and S53 choose a sine. Returns how many channels the pattern uses.
static uint32_t steady_it_pattern(uint8_t *at, const uint8_t *end) {
    uint8_t masks[128] = {0};
    uint32_t channel_count = 0;
    while (at < end) {
        const uint32_t lead = *at++, channel = bell_max32(lead & 127, 1);
        if (lead == 0)
            continue;
        channel_count = bell_max32(channel_count, channel);
        if (lead & 128 && at < end)
            masks[channel] = *at++;
        const int command = __builtin_popcount(masks[channel] & 7U),
                  byte_count = command + (masks[channel] & 8 ? 2 : 0);
        if (byte_count > end - at)
            break;
        if (masks[channel] & 8 && at[command] == IT_COMMAND_S &&
            (at[command + 1] == 0x33 || at[command + 1] == 0x43 || at[command + 1] == 0x53))
            at[command + 1] -= IT_RANDOM_WAVEFORM;
        at += byte_count;
    }
    return channel_count;
}

static void survey_it_patterns(surveyor *self, const uint8_t *pointers, uint32_t count) {
    uint64_t row_count = 0, channel_count = 1;
    for (uint32_t i = 0; i < count && goes_on(self); i++) {
        const uint64_t offset = bell_little(pointers + 4 * i, 4);
        uint8_t *header = offset ? require(self, offset, 8, "a pattern") : NULL;
        row_count += header ? bell_min32(bell_little(header + 2, 2), MAX_ROWS) : USUAL_ROWS;
        const uint32_t byte_count = header ? bell_little(header, 2) : 0;
        // Many patterns can point at the same bytes, so reading those counts too.
        self->found.unpacked_bytes += BELL_MODULE_CELL_BYTES * byte_count;
        if (header && require(self, offset + 8, byte_count, "a pattern"))
            channel_count = bell_max64(channel_count, steady_it_pattern(header + 8, header + 8 + byte_count));
    }
    self->found.unpacked_bytes += BELL_MODULE_CELL_BYTES * row_count * channel_count;
}

static void survey_it(surveyor *self) {
    const uint8_t *header = require(self, 0, 192, "its header");
    if (!header)
        return;
    const uint32_t instrument_count = bell_little(header + 34, 2), sample_count = bell_little(header + 36, 2);
    const uint32_t pattern_count = bell_little(header + 38, 2);
    const bool may_be_stereo = bell_little(header + 40, 2) >= 0x214,
               has_swing = bell_little(header + 42, 2) >= 0x200;
    const uint8_t *pointer = require(self, 192 + bell_little(header + 32, 2),
                                     4 * (instrument_count + sample_count + pattern_count), "its header");
    for (uint32_t i = 0; i < instrument_count + sample_count && goes_on(self); i++, pointer += 4) {
        const uint32_t offset = bell_little(pointer, 4);
        uint8_t *part = offset ? require(self, offset, 80, "an instrument") : NULL;
        if (part && i >= instrument_count)
            survey_it_sample(self, part, may_be_stereo);
        else if (part && has_swing)
            part[26] = part[27] = 0;
    }
    survey_it_patterns(self, pointer, pattern_count);
    steady_extensions(self, self->samples_end, instrument_count);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the surveyor writes through it
module_survey bell_module_survey(module_kind kind, uint8_t *bytes, size_t byte_count) {
    static void (*const surveys[])(surveyor * self) = {[MODULE_MOD] = survey_mod,
                                                       [MODULE_S3M] = survey_s3m,
                                                       [MODULE_XM] = survey_xm,
                                                       [MODULE_IT] = survey_it};
    surveyor self = {.bytes = bytes, .end = byte_count};
    if (kind != MODULE_OTHER)
        surveys[kind](&self);
    return self.found;
}
