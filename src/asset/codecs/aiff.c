// Reads the chunks of an AIFF or AIFF-C file.
#include "asset/codecs/chunks.h"
#include "asset/codecs/facts.h"
#include "asset/codecs/marks.h"
#include "asset/codecs/pcm.h"
#include "asset/codecs/speakers.h"
#include "asset/codecs/tags.h"

#include <math.h>

enum {
    COMMON_BYTES = 18,
    SOUND_HEADER_BYTES = 8,
};

typedef struct aiff_file {
    file_decoder *decoder;
    bool is_compressed, is_unsized;
    chunk common, sound, layout;
    mark_chunks marks;
    uint64_t rest; // Where the chunks end.
} aiff_file;

static const struct {
    const char *id;
    pcm_encoding encoding;
    bool big_endian;
    uint32_t channel_bytes; // 0 if the sample size in the header gives it.
} compressions[] = {
    {"NONE", PCM_SIGNED, true, 0},  {"twos", PCM_SIGNED, true, 0},       {"sowt", PCM_SIGNED, false, 0},
    {"in24", PCM_SIGNED, true, 3},  {"in32", PCM_SIGNED, true, 4},       {"42ni", PCM_SIGNED, false, 3},
    {"23ni", PCM_SIGNED, false, 4}, {"raw ", PCM_UNSIGNED, true, 1},     {"fl32", PCM_FLOAT, true, 4},
    {"FL32", PCM_FLOAT, true, 4},   {"fl64", PCM_FLOAT, true, 8},        {"FL64", PCM_FLOAT, true, 8},
    {"alaw", PCM_A_LAW, true, 1},   {"ALAW", PCM_A_LAW, true, 1},        {"ulaw", PCM_MU_LAW, true, 1},
    {"ULAW", PCM_MU_LAW, true, 1},  {"ima4", PCM_APPLE_ADPCM, true, 34},
};

static uint32_t field(const aiff_file *file, const chunk *it, uint64_t offset, uint32_t byte_count) {
    return (uint32_t)bell_chunk_number(&file->decoder->reader, it, offset, byte_count);
}

static bell_result find_chunks(aiff_file *file, uint64_t start) {
    byte_reader *reader = &file->decoder->reader;
    chunk it = bell_chunks_from(start + 12, true);
    while (bell_chunk_next(reader, &it) && !bell_file_starts_at(reader, it.offset - 8)) {
        if (bell_chunk_is(&it, "SSND") && !file->sound.offset) {
            file->is_unsized = bell_chunk_mend_size(reader, &it);
            if (file->is_unsized)
                BELL_TRY(bell_check_unsized_chunk(file->decoder, &it));
            file->sound = it;
        } else if (bell_chunk_is(&it, "COMM")) {
            file->common = it;
        } else if (bell_chunk_is(&it, "SSND")) {
            bell_facts_warn(file->decoder, FLAW_LEFT_OVER);
        } else if (bell_chunk_is(&it, "CHAN")) {
            file->layout = it;
        } else {
            bell_marks_note(file->decoder, &file->marks, &it);
        }
        file->rest = bell_chunk_rest(reader, &it);
    }
    const bool has_common = bell_chunk_peek(reader, &file->common, 0, COMMON_BYTES);
    if (has_common && bell_chunk_peek(reader, &file->sound, 0, SOUND_HEADER_BYTES))
        return BELL_OK;
    if (bell_chunk_is_last(reader, &it))
        return BELL_FAIL_TRUNCATED(file->decoder, "AIFF");
    return has_common ? BELL_FAIL_NO_AUDIO(file->decoder, "the AIFF file has no SSND chunk")
                      : BELL_FAIL_DAMAGED(file->decoder, "AIFF", "it has no whole COMM chunk");
}

// The rate is an 80-bit float, of whose mantissa the top half is plenty.
static uint32_t read_rate(const aiff_file *file) {
    const int exponent = (int)field(file, &file->common, 8, 2) - 16383;
    const double rate = ldexp(field(file, &file->common, 10, 4), exponent - 31) + 0.5;
    return rate < UINT32_MAX ? (uint32_t)rate : UINT32_MAX;
}

static bell_result read_encoding(const aiff_file *file, pcm_layout *layout) {
    char id[5] = "NONE";
    const uint8_t *stored = bell_chunk_peek(&file->decoder->reader, &file->common, COMMON_BYTES, 4);
    for (int i = 0; file->is_compressed && stored && i < 4; i++)
        id[i] = (char)(stored[i] >= ' ' && stored[i] <= '~' ? stored[i] : '?');
    const uint32_t sample_bytes = (field(file, &file->common, 6, 2) + 7) / 8;
    for (size_t i = 0; i < BELL_COUNT_OF(compressions); i++) {
        if (strcmp(id, compressions[i].id) != 0)
            continue;
        const uint32_t channel_bytes = compressions[i].channel_bytes;
        layout->encoding = compressions[i].encoding;
        layout->big_endian = compressions[i].big_endian;
        layout->block_bytes = (channel_bytes ? channel_bytes : sample_bytes) * layout->channel_count;
        return BELL_OK;
    }
    return BELL_FAIL(&file->decoder->error, BELL_ERROR_UNSUPPORTED, BELL_HINT_CONVERT,
                     "unsupported format: an AIFF-C file with the compression \"%s\"", id);
}

// Writers disagree on what the header counts in ADPCM, so there the chunk's size is used. Elsewhere the
// header is believed, unless more than padding lies beyond what it counts.
static uint64_t claimed_frames(const aiff_file *file, const pcm_layout *layout) {
    const uint64_t end = layout->offset + layout->byte_count;
    if (file->is_unsized)
        return 0;
    if (bell_pcm_is_adpcm(layout))
        return bell_pcm_frame_count(layout, file->sound.offset + file->sound.size - layout->offset);
    const uint64_t count = field(file, &file->common, 2, 4);
    const uint64_t counted_end = layout->offset + count * layout->block_bytes;
    const bool is_padded = counted_end + bell_max32(field(file, &file->sound, 4, 4), 2) > end ||
                           bell_skip_zeros(&file->decoder->reader, counted_end, end) == end;
    return is_padded ? count : 0;
}

static bell_result open_samples(const aiff_file *file) {
    file_decoder *decoder = file->decoder;
    const chunk *sound = &file->sound;
    const uint64_t held_bytes = bell_min64(sound->size, decoder->reader.end - sound->offset);
    const uint64_t lead = bell_min64((uint64_t)SOUND_HEADER_BYTES + field(file, sound, 0, 4), held_bytes);
    pcm_layout layout = {.is_unsized = file->is_unsized,
                         .channel_count = field(file, &file->common, 0, 2),
                         .offset = sound->offset + lead,
                         .byte_count = held_bytes - lead};
    BELL_TRY(bell_facts_set_format(decoder, "aiff", read_rate(file), layout.channel_count));
    BELL_TRY(read_encoding(file, &layout));
    BELL_TRY(bell_pcm_open(decoder, &layout));
    const uint64_t held = bell_pcm_frame_count(&layout, layout.byte_count);
    const uint64_t claimed = claimed_frames(file, &layout);
    return bell_facts_set_length(decoder, claimed ? bell_min64(held, claimed) : held, claimed);
}

bell_result bell_aiff_open(file_decoder *decoder, uint64_t offset) {
    aiff_file file = {.decoder = decoder,
                      .is_compressed = bell_peek_is(&decoder->reader, offset + 8, "AIFC")};
    BELL_TRY(find_chunks(&file, offset));
    BELL_TRY(open_samples(&file));
    // FFmpeg alone puts the layout first.
    if (file.layout.offset)
        bell_speakers_from_layout(decoder, &file.layout, file.layout.offset < file.common.offset);
    if (file.rest > file.sound.offset)
        BELL_TRY(bell_check_rest(decoder, file.rest, bell_tags_read_trailing(decoder, file.rest)));
    return bell_marks_read(decoder, &file.marks);
}
