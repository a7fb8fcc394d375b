// Tells a file's format from its first bytes, and names the files that are something else.
#include "asset/codecs/custom.h"
#include "asset/codecs/facts.h"
#include "asset/codecs/id3.h"
#include "asset/codecs/module.h"
#include "asset/codecs/module_survey.h"
#include "asset/codecs/mpeg_frames.h"
#include "asset/codecs/tags.h"

#include <string.h>

#define UNSUPPORTED(what) BELL_ERROR_UNSUPPORTED, "unsupported format: " what, BELL_HINT_CONVERT
#define NOT_AUDIO(what)                                                                                      \
    BELL_ERROR_FORMAT, "not audio: the file is " what, "Check that the path names a sound."
#define MIDI                                                                                                 \
    BELL_ERROR_UNSUPPORTED, "unsupported format: MIDI, which holds notes and no sound",                      \
        "Render it to WAV with a synthesizer, such as FluidSynth. In C, bell_add_decoder can plug one in."
#define WEB_PAGE                                                                                             \
    BELL_ERROR_FORMAT, "not audio: the file is an HTML web page",                                            \
        "A download probably saved an error or sign-in page. Fetch the file itself again."

// In a pattern, ? stands for any byte.
static const struct {
    const char *pattern, *name;
    bell_result (*open)(file_decoder *decoder, uint64_t offset);
} formats[] = {
    {"RIFF????WAVE", "WAV", bell_wav_open},   {"RIFX????WAVE", "WAV", bell_wav_open},
    {"RF64????WAVE", "WAV", bell_wav_open},   {"BW64????WAVE", "WAV", bell_wav_open},
    {"FORM????AIFF", "AIFF", bell_aiff_open}, {"FORM????AIFC", "AIFF", bell_aiff_open},
    {"fLaC", "FLAC", bell_flac_open},         {"OggS", "Ogg", bell_ogg_open},
};

typedef struct rejected_format {
    const char *pattern;
    bell_result code;
    const char *message, *hint;
} rejected_format;

static const rejected_format rejected_binaries[] = {
    {"????ftyp", UNSUPPORTED("MP4 (M4A), which usually holds AAC")},
    {"\xFF\xF0", UNSUPPORTED("AAC (ADTS)")},
    {"\xFF\xF1", UNSUPPORTED("AAC (ADTS)")},
    {"\xFF\xF8", UNSUPPORTED("AAC (ADTS)")},
    {"\xFF\xF9", UNSUPPORTED("AAC (ADTS)")},
    {"ADIF", UNSUPPORTED("AAC (ADIF)")},
    {"\x1A\x45\xDF\xA3", UNSUPPORTED("WebM or Matroska")},
    {"\x30\x26\xB2\x75", UNSUPPORTED("WMA (Windows Media Audio)")},
    {"RIFF????XWMA", UNSUPPORTED("xWMA (Windows Media Audio)")},
    {"MThd", MIDI},
    {"RIFF????RMID", MIDI},
    {"RIFF????AVI ", UNSUPPORTED("AVI video")},
    {"FLV\x01", UNSUPPORTED("Flash video")},
    {"???\xBA\x44", UNSUPPORTED("MPEG video")},
    {"???\xBA\x21", UNSUPPORTED("MPEG video")},
    {"G@\x11\x10", UNSUPPORTED("an MPEG transport stream")},
    {"riff\x2E\x91", UNSUPPORTED("Wave64")},
    {"caff", UNSUPPORTED("CAF (Core Audio)")},
    {".snd", UNSUPPORTED("Sun AU")},
    {"Creative Voice", UNSUPPORTED("Creative VOC")},
    {"wvpk", UNSUPPORTED("WavPack")},
    {"MAC ", UNSUPPORTED("Monkey's Audio")},
    {"\x0B\x77", UNSUPPORTED("AC-3")},
    {"#!AMR", UNSUPPORTED("AMR")},
    {"FSB5", UNSUPPORTED("an FSB sound bank")},
    {"\x89PNG", NOT_AUDIO("a PNG picture")},
    {"\xFF\xD8\xFF", NOT_AUDIO("a JPEG picture")},
    {"PK\x03\x04", NOT_AUDIO("a ZIP archive")},
    {"\x1F\x8B\x08", NOT_AUDIO("compressed with gzip")},
};

// These may follow white space, in either letter case.
static const rejected_format rejected_texts[] = {
    {"version https://git-lfs", BELL_ERROR_FORMAT, "the file is a Git LFS pointer, not the audio itself",
     "Install Git LFS and run: git lfs pull"},
    {"<!doctype html", WEB_PAGE},
    {"<html", WEB_PAGE},
    {"<head", WEB_PAGE},
    {"<body", WEB_PAGE},
    {"<!--", WEB_PAGE},
    {"<?xml", NOT_AUDIO("XML text, such as a server's error page")},
    {"{\"", NOT_AUDIO("JSON text")},
    {"#extm3u", NOT_AUDIO("a playlist")},
};

// How many of the pattern's bytes stand at `offset`, before one differs or the file ends.
static size_t matching_bytes(byte_reader *reader, uint64_t offset, const char *pattern, bool any_case) {
    size_t count = 0;
    for (const uint8_t *byte; pattern[count] && (byte = bell_peek(reader, offset + count, 1)); count++) {
        const int lowered = any_case && *byte >= 'A' && *byte <= 'Z' ? *byte + 'a' - 'A' : *byte;
        if (pattern[count] != '?' && lowered != (uint8_t)pattern[count])
            break;
    }
    return count;
}

static bell_result reject_matching(file_decoder *decoder, uint64_t offset, const rejected_format *rejected,
                                   size_t count, bool any_case) {
    for (const rejected_format *it = rejected; it < rejected + count; it++)
        if (!it->pattern[matching_bytes(&decoder->reader, offset, it->pattern, any_case)])
            return BELL_FAIL(&decoder->error, it->code, it->hint, "%s", it->message);
    return BELL_OK;
}

// Passes over a byte order mark too.
static uint64_t skip_white_space(byte_reader *reader, uint64_t offset) {
    const uint64_t limit = offset + BELL_FETCH_BYTES;
    const uint8_t *byte;
    while (offset < limit && (byte = bell_peek(reader, offset, 1)) && *byte &&
           strchr(" \t\r\n\xEF\xBB\xBF", *byte))
        offset++;
    return offset;
}

static const custom_format *find_custom_format(file_decoder *decoder, uint64_t start) {
    const size_t count = (size_t)bell_min64(decoder->reader.end - start, BELL_PROBE_BYTES);
    const uint8_t *bytes = decoder->custom_formats ? bell_peek(&decoder->reader, start, count) : NULL;
    for (const custom_format *format = decoder->custom_formats; bytes && format; format = format->next)
        if (format->decoder.probe(bytes, count, format->decoder.user))
            return format;
    return NULL;
}

bell_result bell_open_by_content(file_decoder *decoder) {
    byte_reader *reader = &decoder->reader;
    if (reader->end == 0)
        return BELL_FAIL(&decoder->error, BELL_ERROR_FORMAT, BELL_HINT_COPY_AGAIN, "the file is empty");
    const uint64_t start = bell_id3_read(reader, 0, &decoder->tags);
    if (start > reader->end)
        return BELL_FAIL_TRUNCATED(decoder, "ID3");
    if (start == reader->end)
        return BELL_FAIL_NO_AUDIO(decoder, "the file holds an ID3 tag and nothing else");

    const custom_format *custom = BELL_HAS_CUSTOM_FORMATS ? find_custom_format(decoder, start) : NULL;
    if (custom)
        return custom->open(decoder, custom, start);
    for (size_t i = 0; i < BELL_COUNT_OF(formats); i++) {
        const size_t count = matching_bytes(reader, start, formats[i].pattern, false);
        if (!formats[i].pattern[count])
            return formats[i].open(decoder, start);
        if (start + count == reader->end)
            return BELL_FAIL_TRUNCATED(decoder, formats[i].name);
    }
    // Many modules start with their title, which can look like anything but the start of an MP3.
    const bool may_be_module = start == 0 && !bell_peek_is(reader, 0, "\xFF");
    if (may_be_module && bell_module_kind(reader) != MODULE_OTHER)
        return bell_module_open(decoder);
    BELL_TRY(reject_matching(decoder, start, rejected_binaries, BELL_COUNT_OF(rejected_binaries), false));
    BELL_TRY(reject_matching(decoder, skip_white_space(reader, start), rejected_texts,
                             BELL_COUNT_OF(rejected_texts), true));
    if (may_be_module && bell_module_probe(reader))
        return bell_module_open(decoder);

    // MP3 has no signature, so it comes last.
    mpeg_frame first;
    const uint64_t end = bell_tags_read_trailing(decoder, start);
    if (bell_mpeg_first_frame(reader, start, end, &first))
        return bell_mp3_open(decoder, start, end);
    if (start > 0)
        return BELL_FAIL_NO_AUDIO(decoder, "no whole MP3 frame follows the ID3 tag");
    return BELL_FAIL(&decoder->error, BELL_ERROR_FORMAT,
                     "Check that the path names a sound. Raw samples need a header: save them as WAV.",
                     "not audio in a known format: the content is not WAV, AIFF, Ogg, FLAC, MP3 or a module");
}
