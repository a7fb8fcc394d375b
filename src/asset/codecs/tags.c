// Finds the tags in and after audio, and tells them from audio that would be lost.
#include "asset/codecs/tags.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/id3.h"
#include "asset/codecs/speakers.h"

#include <string.h>

enum {
    ID3V1_BYTES = 128,
    ID3V1_COMMENT_AT = 97,
    ID3V1_COMMENT_BYTES = 30,
    APE_FOOTER_BYTES = 32,
    LYRICS_FOOTER_BYTES = 15,
    APE_IS_BINARY = 2,
    SIGNATURE_BYTES = 14,
    SCAN_BYTES = 4096,
    OPENING_SCAN_BYTES = 1 << 20,
    MAX_STRAY_BYTES = 32, // Writers leave a few bytes behind, which are too few to be sound.
};

static bool take_number(byte_run run, uint32_t *number) {
    uint8_t bytes[4] = {0};
    const bool is_whole = run.take(run.user, bytes, sizeof bytes) == sizeof bytes;
    *number = bell_little(bytes, sizeof bytes);
    return is_whole;
}

// The usual tags have room for one loop and no markers, so the cook writes its own. Each is a few numbers,
// and a marker's then has its label. docs/reference/packs.md describes them.
static bell_result take_cooked_tag(file_decoder *decoder, const char *kind, const char *text) {
    const bool is_marker = strcmp(kind, "MARKER") == 0;
    uint32_t numbers[3] = {0};
    for (uint32_t i = 0; i < 3U - is_marker; i++, text += *text == ' ')
        for (; *text >= '0' && *text <= '9'; text++)
            numbers[i] = numbers[i] * 10 + (uint32_t)(*text - '0');
    if (strcmp(kind, "LOOP") == 0)
        return bell_facts_add_loop(decoder, numbers[0], numbers[1], numbers[2] % BELL_LOOP_AUTO);
    if (strcmp(kind, "SPEAKERS") == 0 &&
        (uint32_t)__builtin_popcount(numbers[0]) == decoder->facts.channel_count)
        bell_speakers_from_mask(decoder, numbers[0]);
    if (!is_marker)
        return BELL_OK;
    const uint32_t index = decoder->markers.count;
    BELL_TRY(bell_facts_add_marker(decoder, numbers[0]));
    if (index < decoder->markers.count) {
        decoder->markers.items[index].length = numbers[1];
        bell_facts_set_label(&decoder->markers.items[index].marker, (const uint8_t *)text, strlen(text));
    }
    return BELL_OK;
}

// An equals sign ends the name.
static bell_result read_comment(file_decoder *decoder, byte_run run, size_t length) {
    static const char cooked[] = "BELLCOTE";
    tag_text tag = {.tags = &decoder->tags};
    char text[128];
    bool is_wanted = true;
    for (size_t count;
         is_wanted && length && (count = run.take(run.user, text, bell_min64(length, sizeof text)));
         length -= count)
        for (size_t i = 0; i < count; i++)
            is_wanted = bell_tag_add(&tag, (char)(text[i] == '=' && !tag.has_name ? 0 : text[i]));
    if (run.take(run.user, NULL, length) < length)
        return BELL_OK;
    if (memcmp(tag.name.text, cooked, strlen(cooked)) == 0)
        return take_cooked_tag(decoder, tag.name.text + strlen(cooked), tag.text);
    bell_tag_end(&tag);
    return BELL_OK;
}

bell_result bell_comments_read(file_decoder *decoder, byte_run run) {
    uint32_t length, count;
    if (!take_number(run, &length) || run.take(run.user, NULL, length) < length || !take_number(run, &count))
        return BELL_OK;
    for (; count > 0 && take_number(run, &length); count--)
        BELL_TRY(read_comment(decoder, run, length));
    return BELL_OK;
}

// Adds the bytes up to `end` to a tag, and ends it.
static void read_rest(byte_reader *reader, tag_text *tag, uint64_t offset, uint64_t end) {
    for (const uint8_t *byte;
         offset < end && (byte = bell_peek(reader, offset, 1)) && bell_tag_add(tag, (char)*byte);)
        offset++;
    bell_tag_end(tag);
}

void bell_tags_read_text(file_decoder *decoder, const char *name, uint64_t offset, uint64_t byte_count) {
    byte_reader *reader = &decoder->reader;
    tag_text tag = {.tags = &decoder->tags};
    for (; !tag.has_name; name++)
        bell_tag_add(&tag, *name);
    read_rest(reader, &tag, offset,
              bell_find_byte(reader, offset, bell_min64(offset + byte_count, reader->end), 0));
}

// Each of these reads a tag that ends at `end` and takes at most `room`. It returns the size, or 0 for none.

static uint64_t read_id3v1(file_decoder *decoder, uint64_t end, uint64_t room) {
    if (room < ID3V1_BYTES || !bell_peek_is(&decoder->reader, end - ID3V1_BYTES, "TAG"))
        return 0;
    bell_tags_read_text(decoder, "", end - ID3V1_BYTES + ID3V1_COMMENT_AT, ID3V1_COMMENT_BYTES);
    return ID3V1_BYTES;
}

static uint64_t read_id3v2(file_decoder *decoder, uint64_t end, uint64_t room) {
    const uint64_t size = bell_id3_size_before(&decoder->reader, end);
    if (size == 0 || size > room)
        return 0;
    bell_id3_read(&decoder->reader, end - size, &decoder->tags);
    return size;
}

// Each item has the size of its value, flags, a name that ends in a zero, and the value.
static uint64_t read_ape(file_decoder *decoder, uint64_t end, uint64_t room) {
    byte_reader *reader = &decoder->reader;
    const uint64_t items_end = end - APE_FOOTER_BYTES;
    const uint8_t *bytes = room >= APE_FOOTER_BYTES ? bell_peek(reader, items_end, APE_FOOTER_BYTES) : NULL;
    if (!bytes || memcmp(bytes, "APETAGEX", 8) != 0)
        return 0;
    const uint64_t size = bell_little(bytes + 12, 4), header_bytes = bytes[23] & 0x80 ? APE_FOOTER_BYTES : 0;
    if (size + header_bytes > room)
        return 0;
    for (uint64_t at = end - size; at + 8 < items_end && (bytes = bell_peek(reader, at, 8));) {
        const uint32_t value_bytes = bell_little(bytes, 4), flags = bytes[4];
        const uint64_t name = at + 8;
        tag_text tag = {.tags = &decoder->tags};
        at = bell_find_byte(reader, name, items_end, 0) + 1 + value_bytes;
        if (!(flags & APE_IS_BINARY))
            read_rest(reader, &tag, name, bell_min64(at, items_end));
    }
    return size + header_bytes;
}

// Lyrics3 ends with its size, in six digits.
static uint64_t skip_lyrics(byte_reader *reader, uint64_t end, uint64_t room) {
    const uint8_t *footer = room >= LYRICS_FOOTER_BYTES
                                ? bell_peek(reader, end - LYRICS_FOOTER_BYTES, LYRICS_FOOTER_BYTES)
                                : NULL;
    if (!footer || memcmp(footer + 6, "LYRICS200", 9) != 0)
        return 0;
    uint64_t size = 0;
    for (int i = 0; i < 6; i++)
        size = size * 10 + (footer[i] & 15);
    return size + LYRICS_FOOTER_BYTES <= room ? size + LYRICS_FOOTER_BYTES : 0;
}

uint64_t bell_tags_read_trailing(file_decoder *decoder, uint64_t start) {
    uint64_t end = decoder->reader.end, size;
    while (end > start &&
           ((size = read_ape(decoder, end, end - start)) || (size = read_id3v2(decoder, end, end - start)) ||
            (size = skip_lyrics(&decoder->reader, end, end - start)) ||
            (end == decoder->reader.end && (size = read_id3v1(decoder, end, end - start)))))
        end -= size;
    return end;
}

bool bell_file_starts_at(byte_reader *reader, uint64_t offset) {
    static const char signatures[] = "RIFFRIFXRF64BW64FORMfLaCOggS";
    const uint8_t *bytes = bell_peek(reader, offset, 4);
    for (const char *it = signatures; bytes && *it; it += 4)
        if (memcmp(bytes, it, 4) == 0)
            return true;
    return false;
}

// Samples can spell four letters by chance, so this asks for more of each header.
static bool is_header(const uint8_t *bytes) {
    switch (bytes[0]) {
    case 'R':
    case 'B':
        return memcmp(bytes + 8, "WAVE", 4) == 0 &&
               (memcmp(bytes, "RIF", 3) == 0 || memcmp(bytes, "RF64", 4) == 0 ||
                memcmp(bytes, "BW64", 4) == 0);
    case 'F':
        return memcmp(bytes, "FORM", 4) == 0 && memcmp(bytes + 8, "AIF", 3) == 0;
    case 'f':
        return memcmp(bytes, "fLaC", 4) == 0 && memcmp(bytes + 5, "\0\0\x22", 3) == 0;
    case 'O':
        return memcmp(bytes, "OggS\0\2\0\0\0\0\0\0\0", SIGNATURE_BYTES) == 0;
    default:
        // A version, no flags, a size, and the name of the first frame.
        return memcmp(bytes, "ID3", 3) == 0 && bytes[3] >= 2 && bytes[3] <= 4 && !bytes[4] && !bytes[5] &&
               !bytes[6] && bytes[10] >= 'A' && bytes[10] <= 'Z';
    }
}

bell_result bell_check_unsized(file_decoder *decoder, uint64_t offset, uint64_t *end) {
    byte_reader *reader = &decoder->reader;
    while (offset < *end && offset + SIGNATURE_BYTES < reader->end) {
        const size_t count =
            (size_t)bell_min64(bell_min64(*end, reader->end - SIGNATURE_BYTES) - offset, SCAN_BYTES);
        const uint8_t *bytes = bell_peek(reader, offset, count + SIGNATURE_BYTES);
        if (!bytes)
            break;
        for (size_t i = 0; i < count; i++, offset++) {
            if (!is_header(bytes + i))
                continue;
            *end = offset;
            return bytes[i] == 'I' ? BELL_OK : BELL_FAIL_JOINED(&decoder->error);
        }
    }
    return BELL_OK;
}

bell_result bell_check_unsized_chunk(file_decoder *decoder, chunk *it) {
    uint64_t end = it->offset + OPENING_SCAN_BYTES;
    BELL_TRY(bell_check_unsized(decoder, it->offset, &end));
    if (end - it->offset < OPENING_SCAN_BYTES)
        it->size = end - it->offset;
    return BELL_OK;
}

uint64_t bell_skip_zeros(byte_reader *reader, uint64_t offset, uint64_t end) {
    for (const uint8_t *byte; offset < end && (byte = bell_peek(reader, offset, 1)) && !*byte;)
        offset++;
    return offset;
}

bell_result bell_check_rest(file_decoder *decoder, uint64_t offset, uint64_t end) {
    byte_reader *reader = &decoder->reader;
    if (offset >= end)
        return BELL_OK;
    offset = bell_id3_read(reader, bell_skip_zeros(reader, offset, end), &decoder->tags);
    if (offset < end && bell_file_starts_at(reader, offset))
        return BELL_FAIL_JOINED(&decoder->error);
    if (offset + MAX_STRAY_BYTES < end)
        bell_facts_warn(decoder, FLAW_LEFT_OVER);
    return BELL_OK;
}
