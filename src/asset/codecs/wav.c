// Reads the chunks of a WAV file: RIFF, its big-endian twin RIFX, and RF64.
#include "asset/codecs/chunks.h"
#include "asset/codecs/facts.h"
#include "asset/codecs/marks.h"
#include "asset/codecs/pcm.h"
#include "asset/codecs/speakers.h"
#include "asset/codecs/tags.h"

enum {
    TAG_PCM = 1,
    TAG_MS_ADPCM = 2,
    TAG_FLOAT = 3,
    TAG_A_LAW = 6,
    TAG_MU_LAW = 7,
    TAG_IMA_ADPCM = 0x11,
    TAG_MPEG = 0x50,
    TAG_MP3 = 0x55,
    TAG_EXTENSIBLE = 0xFFFE,
    AMBISONIC_GUID = 0x0721, // Its second field.
};

typedef struct wav_file {
    file_decoder *decoder;
    bool big_endian, is_unsized;
    chunk format, data, fact;
    mark_chunks marks;
    uint64_t rest; // Where the chunks end.
} wav_file;

static uint64_t field(const wav_file *file, const chunk *it, uint64_t offset, uint32_t byte_count) {
    return bell_chunk_number(&file->decoder->reader, it, offset, byte_count);
}

// The size in the RIFF header is so often wrong that it is not read.
static bell_result find_chunks(wav_file *file, uint64_t start) {
    byte_reader *reader = &file->decoder->reader;
    chunk it = bell_chunks_from(start + 12, file->big_endian), large_sizes = {0};
    while (bell_chunk_next(reader, &it) && !bell_file_starts_at(reader, it.offset - 8)) {
        if (bell_chunk_is(&it, "data") && !file->data.offset) {
            if (large_sizes.offset && it.size == UINT32_MAX)
                it.size = field(file, &large_sizes, 8, 8);
            file->is_unsized = bell_chunk_mend_size(reader, &it);
            if (file->is_unsized)
                BELL_TRY(bell_check_unsized_chunk(file->decoder, &it));
            file->data = it;
        } else if (bell_chunk_is(&it, "data") && it.size) {
            bell_facts_warn(file->decoder, FLAW_LEFT_OVER);
        } else if (bell_chunk_is(&it, "fmt ") && !file->format.offset) {
            file->format = it;
        } else if (bell_chunk_is(&it, "ds64")) {
            large_sizes = it;
        } else if (bell_chunk_is(&it, "fact")) {
            file->fact = it;
        } else {
            bell_marks_note(file->decoder, &file->marks, &it);
        }
        file->rest = bell_chunk_rest(reader, &it);
    }
    if (!file->data.offset && bell_chunk_is_last(reader, &it))
        return BELL_FAIL_TRUNCATED(file->decoder, "WAV");
    if (!bell_chunk_peek(reader, &file->format, 0, 16))
        return BELL_FAIL_DAMAGED(file->decoder, "WAV", "it has no whole fmt chunk");
    return file->data.offset ? BELL_OK : BELL_FAIL_NO_AUDIO(file->decoder, "the WAV file has no data chunk");
}

static bell_result refuse_encoding(const wav_file *file, uint32_t tag, uint32_t bits) {
    static const struct {
        uint32_t first_tag, last_tag;
        const char *name;
    } known[] = {
        {TAG_MS_ADPCM, TAG_MS_ADPCM, "ADPCM"},
        {TAG_IMA_ADPCM, TAG_IMA_ADPCM, "ADPCM"},
        {0x31, 0x31, "GSM"},
        {0xFF, 0xFF, "AAC"},
        {0x160, 0x163, "WMA"},
        {0x165, 0x166, "XMA"},
        {0x2000, 0x2000, "AC-3"},
        {0x566F, 0x6771, "Vorbis"},
    };
    const char *name = "a rare encoding";
    for (size_t i = 0; i < BELL_COUNT_OF(known); i++)
        if (tag >= known[i].first_tag && tag <= known[i].last_tag)
            name = known[i].name;
    return BELL_FAIL(&file->decoder->error, BELL_ERROR_UNSUPPORTED,
                     "Export it as PCM: ffmpeg -i FILE -c:a pcm_s16le out.wav",
                     "unsupported format: a WAV file that holds %s (format tag 0x%04X, %u bits)", name, tag,
                     bits);
}

static void read_predictors(const wav_file *file, pcm_layout *layout) {
    static const int16_t standard[][2] = {{256, 0}, {512, -256}, {0, 0},     {192, 64},
                                          {240, 0}, {460, -208}, {392, -232}};
    memcpy(layout->predictors, standard, sizeof standard);
    for (size_t i = BELL_COUNT_OF(standard); i < BELL_MAX_PREDICTORS; i++)
        for (size_t j = 0; j < 2; j++)
            layout->predictors[i][j] = (int16_t)field(file, &file->format, 22 + 4 * i + 2 * j, 2);
}

// The extensible header leaves no doubt. Cool Edit marks its floats with a 1 after the plain one.
static void identify_words(const wav_file *file, pcm_layout *layout, uint32_t bits) {
    if (bits == 32 && field(file, &file->format, 16, 2) == 2 && field(file, &file->format, 18, 2) == 1) {
        layout->encoding = PCM_FLOAT;
        layout->float_bits = 15;
    } else if (bits == 24 || field(file, &file->format, 0, 2) != TAG_EXTENSIBLE) {
        bell_pcm_identify_words(file->decoder, layout, bits);
    }
}

static bell_result read_layout(const wav_file *file, uint32_t tag, pcm_layout *layout) {
    const uint32_t bits = (uint32_t)field(file, &file->format, 14, 2), channel_count = layout->channel_count;
    layout->block_bytes = (uint32_t)field(file, &file->format, 12, 2);
    if ((tag == TAG_MS_ADPCM || tag == TAG_IMA_ADPCM) && bits == 4) {
        layout->encoding = tag == TAG_MS_ADPCM ? PCM_MS_ADPCM : PCM_IMA_ADPCM;
        read_predictors(file, layout);
        return BELL_OK;
    }
    // The frame size counts only where it shows a wider container, since some writers get it wrong.
    const bool is_widened = bits > 16 && bits < 32 && layout->block_bytes == 4 * channel_count;
    layout->block_bytes = (is_widened ? 4 : (bits + 7) / 8) * channel_count;
    if (tag == TAG_PCM)
        layout->encoding = bits <= 8 ? PCM_UNSIGNED : PCM_SIGNED;
    else if (tag == TAG_FLOAT)
        layout->encoding = PCM_FLOAT;
    else if (tag == TAG_A_LAW || tag == TAG_MU_LAW)
        layout->encoding = tag == TAG_A_LAW ? PCM_A_LAW : PCM_MU_LAW;
    else
        return refuse_encoding(file, tag, bits);
    if (tag == TAG_PCM && !file->big_endian && (bits == 32 || (bits == 24 && is_widened)))
        identify_words(file, layout, bits);
    return BELL_OK;
}

// The last block of ADPCM is padded, and the fact chunk gives the true length. A length that does not end
// within that block is wrong, and is ignored.
static uint64_t claimed_frames(const wav_file *file, const pcm_layout *layout) {
    const uint64_t padded = bell_pcm_frame_count(layout, layout->byte_count);
    const uint64_t fact = field(file, &file->fact, 0, 4);
    const bool trims =
        fact && fact < padded && padded - fact < bell_pcm_frame_count(layout, layout->block_bytes);
    return trims ? fact : padded;
}

static bell_result open_samples(const wav_file *file) {
    file_decoder *decoder = file->decoder;
    const bool is_extensible = field(file, &file->format, 0, 2) == TAG_EXTENSIBLE;
    const uint32_t tag = (uint32_t)field(file, &file->format, is_extensible ? 24 : 0, 2);
    const uint64_t held_bytes = bell_min64(file->data.size, decoder->reader.end - file->data.offset);
    if (tag == TAG_MP3 || tag == TAG_MPEG) {
        BELL_TRY(bell_mp3_open(decoder, file->data.offset, file->data.offset + held_bytes));
        decoder->facts.format = "wav";
        return BELL_OK;
    }
    pcm_layout layout = {.big_endian = file->big_endian,
                         .is_unsized = file->is_unsized,
                         .channel_count = (uint32_t)field(file, &file->format, 2, 2),
                         .offset = file->data.offset,
                         .byte_count = file->data.size};
    const uint32_t rate = (uint32_t)field(file, &file->format, 4, 4);
    BELL_TRY(bell_facts_set_format(decoder, "wav", rate, layout.channel_count));
    if (is_extensible)
        bell_speakers_from_mask(decoder, (uint32_t)field(file, &file->format, 20, 4));
    if (is_extensible && field(file, &file->format, 28, 2) == AMBISONIC_GUID)
        bell_facts_warn(decoder, FLAW_UNKNOWN_SPEAKERS);
    BELL_TRY(read_layout(file, tag, &layout));
    BELL_TRY(bell_pcm_open(decoder, &layout));
    const uint64_t claimed = claimed_frames(file, &layout);
    return bell_facts_set_length(decoder, bell_min64(bell_pcm_frame_count(&layout, held_bytes), claimed),
                                 claimed);
}

bell_result bell_wav_open(file_decoder *decoder, uint64_t offset) {
    wav_file file = {.decoder = decoder, .big_endian = bell_peek_is(&decoder->reader, offset, "RIFX")};
    BELL_TRY(find_chunks(&file, offset));
    BELL_TRY(open_samples(&file));
    if (file.rest > file.data.offset)
        BELL_TRY(bell_check_rest(decoder, file.rest, bell_tags_read_trailing(decoder, file.rest)));
    return bell_marks_read(decoder, &file.marks);
}
