// Reads loops, markers and tags from the chunks of WAV and AIFF.
#include "asset/codecs/marks.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/id3.h"
#include "asset/codecs/tags.h"

#include <stdlib.h>

enum {
    DESCRIPTION_BYTES = 256 // A broadcast WAV's chunk starts with one.
};

typedef struct cue_point {
    uint32_t id, marker_index;
} cue_point;

static uint32_t field(file_decoder *decoder, const chunk *it, uint64_t offset, uint32_t byte_count) {
    return (uint32_t)bell_chunk_number(&decoder->reader, it, offset, byte_count);
}

static chunk start_of_list(const chunk *list) {
    return bell_chunks_from(list->offset + 4, list->big_endian);
}

static bool next_in_list(file_decoder *decoder, const chunk *list, chunk *it) {
    return bell_chunk_next(&decoder->reader, it) && it->offset < list->offset + list->size;
}

// Each of AIFF's comments has a time, a marker, a size and its text.
static void read_comments(file_decoder *decoder, const chunk *it) {
    for (uint64_t at = 2, size; bell_chunk_peek(&decoder->reader, it, at, 8); at += 8 + size + size % 2) {
        size = field(decoder, it, at + 6, 2);
        bell_tags_read_text(decoder, "", it->offset + at + 8, size);
    }
}

void bell_marks_note(file_decoder *decoder, mark_chunks *marks, const chunk *it) {
    byte_reader *reader = &decoder->reader;
    if (bell_chunk_is(it, "smpl")) {
        marks->sampler = *it;
    } else if (bell_chunk_is(it, "wsmp")) {
        marks->wave_sample = *it;
    } else if (bell_chunk_is(it, "cue ")) {
        marks->cues = *it;
    } else if (bell_chunk_is(it, "MARK")) {
        marks->markers = *it;
    } else if (bell_chunk_is(it, "INST")) {
        marks->instrument = *it;
    } else if (bell_chunk_is(it, "id3 ") || bell_chunk_is(it, "ID3 ")) {
        bell_id3_read(reader, it->offset, &decoder->tags);
    } else if (bell_chunk_is(it, "ANNO")) {
        bell_tags_read_text(decoder, "", it->offset, it->size);
    } else if (bell_chunk_is(it, "COMT")) {
        read_comments(decoder, it);
    } else if (bell_chunk_is(it, "bext")) {
        bell_tags_read_text(decoder, "", it->offset, bell_min64(it->size, DESCRIPTION_BYTES));
    } else if (bell_chunk_is(it, "LIST") || bell_chunk_is(it, "list")) {
        if (bell_peek_is(reader, it->offset, "adtl"))
            marks->labels = *it;
        else if (bell_peek_is(reader, it->offset, "INFO"))
            for (chunk item = start_of_list(it); next_in_list(decoder, it, &item);)
                bell_tags_read_text(decoder, item.id, item.offset, item.size);
    }
}

// How many of the records that a chunk announces it also holds.
static uint32_t held_records(file_decoder *decoder, const chunk *it, uint32_t count, uint64_t records_at,
                             uint32_t record_bytes) {
    const uint64_t held = bell_min64(it->size, decoder->reader.end - it->offset);
    return held < records_at ? 0 : (uint32_t)bell_min64(count, (held - records_at) / record_bytes);
}

static bell_result read_sampler_loops(file_decoder *decoder, const chunk *it) {
    const uint32_t announced = field(decoder, it, 28, 4),
                   count = held_records(decoder, it, announced, 36, 24);
    if (count < announced)
        bell_facts_warn(decoder, FLAW_BAD_LOOP);
    for (uint64_t at = 36; at < 36 + 24 * (uint64_t)count; at += 24) {
        const uint32_t type = field(decoder, it, at + 4, 4);
        const uint64_t first = field(decoder, it, at + 8, 4), last = field(decoder, it, at + 12, 4);
        // Editors write a loop of all zeros to mean that there is none.
        if (!first && !last)
            continue;
        decoder->tags.has_unknown_loop |= type > BELL_LOOP_BACKWARD;
        BELL_TRY(bell_facts_add_loop(decoder, first, last + 1,
                                     type <= BELL_LOOP_BACKWARD ? (bell_loop_mode)type : BELL_LOOP_FORWARD));
    }
    return BELL_OK;
}

// The chunk comes from DLS, and tools for DirectX write it. It has at most one loop, as a start and a length.
static bell_result read_wave_sample_loop(file_decoder *decoder, const chunk *it) {
    const uint64_t at = field(decoder, it, 0, 4), start = field(decoder, it, at + 8, 4);
    if (decoder->loops.count || !field(decoder, it, 16, 4))
        return BELL_OK;
    return bell_facts_add_loop(decoder, start, start + field(decoder, it, at + 12, 4), BELL_LOOP_FORWARD);
}

static int compare_ids(const void *first, const void *second) {
    const cue_point *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static void read_labels(file_decoder *decoder, const chunk *labels, cue_point *cues, uint32_t count) {
    qsort(cues, count, sizeof *cues, compare_ids);
    for (chunk it = start_of_list(labels); next_in_list(decoder, labels, &it);) {
        const cue_point wanted = {.id = field(decoder, &it, 0, 4)};
        const cue_point *cue = bsearch(&wanted, cues, count, sizeof *cues, compare_ids);
        if (!cue)
            continue;
        file_marker *found = &decoder->markers.items[cue->marker_index];
        if (bell_chunk_is(&it, "labl") && it.size > 4)
            bell_facts_read_label(decoder, &found->marker, it.offset + 4, it.size - 4);
        else if (bell_chunk_is(&it, "ltxt"))
            found->length = field(decoder, &it, 4, 4);
        // A region may carry its own text, which stands in for a label.
        if (bell_chunk_is(&it, "ltxt") && it.size > 20 && !found->marker.label[0])
            bell_facts_read_label(decoder, &found->marker, it.offset + 20, it.size - 20);
    }
    for (uint32_t i = 0; i < count; i++) {
        const file_marker *found = &decoder->markers.items[cues[i].marker_index];
        bell_tag_take_marker(&decoder->marker_tags, &found->marker, found->length);
    }
}

static bell_result read_cues(file_decoder *decoder, const chunk *it, const chunk *labels) {
    const uint32_t first = decoder->markers.count;
    const uint32_t held = held_records(decoder, it, field(decoder, it, 0, 4), 4, 24);
    for (uint64_t at = 4; at < 4 + 24 * (uint64_t)held; at += 24) {
        // Most writers give the frame twice, and some in only one of the two fields.
        const uint32_t position = field(decoder, it, at + 4, 4),
                       sample_offset = field(decoder, it, at + 20, 4);
        BELL_TRY(bell_facts_add_marker(decoder, sample_offset ? sample_offset : position));
    }
    const uint32_t count = decoder->markers.count - first;
    if (!count || !labels->offset)
        return BELL_OK;
    cue_point *cues = bell_allocate(&decoder->allocator, count * sizeof *cues);
    if (!cues)
        return BELL_FAIL_MEMORY(&decoder->error, "the file's markers");
    for (uint32_t i = 0; i < count; i++)
        cues[i] = (cue_point){field(decoder, it, 4 + 24 * i, 4), first + i};
    read_labels(decoder, labels, cues, count);
    bell_free(&decoder->allocator, cues);
    return BELL_OK;
}

// The instrument has a sustain loop and a release loop: each a mode and the ids of two markers.
static bell_result read_instrument(file_decoder *decoder, const chunk *instrument, const chunk *markers) {
    uint32_t ids[4], frames[4];
    for (uint32_t i = 0; i < 4; i++) {
        ids[i] = field(decoder, instrument, 10 + i / 2 * 6 + i % 2 * 2, 2);
        frames[i] = i % 2 ? 0 : UINT32_MAX; // A loop that lacks a marker comes out empty.
    }
    uint64_t at = 2;
    for (uint32_t left = field(decoder, markers, 0, 2); left > 0; left--) {
        const uint8_t *mark = bell_chunk_peek(&decoder->reader, markers, at, 7);
        if (!mark)
            break;
        const uint32_t id = bell_big(mark, 2), frame = bell_big(mark + 2, 4), name_bytes = mark[6];
        for (uint32_t i = 0; i < 4; i++)
            if (ids[i] == id)
                frames[i] = frame;
        BELL_TRY(bell_facts_add_marker(decoder, frame));
        bell_marker *marker = &decoder->markers.items[decoder->markers.count - 1].marker;
        bell_facts_read_label(decoder, marker, markers->offset + at + 7, name_bytes);
        // Samplers keep a loop's markers when it is switched off, so the instrument has the last word.
        if (!instrument->offset)
            bell_tag_take_marker(&decoder->marker_tags, marker, 0);
        at += 7 + (name_bytes | 1);
    }
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t mode = field(decoder, instrument, 8 + i * 6, 2);
        decoder->tags.has_unknown_loop |= mode > 2;
        if (mode)
            BELL_TRY(bell_facts_add_loop(decoder, frames[2 * i], frames[2 * i + 1],
                                         mode == 2 ? BELL_LOOP_PINGPONG : BELL_LOOP_FORWARD));
    }
    return BELL_OK;
}

bell_result bell_marks_read(file_decoder *decoder, const mark_chunks *marks) {
    BELL_TRY(read_sampler_loops(decoder, &marks->sampler));
    BELL_TRY(read_wave_sample_loop(decoder, &marks->wave_sample));
    BELL_TRY(read_instrument(decoder, &marks->instrument, &marks->markers));
    return read_cues(decoder, &marks->cues, &marks->labels);
}
