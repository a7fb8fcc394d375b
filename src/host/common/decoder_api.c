// The public decoder: a source, a position, and interleaved reads.
#include <bellcote/decoder.h>

#include "asset/codecs/custom.h"
#include "asset/codecs/extensions.h"
#include "asset/decode/decoder.h"
#include "asset/io/memory_source.h"
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/sized.h"
#include "host/os/files.h"
#include "options/tables.h"

#include <string.h>

struct bell_decoder {
    bell_allocator allocator;
    custom_format *custom_formats;
    memory_source memory;
    byte_source *source;
    file_decoder *file;
    uint32_t position;
    char name[];
};

void bell_decoder_options_init(bell_decoder_options *options, size_t size) {
    bell_options_fill(&bell_decoder_table, options, size);
}

static bell_result read_options(const bell_decoder_options *given, bell_decoder_options *options,
                                bell_error *error) {
    BELL_TRY(bell_options_read(&bell_decoder_table, options, given, error));
    const bell_allocator *allocator = options->allocator;
    const bell_file_system *files = options->file_system;
    if (allocator && !(allocator->allocate && allocator->release))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the allocator lacks a function");
    if (files && !(files->open && files->read && files->seek && files->close))
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the file system lacks a function");
    return BELL_OK;
}

static bell_result open_source(bell_decoder *self, const bell_decoder_options *options,
                               const memory_source *memory, bell_error *error) {
    for (const bell_custom_decoder *const *given = options->decoders;
         BELL_HAS_CUSTOM_FORMATS && given && *given; given++)
        BELL_TRY(bell_custom_formats_add(&self->custom_formats, *given, &self->allocator, error));
    if (memory) {
        self->memory = *memory;
        self->source = &self->memory.source;
    } else {
        const bell_file_system files = bell_file_system_or_default(options->file_system);
        BELL_TRY(bell_file_source_open(&files, &self->allocator, self->name, &self->source, error));
    }
    return bell_decode_open(
        self->source, &(decode_setup){.allocator = &self->allocator, .custom_formats = self->custom_formats},
        &self->file, error);
}

// Opens `memory`, or if that is NULL, the file at `name`.
static bell_result open_decoder(const char *name, const memory_source *memory,
                                const bell_decoder_options *given, bell_decoder **decoder,
                                bell_error *error) {
    bell_decoder_options options;
    BELL_TRY(bell_check_given(error, "decoder", decoder));
    BELL_TRY(read_options(given, &options, error));
    const bell_allocator allocator = bell_allocator_or_default(options.allocator);
    const size_t name_bytes = strlen(name) + 1;
    bell_decoder *self = bell_allocate_zeroed(&allocator, 1, sizeof *self + name_bytes);
    if (!self)
        return BELL_FAIL_MEMORY(error, "a decoder");
    self->allocator = allocator;
    memcpy(self->name, name, name_bytes);
    const bell_result result = open_source(self, &options, memory, error);
    if (result == BELL_OK) {
        *decoder = self;
    } else {
        bell_error_add_subject(error, name);
        bell_decoder_close(self);
    }
    return result;
}

bell_result bell_decoder_open(const char *path, const bell_decoder_options *options, bell_decoder **decoder,
                              bell_error *error) {
    BELL_TRY(bell_check_given(error, "path", path));
    return open_decoder(path, NULL, options, decoder, error);
}

bell_result bell_decoder_open_bytes(const void *bytes, size_t byte_count, const bell_decoder_options *options,
                                    bell_decoder **decoder, bell_error *error) {
    if (byte_count > 0)
        BELL_TRY(bell_check_given(error, "bytes", bytes));
    const memory_source memory = bell_memory_source(bytes, byte_count);
    return open_decoder("the file in memory", &memory, options, decoder, error);
}

bell_result bell_decoder_get_info(const bell_decoder *decoder, bell_decoder_info *info, bell_error *error) {
    BELL_TRY(bell_check_given(error, "decoder", decoder));
    const bell_decoder_info value = bell_facts_describe(bell_decode_facts(decoder->file), decoder->position);
    return bell_sized_write(info, &value, "bell_decoder_info", error);
}

bell_result bell_decoder_read(bell_decoder *decoder, float *samples, uint32_t frame_count,
                              uint32_t *frames_read, bell_error *error) {
    BELL_TRY(bell_check_given(error, "decoder", decoder));
    BELL_TRY(bell_check_given(error, "frames_read", frames_read));
    const audio_facts *facts = bell_decode_facts(decoder->file);
    const uint32_t total = bell_min32(frame_count, facts->frame_count - decoder->position);
    *frames_read = 0;
    if (total > 0)
        BELL_TRY(bell_check_given(error, "samples", samples));
    const bell_result result =
        bell_decode_read_interleaved(decoder->file, decoder->position, total, samples, error);
    if (result != BELL_OK) {
        bell_error_add_subject(error, decoder->name);
        return result;
    }
    decoder->position += total;
    *frames_read = total;
    return BELL_OK;
}

bell_result bell_decoder_seek(bell_decoder *decoder, uint32_t frame, bell_error *error) {
    BELL_TRY(bell_check_given(error, "decoder", decoder));
    BELL_TRY(bell_check_range(error, "frame", frame, 0, bell_decode_facts(decoder->file)->frame_count));
    decoder->position = frame;
    return BELL_OK;
}

bool bell_is_audio_name(const char *name) {
    const char *dot = name ? strrchr(name, '.') : NULL;
    return dot && bell_is_audio_extension(dot + 1, NULL);
}

void bell_decoder_close(bell_decoder *decoder) {
    if (!decoder)
        return;
    const bell_allocator allocator = decoder->allocator;
    bell_decode_close(decoder->file);
    if (decoder->source)
        decoder->source->close(decoder->source);
    bell_custom_formats_free(decoder->custom_formats, &allocator);
    bell_free(&allocator, decoder);
}
