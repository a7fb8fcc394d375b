// The codec for tracker modules.
//
// What a module sounds like at any place depends on all that came before. So a seek plays up to the place,
// from the start if it lies behind, and gives the very samples of a straight read.
#include "asset/codecs/module.h"

#include "asset/codecs/facts.h"

#if BELL_WITH_OPENMPT

#include "asset/codecs/module_player.h"
#include "asset/codecs/module_survey.h"

#include <libopenmpt/libopenmpt.h>

enum {
    MAX_FILE_MEBIBYTES = 256,
    SEAM_FRAMES = 48, // As long as the library takes to end a note.
    // A stream asks for a loop's start in whole windows, so for up to this much before it.
    LEAD_FRAMES = 16 * MODULE_BLOCK_FRAMES,
    PLAYER_BYTES = 1536 * 1024, // What the library takes before it has any song.
    SPARE_BLOCKS = 16,          // How many the spare may play for each that is heard.
};

typedef struct module_codec {
    module_file file;
    module_length length;
    module_player player;
    // As a stream nears its end, this one plays its way to the restart position, so that a loop need not wait
    // for that.
    module_player spare;
    float lead_in[2][SEAM_FRAMES]; // What comes before the restart position.
    module_block block;
} module_codec;

static bell_result seek_module(void *codec, uint32_t frame) {
    module_codec *self = codec;
    const bool is_behind = !self->player.library || frame < self->player.frame;
    if (is_behind && self->spare.library && frame >= self->spare.frame) {
        bell_player_stop(&self->player);
        self->player = self->spare;
        self->spare = (module_player){0};
        return BELL_OK;
    }
    return is_behind ? bell_player_start(&self->player, &self->file) : BELL_OK;
}

static bell_result prepare_loop(module_codec *self) {
    const source_watch *watch = self->file.decoder->watch;
    const module_length *length = &self->length;
    if (!watch || !watch->is_for_voice || self->player.frame <= length->restart_frame)
        return BELL_OK;
    const int64_t frames_left = (int64_t)length->frame_count - self->player.frame - MODULE_BLOCK_FRAMES;
    const int64_t due_frame =
        (int64_t)length->restart_frame - LEAD_FRAMES - SPARE_BLOCKS * (frames_left > 0 ? frames_left : 0);
    for (uint32_t i = 0; i < SPARE_BLOCKS && self->spare.frame < due_frame; i++) {
        if (!self->spare.library)
            BELL_TRY(bell_player_start(&self->spare, &self->file));
        BELL_TRY(bell_player_render(&self->spare, &self->block));
    }
    return BELL_OK;
}

// Notes still sound as the song ends, where a tracker would ramp them out. So the last millisecond fades to
// what leads into the restart position, which at frame 0 is silence, and the loop has no click.
static void smooth_seam(module_codec *self) {
    module_block *block = &self->block;
    for (uint32_t i = 0; i < SEAM_FRAMES; i++) {
        // Outside the block these wrap round to large numbers.
        const uint32_t before_restart = self->length.restart_frame - SEAM_FRAMES + i - block->first_frame;
        const uint32_t before_end = self->length.frame_count - SEAM_FRAMES + i - block->first_frame;
        for (uint32_t c = 0; c < 2; c++) {
            float *samples = block->channels[c];
            if (before_restart < block->frame_count)
                self->lead_in[c][i] = samples[before_restart];
            if (before_end < block->frame_count)
                samples[before_end] +=
                    (self->lead_in[c][i] - samples[before_end]) * (float)(i + 1) / SEAM_FRAMES;
        }
    }
}

static bell_result next_module(void *codec, decoded_span *span) {
    module_codec *self = codec;
    const module_block *block = &self->block;
    BELL_TRY(prepare_loop(self));
    // The block is played even if the read is then cancelled, and may hold the lead-in.
    const bell_result result = bell_player_render(&self->player, &self->block);
    smooth_seam(self);
    *span =
        (decoded_span){block->first_frame, block->frame_count, 1, {block->channels[0], block->channels[1]}};
    return result;
}

static void close_module(void *codec) {
    module_codec *self = codec;
    bell_player_stop(&self->player);
    bell_player_stop(&self->spare);
    bell_free(&self->file.decoder->allocator, self->file.bytes);
}

bool bell_module_probe(byte_reader *reader) {
    const uint64_t wanted = bell_min64(openmpt_probe_file_header_get_recommended_size(), BELL_PEEK_BYTES);
    const size_t count = (size_t)bell_min64(wanted, reader->end);
    const uint8_t *bytes = bell_peek(reader, 0, count);
    return bytes &&
           openmpt_probe_file_header(OPENMPT_PROBE_FILE_HEADER_FLAGS_DEFAULT, bytes, count, reader->end,
                                     openmpt_log_func_silent, NULL, openmpt_error_func_ignore, NULL, NULL,
                                     NULL) == OPENMPT_PROBE_FILE_HEADER_RESULT_SUCCESS;
}

// The whole file is kept, since each start parses it again.
static bell_result read_file(module_file *file, uint64_t *unpacked_bytes) {
    file_decoder *decoder = file->decoder;
    byte_reader *reader = &decoder->reader;
    if (reader->end > (uint64_t)MAX_FILE_MEBIBYTES << 20)
        return BELL_FAIL(&decoder->error, BELL_ERROR_LIMIT, BELL_HINT_CONVERT,
                         "the module is larger than %d MiB, which is the limit", MAX_FILE_MEBIBYTES);
    const module_kind kind = bell_module_kind(reader);
    file->byte_count = (size_t)reader->end;
    file->bytes = bell_allocate(&decoder->allocator, file->byte_count);
    if (!file->bytes)
        return BELL_FAIL_MEMORY(&decoder->error, "the module");
    if (bell_peek_copy(reader, 0, file->bytes, file->byte_count) < file->byte_count)
        return reader->failure.code;
    const module_survey survey = bell_module_survey(kind, file->bytes, file->byte_count);
    if (survey.missing)
        return BELL_FAIL(&decoder->error, BELL_ERROR_FORMAT, BELL_HINT_COPY_AGAIN,
                         "the module is truncated or damaged: %s runs past the end of the file",
                         survey.missing);
    if (survey.unpacked_bytes > BELL_MAX_UNPACKED_MODULE_BYTES)
        return BELL_FAIL_MODULE_SIZE(&decoder->error);
    if (survey.lacks_tail)
        bell_facts_warn(decoder, FLAW_TRUNCATED);
    *unpacked_bytes = bell_max64(survey.unpacked_bytes, file->byte_count);
    return BELL_OK;
}

static uint32_t held_bytes_of(const module_codec *self, uint64_t unpacked_bytes) {
    const uint64_t player_count = self->length.restart_frame > LEAD_FRAMES ? 2 : 1;
    return (uint32_t)(self->file.byte_count +
                      player_count * (PLAYER_BYTES + unpacked_bytes + self->length.pattern_bytes));
}

bell_result bell_module_open(file_decoder *decoder) {
    static const codec_methods methods = {seek_module, next_module, close_module, .searches = false};
    module_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    self->file.decoder = decoder;
    uint64_t unpacked_bytes = 0;
    BELL_TRY(read_file(&self->file, &unpacked_bytes));
    BELL_TRY(bell_module_measure(&self->file, &self->block, &self->length));
    const module_length length = self->length;
    if (length.frame_count == 0)
        return BELL_FAIL_NO_AUDIO(decoder, "the module has no pattern to play");
    BELL_TRY(bell_facts_set_format(decoder, "module", MODULE_RATE, 2));
    BELL_TRY(bell_facts_set_length(decoder, length.frame_count, 0));
    decoder->facts.decoder_bytes = held_bytes_of(self, unpacked_bytes);
    return length.restart_frame
               ? bell_facts_add_loop(decoder, length.restart_frame, length.frame_count, BELL_LOOP_FORWARD)
               : BELL_OK;
}

#else

bool bell_module_probe(byte_reader *reader) {
    (void)reader;
    return false;
}

bell_result bell_module_open(file_decoder *decoder) {
    return BELL_FAIL_NOT_BUILT(decoder, "a tracker module", "BELL_WITH_OPENMPT");
}

#endif
