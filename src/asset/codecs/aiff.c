// Reads the chunks of an AIFF or AIFF-C file.
#include "asset/codecs/chunks.h"
#include "asset/codecs/facts.h"
#include "asset/codecs/pcm.h"

#include <math.h>

enum {
    COMMON_BYTES = 18,
    SOUND_HEADER_BYTES = 8,
};

typedef struct aiff_file {
    file_decoder *decoder;
    bool is_compressed, size_is_unknown;
    chunk common, sound, marks, instrument;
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

// A number in a chunk, or 0 if the chunk is too short for it.
static uint32_t field(const aiff_file *file, const chunk *it, uint64_t offset, uint32_t byte_count) {
    const uint8_t *bytes = bell_chunk_peek(&file->decoder->reader, it, offset, byte_count);
    return bytes ? bell_big(bytes, byte_count) : 0;
}

static bell_result find_chunks(aiff_file *file, uint64_t start) {
    byte_reader *reader = &file->decoder->reader;
    chunk it = bell_chunks_from(start + 12, true);
    while (bell_chunk_next(reader, &it)) {
        if (bell_chunk_is(&it, "SSND") && !file->sound.offset) {
            file->size_is_unknown = bell_chunk_mend_size(reader, &it);
            file->sound = it;
        } else if (bell_chunk_is(&it, "COMM")) {
            file->common = it;
        } else if (bell_chunk_is(&it, "MARK")) {
            file->marks = it;
        } else if (bell_chunk_is(&it, "INST")) {
            file->instrument = it;
        }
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

static bell_result open_samples(const aiff_file *file) {
    file_decoder *decoder = file->decoder;
    const chunk *sound = &file->sound;
    const uint64_t held_bytes = bell_min64(sound->size, decoder->reader.end - sound->offset);
    const uint64_t lead = bell_min64((uint64_t)SOUND_HEADER_BYTES + field(file, sound, 0, 4), held_bytes);
    pcm_layout layout = {.channel_count = field(file, &file->common, 0, 2),
                         .offset = sound->offset + lead,
                         .byte_count = held_bytes - lead};
    BELL_TRY(bell_facts_set_format(decoder, "aiff", read_rate(file), layout.channel_count));
    BELL_TRY(read_encoding(file, &layout));
    BELL_TRY(bell_pcm_open(decoder, &layout));
    const uint64_t held = bell_pcm_frame_count(&layout, layout.byte_count);
    const uint64_t block_count = file->size_is_unknown ? 0 : field(file, &file->common, 2, 4);
    const uint64_t claimed = bell_pcm_frame_count(&layout, block_count * layout.block_bytes);
    return bell_facts_set_length(decoder, claimed ? bell_min64(held, claimed) : held, claimed);
}

// The instrument has a sustain loop and a release loop: each a mode and the ids of two markers.
static bell_result read_markers_and_loops(const aiff_file *file) {
    file_decoder *decoder = file->decoder;
    uint32_t ids[2][2], frames[2][2] = {{0}};
    for (uint32_t i = 0; i < 4; i++)
        ids[i / 2][i % 2] = field(file, &file->instrument, 10 + i / 2 * 6 + i % 2 * 2, 2);
    uint64_t at = 2;
    for (uint32_t left = field(file, &file->marks, 0, 2); left > 0; left--) {
        const uint8_t *mark = bell_chunk_peek(&decoder->reader, &file->marks, at, 7);
        if (!mark)
            break;
        const uint32_t id = bell_big(mark, 2), frame = bell_big(mark + 2, 4), name_bytes = mark[6];
        for (uint32_t i = 0; i < 4; i++)
            if (ids[i / 2][i % 2] == id)
                frames[i / 2][i % 2] = frame;
        BELL_TRY(bell_facts_add_marker(decoder, frame));
        bell_facts_read_label(decoder, &decoder->markers.items[decoder->markers.count - 1],
                              file->marks.offset + at + 7, name_bytes);
        at += 7 + (name_bytes | 1);
    }
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t mode = field(file, &file->instrument, 8 + i * 6, 2);
        if (mode)
            BELL_TRY(bell_facts_add_loop(decoder, frames[i][0], frames[i][1],
                                         mode == 2 ? BELL_LOOP_PINGPONG : BELL_LOOP_FORWARD));
    }
    return BELL_OK;
}

bell_result bell_aiff_open(file_decoder *decoder, uint64_t offset) {
    aiff_file file = {.decoder = decoder,
                      .is_compressed = bell_peek_is(&decoder->reader, offset + 8, "AIFC")};
    BELL_TRY(find_chunks(&file, offset));
    BELL_TRY(open_samples(&file));
    return read_markers_and_loops(&file);
}
