// The codec that drives a game's own decoder, and checks all that it says.
#include "asset/codecs/custom.h"

#include "asset/codecs/facts.h"
#include "asset/codecs/speakers.h"

#include <math.h>
#include <string.h>

enum {
    BATCH_FRAMES = 2048,
    MAX_BIT_DEPTH = 64,
    MAX_TEXT_BYTES = 255,
};

#define HINT_MEND "Mend the decoder: custom_decoder.h says what it must do."

struct bell_custom_file {
    file_decoder *decoder;
    uint64_t offset;
};

typedef struct custom_codec {
    bell_custom_file file;
    const bell_custom_decoder *calls;
    void *state;
    bool is_open;
    uint32_t next_frame;
    float *samples;
} custom_codec;

uint64_t bell_custom_file_size(const bell_custom_file *file) {
    return file ? file->decoder->reader.end - file->offset : 0;
}

size_t bell_custom_file_read(bell_custom_file *file, uint64_t offset, void *bytes, size_t byte_count) {
    const uint64_t size = bell_custom_file_size(file);
    if (!bytes || offset >= size || bell_codec_is_cancelled(file->decoder))
        return 0;
    return bell_peek_copy(&file->decoder->reader, file->offset + offset, bytes,
                          (size_t)bell_min64(byte_count, size - offset));
}

static void close_state(custom_codec *self) {
    if (self->is_open && self->calls->close)
        self->calls->close(self->state);
    self->is_open = false;
}

// Words the failure of one of the decoder's functions, whose error may hold anything.
static bell_result pass_on(custom_codec *self, bell_result result, bell_error *said, const char *action) {
    if (result == BELL_OK)
        return self->file.decoder->reader.failure.code;
    said->message[sizeof said->message - 1] = said->hint[sizeof said->hint - 1] = '\0';
    const bell_result code = strcmp(bell_result_name(result), "unknown") != 0 ? result : BELL_ERROR_FORMAT;
    return BELL_FAIL(&self->file.decoder->error, code, *said->hint ? said->hint : NULL,
                     "the %s decoder could not %s it%s%s", self->calls->format, action,
                     *said->message ? ": " : "", said->message);
}

// Records that the decoder has broken a rule.
#define FAIL_RULE(self, wording, ...)                                                                        \
    BELL_FAIL(&(self)->file.decoder->error, BELL_ERROR_FORMAT, HINT_MEND, "the %s decoder " wording,         \
              (self)->calls->format, __VA_ARGS__)

static bell_result open_state(custom_codec *self, bell_custom_facts *facts) {
    bell_error said = {0};
    *facts = (bell_custom_facts){.size = sizeof *facts};
    self->state = NULL;
    self->next_frame = 0;
    const bell_result result = self->calls->open(&self->file, facts, &self->state, &said, self->calls->user);
    self->is_open = result == BELL_OK;
    return pass_on(self, result, &said, "open");
}

static bell_result reopen_state(custom_codec *self) {
    const audio_facts *known = &self->file.decoder->facts;
    bell_custom_facts facts;
    close_state(self);
    BELL_TRY(open_state(self, &facts));
    if (facts.sample_rate != known->rate || facts.channel_count != known->channel_count ||
        facts.frame_count != known->frame_count)
        return FAIL_RULE(self, "gave another %s on opening the file again", "rate, channel count or length");
    return BELL_OK;
}

static bell_result move_to(custom_codec *self, uint32_t frame) {
    if (!self->is_open || (!self->calls->seek && frame < self->next_frame))
        BELL_TRY(reopen_state(self));
    if (!self->calls->seek || frame == self->next_frame)
        return BELL_OK;
    bell_error said = {0};
    self->next_frame = frame;
    BELL_TRY(pass_on(self, self->calls->seek(self->state, &self->next_frame, &said), &said, "seek in"));
    if (self->next_frame > frame)
        return FAIL_RULE(self, "went to frame %u in a seek to %u", self->next_frame, frame);
    return BELL_OK;
}

static bool is_16_bit(float sample) {
    return sample >= -1 && sample < 1 && (float)(int32_t)(sample * 32768) == sample * 32768;
}

static bell_result check_samples(custom_codec *self, uint32_t frame_count) {
    const audio_facts *facts = &self->file.decoder->facts;
    for (uint32_t i = 0; i < frame_count * facts->channel_count; i++) {
        const float sample = self->samples[i];
        const char *fault = !isfinite(sample)                 ? "not finite"
                            : fabsf(sample) > BELL_MAX_SAMPLE ? "over the limit of +144 dB"
                            : facts->depth == DEPTH_16_BITS && !is_16_bit(sample)
                                ? "no 16-bit integer divided by 32768, as its bit_depth says"
                                : NULL;
        if (fault)
            return FAIL_RULE(self, "gave a sample in frame %u that is %s",
                             self->next_frame + i / facts->channel_count, fault);
    }
    return BELL_OK;
}

static bell_result read_batch(custom_codec *self, decoded_span *span) {
    const audio_facts *facts = &self->file.decoder->facts;
    const uint32_t wanted = bell_min32(BATCH_FRAMES, facts->frame_count - self->next_frame);
    uint32_t count = 0;
    bell_error said = {0};
    BELL_TRY(
        pass_on(self, self->calls->read(self->state, self->samples, wanted, &count, &said), &said, "read"));
    if (count == 0)
        return FAIL_RULE(self, "gave nothing at frame %u of the %u that it stated", self->next_frame,
                         facts->frame_count);
    if (count > wanted)
        return FAIL_RULE(self, "counted %u frames where at most %u were asked for", count, wanted);
    BELL_TRY(check_samples(self, count));
    *span = (decoded_span){self->next_frame, count, facts->channel_count, {0}};
    for (uint32_t c = 0; c < facts->channel_count; c++)
        span->channels[c] = self->samples + c;
    self->next_frame += count;
    return BELL_OK;
}

// A state that has failed could be anywhere, so the next seek makes another.
static bell_result close_if_failed(custom_codec *self, bell_result result) {
    if (result != BELL_OK)
        close_state(self);
    return result;
}

static bell_result seek_custom(void *codec, uint32_t frame) {
    return close_if_failed(codec, move_to(codec, frame));
}

static bell_result next_custom(void *codec, decoded_span *span) {
    custom_codec *self = codec;
    if (bell_codec_is_cancelled(self->file.decoder))
        return BELL_ERROR_CANCELLED;
    return close_if_failed(self, read_batch(self, span));
}

static void close_custom(void *codec) {
    custom_codec *self = codec;
    close_state(self);
    bell_free(&self->file.decoder->allocator, self->samples);
}

static bell_result check_facts(custom_codec *self, const bell_custom_facts *facts) {
    bell_error fault;
    if (bell_check_range(&fault, "sample_rate", facts->sample_rate, BELL_MIN_CLIP_RATE, BELL_MAX_CLIP_RATE) ||
        bell_check_range(&fault, "channel_count", facts->channel_count, 1, BELL_MAX_CHANNELS) ||
        bell_check_range(&fault, "frame_count", (double)facts->frame_count, 0, BELL_MAX_CLIP_FRAMES) ||
        bell_check_range(&fault, "bit_depth", facts->bit_depth, 0, MAX_BIT_DEPTH) ||
        bell_check_range(&fault, "loop_count", facts->loop_count, 0, BELL_MAX_MARKS) ||
        bell_check_range(&fault, "marker_count", facts->marker_count, 0, BELL_MAX_MARKS) ||
        (facts->loop_count && bell_check_given(&fault, "loops", facts->loops)) ||
        (facts->marker_count && bell_check_given(&fault, "markers", facts->markers)))
        return BELL_FAIL(&self->file.decoder->error, BELL_ERROR_FORMAT, "Check the file, and the decoder.",
                         "the %s decoder says that %s", self->calls->format, fault.message);
    return BELL_OK;
}

static bell_result take_marks(file_decoder *decoder, const bell_custom_facts *facts) {
    for (uint32_t i = 0; i < facts->loop_count; i++) {
        const bell_loop *loop = &facts->loops[i];
        if ((uint32_t)loop->mode > BELL_LOOP_BACKWARD)
            bell_facts_warn(decoder, FLAW_BAD_LOOP);
        else
            BELL_TRY(bell_facts_add_loop(decoder, loop->start_frame, loop->end_frame, loop->mode));
    }
    for (uint32_t i = 0; i < facts->marker_count; i++) {
        const bell_marker *marker = &facts->markers[i];
        BELL_TRY(bell_facts_add_marker(decoder, (uint32_t)bell_min64(marker->frame, UINT32_MAX)));
        bell_facts_set_label(&decoder->markers.items[i].marker, (const uint8_t *)marker->label,
                             sizeof marker->label);
    }
    return BELL_OK;
}

static bell_result open_custom(file_decoder *decoder, const custom_format *format, uint64_t offset) {
    static const codec_methods methods = {seek_custom, next_custom, close_custom, .searches = false};
    custom_codec *self = bell_codec_attach(decoder, &methods, sizeof *self);
    if (!self)
        return BELL_FAIL_MEMORY(&decoder->error, "a decoder");
    *self = (custom_codec){.file = {decoder, offset}, .calls = &format->decoder};
    bell_custom_facts facts;
    BELL_TRY(open_state(self, &facts));
    BELL_TRY(check_facts(self, &facts));
    BELL_TRY(bell_facts_set_format(decoder, format->decoder.format, facts.sample_rate, facts.channel_count));
    BELL_TRY(bell_facts_set_length(decoder, facts.frame_count, 0));
    decoder->facts.depth = facts.bit_depth ? bell_depth_of(facts.bit_depth) : DEPTH_LOSSY;
    bell_speakers_from_mask(decoder, facts.speaker_mask);
    self->samples =
        bell_allocate_zeroed(&decoder->allocator, facts.channel_count, sizeof(float) * BATCH_FRAMES);
    return self->samples ? take_marks(decoder, &facts) : BELL_FAIL_MEMORY(&decoder->error, "a decoder");
}

bell_result bell_custom_formats_add(custom_format **first, const bell_custom_decoder *given,
                                    const bell_allocator *allocator, bell_error *error) {
    BELL_TRY(bell_check_given(error, "decoder", given));
    if (given->size != sizeof *given)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, "Set it to sizeof(bell_custom_decoder).",
                         "the decoder's size is %u", given->size);
    const bell_custom_decoder calls = *given;
    BELL_TRY(bell_check_range(error, "reserved", calls.reserved, 0, 0));
    if (!calls.probe || !calls.open || !calls.read)
        return BELL_FAIL(error, BELL_ERROR_ARGUMENT, NULL, "the decoder lacks probe, open or read");
    BELL_TRY(bell_check_given(error, "format", calls.format));
    const char *extensions = calls.extensions ? calls.extensions : "";
    const size_t name_bytes = strlen(calls.format), extension_bytes = strlen(extensions);
    BELL_TRY(bell_check_range(error, "the length of format", (double)name_bytes, 1, MAX_TEXT_BYTES));
    custom_format *format = bell_allocate(allocator, sizeof *format + name_bytes + extension_bytes + 2);
    if (!format)
        return BELL_FAIL_MEMORY(error, "a decoder");
    *format = (custom_format){*first, calls, open_custom};
    format->decoder.format = memcpy(format->text, calls.format, name_bytes + 1);
    format->decoder.extensions = memcpy(format->text + name_bytes + 1, extensions, extension_bytes + 1);
    *first = format;
    return BELL_OK;
}
