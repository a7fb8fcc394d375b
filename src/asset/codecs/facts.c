// Collects a file's metadata, checks it against the limits, and words the warnings.
#include "asset/codecs/facts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bell_result bell_facts_set_format(file_decoder *decoder, const char *format, uint32_t rate,
                                  uint32_t channel_count) {
    audio_facts *facts = &decoder->facts;
    if (rate == 0 || channel_count == 0)
        return BELL_FAIL_DAMAGED(decoder, format, rate ? "it has 0 channels" : "its sample rate is 0");
    if (channel_count > BELL_MAX_CHANNELS)
        return BELL_FAIL(&decoder->error, BELL_ERROR_LIMIT, "Mix it down, or split it into several files.",
                         "the file has %u channels, but the limit is %d", channel_count, BELL_MAX_CHANNELS);
    if (rate < BELL_MIN_CLIP_RATE || rate > BELL_MAX_CLIP_RATE)
        return BELL_FAIL(&decoder->error, BELL_ERROR_LIMIT, "Resample it, for example to 48000 Hz.",
                         "the sample rate is %u Hz, but the limits are %d and %d Hz", rate,
                         BELL_MIN_CLIP_RATE, BELL_MAX_CLIP_RATE);
    if (!facts->format) {
        facts->format = format;
        facts->rate = rate;
        facts->channel_count = channel_count;
    }
    if (rate != facts->rate || channel_count != facts->channel_count)
        return BELL_FAIL(&decoder->error, BELL_ERROR_UNSUPPORTED,
                         "Split the file where it changes, or encode all of it in one format.",
                         "the format changes partway, from %u Hz with %u channel(s) to %u Hz with %u",
                         facts->rate, facts->channel_count, rate, channel_count);
    return BELL_OK;
}

bell_result bell_facts_set_length(file_decoder *decoder, uint64_t frame_count, uint64_t claimed_frames) {
    const uint64_t most = bell_max64(frame_count, claimed_frames);
    if (most > BELL_MAX_CLIP_FRAMES)
        return BELL_FAIL(&decoder->error, BELL_ERROR_LIMIT,
                         "Split the file. If it is not really that long, export it again.",
                         "the file claims a length of %llu frames, but the limit is %u",
                         (unsigned long long)most, BELL_MAX_CLIP_FRAMES);
    if (frame_count < claimed_frames)
        bell_facts_warn(decoder, FLAW_TRUNCATED);
    decoder->facts.frame_count = (uint32_t)frame_count;
    return BELL_OK;
}

void bell_facts_add_depth(file_decoder *decoder, sample_depth depth) {
    const bool agrees = !decoder->has_depth || decoder->facts.depth == depth;
    decoder->facts.depth = agrees ? depth : DEPTH_DEEPER;
    decoder->has_depth = true;
}

void bell_facts_warn(file_decoder *decoder, file_flaw flaw) {
    static const char *const wording[] = {
        [FLAW_TRUNCATED] = "the file is truncated, so its end is missing",
        [FLAW_DAMAGED] = "damaged audio was left out or silenced",
        [FLAW_LEFT_OVER] = "data after the stated end of the audio was left out",
        [FLAW_BAD_SAMPLES] = "damaged samples (non-finite, or over +144 dB) were set to 0",
        [FLAW_UNSURE_LEVEL] = "its 24 bits fit either end of their 32, and were taken as the low end",
        [FLAW_FLOATS_AS_PCM] = "its header says integers, but it holds floats",
        [FLAW_UNKNOWN_SPEAKERS] = "its channels are in no known speaker layout, and were taken in WAV order",
        [FLAW_BAD_LOOP] = "an empty, misplaced or unreadable loop was ignored",
        [FLAW_UNKNOWN_LOOP] = "a loop tag was not understood",
        [FLAW_UNREAD_TAG] = "a compressed or encrypted tag was not read, and may hold a loop",
        [FLAW_TOO_MANY_MARKS] = "loops or markers past the limit were ignored",
    };
    if (decoder->flaws & 1U << flaw || decoder->reader.failure.code != BELL_OK)
        return;
    decoder->flaws |= 1U << flaw;
    char *warning = decoder->facts.warning;
    const size_t length = strlen(warning);
    snprintf(warning + length, sizeof decoder->facts.warning - length, "%s%s", length ? "; " : "",
             wording[flaw]);
}

static bool is_full(file_decoder *decoder, uint32_t count) {
    if (count == BELL_MAX_MARKS)
        bell_facts_warn(decoder, FLAW_TOO_MANY_MARKS);
    return count == BELL_MAX_MARKS;
}

bell_result bell_facts_add_loop(file_decoder *decoder, uint64_t start, uint64_t end, bell_loop_mode mode) {
    if (is_full(decoder, decoder->loops.count))
        return BELL_OK;
    if (!BELL_RESERVE(&decoder->allocator, decoder->loops, decoder->loops.count + 1))
        return BELL_FAIL_MEMORY(&decoder->error, "the file's loops");
    decoder->loops.items[decoder->loops.count++] =
        (bell_loop){(uint32_t)bell_min64(start, UINT32_MAX), (uint32_t)bell_min64(end, UINT32_MAX), mode};
    return BELL_OK;
}

bell_result bell_facts_add_marker(file_decoder *decoder, uint32_t frame) {
    if (is_full(decoder, decoder->markers.count))
        return BELL_OK;
    if (!BELL_RESERVE(&decoder->allocator, decoder->markers, decoder->markers.count + 1))
        return BELL_FAIL_MEMORY(&decoder->error, "the file's markers");
    decoder->markers.items[decoder->markers.count++] = (file_marker){.marker.frame = frame};
    return BELL_OK;
}

// The length of the well-formed UTF-8 character at `text`, or 0.
static size_t character_bytes(const uint8_t *text, size_t byte_count) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    const size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    if (text[0] < 0xC0 || text[0] > 0xF4 || length > byte_count)
        return 0;
    uint32_t code = text[0] & 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    return code >= lowest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

void bell_facts_read_label(file_decoder *decoder, bell_marker *marker, uint64_t offset, uint64_t byte_count) {
    // Reading one character more than fits means that the label fills up before the text can end in
    // mid-character.
    const size_t count = (size_t)bell_min64(byte_count, sizeof marker->label + 4);
    bell_facts_set_label(marker, bell_peek(&decoder->reader, offset, count), count);
}

void bell_facts_set_label(bell_marker *marker, const uint8_t *text, size_t count) {
    memset(marker->label, 0, sizeof marker->label);
    for (size_t from = 0, to = 0; text && from < count && text[from];) {
        const size_t length = character_bytes(text + from, count - from);
        const uint8_t latin[] = {0xC0 | text[from] >> 6, 0x80 | (text[from] & 0x3F)};
        const size_t written = length ? length : sizeof latin;
        if (to + written >= sizeof marker->label)
            return;
        memcpy(marker->label + to, length ? text + from : latin, written);
        to += written;
        from += length ? length : 1;
    }
}

// Opus counts at 48 kHz, but an encoder copies its source's tags as they are. That shows when the loop ends
// exactly where the source did.
static bell_loop at_own_rate(const file_decoder *decoder, bell_loop loop) {
    const uint64_t rate = decoder->facts.rate, from = decoder->source_rate;
    const uint64_t frame_count = decoder->facts.frame_count;
    if (!from || from == rate || loop.end_frame + 1 - frame_count * from / rate > 2)
        return loop;
    return (bell_loop){(uint32_t)bell_min64((loop.start_frame * rate + from / 2) / from, UINT32_MAX),
                       (uint32_t)frame_count, loop.mode};
}

static bell_result add_tagged_loop(file_decoder *decoder) {
    const tag_values *tags = &decoder->tags;
    if (tags->has_unknown_loop || tags->has_bad_point)
        bell_facts_warn(decoder, FLAW_UNKNOWN_LOOP);
    if (tags->has_bad_point || !bell_tags_have_loop(tags))
        tags = &decoder->marker_tags;
    if (decoder->tags.has_unread_tag && !decoder->loops.count && !bell_tags_have_loop(tags))
        bell_facts_warn(decoder, FLAW_UNREAD_TAG);
    if (decoder->loops.count || !bell_tags_have_loop(tags))
        return BELL_OK;
    bell_loop loop = bell_tags_loop(tags, decoder->facts.rate);
    if (!tags->loop_start.is_seconds && !tags->loop_end.is_seconds && !tags->loop_length.is_seconds)
        loop = at_own_rate(decoder, loop);
    return bell_facts_add_loop(decoder, loop.start_frame, loop.end_frame, loop.mode);
}

static void fit_loops(file_decoder *decoder) {
    audio_facts *facts = &decoder->facts;
    for (uint32_t i = 0; i < decoder->loops.count; i++) {
        bell_loop loop = decoder->loops.items[i];
        loop.end_frame = bell_min32(loop.end_frame, facts->frame_count);
        if (loop.start_frame < loop.end_frame)
            decoder->loops.items[facts->loop_count++] = loop;
        else
            bell_facts_warn(decoder, FLAW_BAD_LOOP);
    }
    facts->loops = decoder->loops.items;
}

static int compare_markers(const void *first, const void *second) {
    const file_marker *a = first, *b = second;
    if (a->marker.frame != b->marker.frame)
        return a->marker.frame < b->marker.frame ? -1 : 1;
    const int order = strcmp(a->marker.label, b->marker.label);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static bell_result list_markers(file_decoder *decoder) {
    audio_facts *facts = &decoder->facts;
    const file_marker *found = decoder->markers.items;
    const size_t count = decoder->markers.count;
    if (count == 0)
        return BELL_OK;
    qsort(decoder->markers.items, count, sizeof *found, compare_markers);
    bell_marker *markers = bell_allocate(&decoder->allocator, count * (sizeof *markers + sizeof(uint32_t)));
    if (!markers)
        return BELL_FAIL_MEMORY(&decoder->error, "the file's markers");
    uint32_t *lengths = (uint32_t *)(markers + count);
    facts->markers = decoder->listed_markers = markers;
    facts->marker_lengths = lengths;
    for (size_t i = 0; i < count && found[i].marker.frame <= facts->frame_count; i++) {
        markers[i] = found[i].marker;
        lengths[i] = bell_min32(found[i].length, facts->frame_count - (uint32_t)markers[i].frame);
        facts->marker_count++;
    }
    return BELL_OK;
}

bell_result bell_facts_finish(file_decoder *decoder) {
    audio_facts *facts = &decoder->facts;
    if (facts->frame_count == 0 && decoder->flaws & 1U << FLAW_TRUNCATED)
        return BELL_FAIL(&decoder->error, BELL_ERROR_FORMAT, BELL_HINT_COPY_AGAIN,
                         "no audio data: the file is truncated just after its header");
    BELL_TRY(add_tagged_loop(decoder));
    fit_loops(decoder);
    return list_markers(decoder);
}

void *bell_codec_attach(file_decoder *decoder, const codec_methods *methods, size_t state_bytes) {
    decoder->methods = methods;
    decoder->codec = bell_allocate_zeroed(&decoder->allocator, 1, state_bytes);
    return decoder->codec;
}

bool bell_codec_is_cancelled(file_decoder *decoder) {
    const bool is_cancelled = decoder->watch && decoder->watch->is_cancelled;
    if (is_cancelled && decoder->reader.failure.code == BELL_OK)
        bell_error_set(&decoder->reader.failure, BELL_ERROR_CANCELLED, NULL, "decoding was cancelled");
    return is_cancelled;
}
