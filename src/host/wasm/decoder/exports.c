// Opens a file that JavaScript reads, and decodes it into records and samples.
#include "host/wasm/decoder/exports.h"

#include "asset/codecs/codec.h"
#include "asset/decode/damage.h"

#include <bellcote/take.h>

#include <string.h>

struct open_file {
    byte_source page;
    byte_source *source; // That, or the checks around it.
    uint64_t stored_bytes;
    bell_allocator allocator;
    source_watch watch;
    file_decoder *decoder;
    file_record *record;
    clip_data data;
    file_result result;
};

static void ignore_lock(void *user, bool is_locked) {
    (void)user, (void)is_locked;
}

static table_shelf shelf = {.set_locked = ignore_lock};

static bell_result read_page(byte_source *source, uint64_t offset, void *bytes, size_t byte_count,
                             bell_error *error) {
    (void)source;
    return bell_page_read((double)offset, bytes, byte_count, error);
}

static void close_page(byte_source *source) {
    (void)source;
}

static open_file *open_source(double byte_count, artifact_layout *layout, sha256_digest *digests,
                              bell_error *error) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    open_file *self = bell_allocate(&allocator, sizeof *self);
    if (!self) {
        (void)BELL_FAIL_MEMORY(error, "an open file");
        return NULL;
    }
    *self = (open_file){.page = {read_page, close_page, (uint64_t)byte_count},
                        .source = &self->page,
                        .stored_bytes = (uint64_t)byte_count,
                        .allocator = allocator};
    if (!layout)
        return self;
    layout->digests = digests;
    if (bell_source_add_checks(&self->source, layout, &allocator, error) == BELL_OK)
        return self;
    bell_file_close(self);
    return NULL;
}

open_file *bell_file_open(double byte_count, artifact_layout *layout, sha256_digest *digests,
                          bell_error *error) {
    open_file *self = open_source(byte_count, layout, digests, error);
    if (!self)
        return NULL;
    const decode_setup setup = {.allocator = &self->allocator, .watch = &self->watch, .shelf = &shelf};
    if (bell_decode_open(self->source, &setup, &self->decoder, error) == BELL_OK)
        return self;
    bell_file_close(self);
    return NULL;
}

bool bell_file_check(double byte_count, artifact_layout *layout, sha256_digest *digests, bell_error *error) {
    open_file *self = open_source(byte_count, layout, digests, error);
    const bool is_whole = self && bell_source_check_all(self->source, layout, error) == BELL_OK;
    bell_file_close(self);
    return is_whole;
}

void bell_file_stand_in(open_file *self, const char *format, double byte_count) {
    self->decoder->facts.format = format;
    self->decoder->facts.depth = DEPTH_LOSSY;
    self->stored_bytes = (uint64_t)byte_count;
}

static void forget_result(open_file *self) {
    bell_clip_data_free(&self->data, &self->allocator);
    bell_free(&self->allocator, self->record);
    self->record = NULL;
    self->result = (file_result){0};
}

static bell_result write_record(open_file *self, const audio_facts *facts, bell_error *error) {
    file_record *record = self->record = bell_allocate_zeroed(&self->allocator, 1, bell_record_bytes(facts));
    if (!record)
        return BELL_FAIL_MEMORY(error, "a clip");
    record->facts = *facts;
    strncpy(record->format, facts->format, sizeof record->format - 1);
    const audio_facts *own = bell_record_facts(record);
    for (uint32_t i = 0; i < facts->loop_count; i++)
        ((bell_loop *)own->loops)[i] = facts->loops[i];
    for (uint32_t i = 0; i < facts->marker_count; i++) {
        record->markers[i] = facts->markers[i];
        ((uint32_t *)own->marker_lengths)[i] = facts->marker_lengths[i];
    }
    self->result.record = (byte_span){record, bell_record_bytes(facts)};
    return BELL_OK;
}

static bell_result read_frames(void *decoder, uint32_t first_frame, uint32_t count, float *const *channels,
                               bell_error *error) {
    return bell_decode_read(decoder, first_frame, count, channels, error);
}

// Cleaning cuts the sound down, and its loops and markers with it.
static bell_result clean(open_file *self, bell_storage storage, audio_facts *facts, bell_error *error) {
    clip_data *data = &self->data;
    BELL_TRY(bell_clip_data_set_facts(data, facts, &self->allocator, error));
    BELL_TRY(bell_clip_data_edit(data, bell_take_clean, NULL, &self->allocator, error));
    facts->channel_count = data->channel_count;
    facts->speaker_mask = data->speaker_mask;
    facts->frame_count = data->frame_count;
    facts->loops = data->loops;
    facts->loop_count = data->loop_count;
    facts->markers = data->markers;
    facts->marker_count = data->marker_count;
    return bell_clip_data_store(data, storage, &self->allocator, error);
}

static bell_result load(open_file *self, const load_order *order, bell_error *error) {
    const audio_facts *found = bell_decode_facts(self->decoder);
    clip_data *data = &self->data;
    load_plan plan;
    do {
        forget_result(self);
        plan = bell_plan_load(&order->mode, found, self->stored_bytes);
        *data = plan.data;
        if (plan.has_samples && bell_samples_bytes(bell_clip_data_view(data)) <= order->max_bytes)
            BELL_TRY(bell_clip_data_fill(data, read_frames, self->decoder, &self->allocator, error));
    } while (found->depth != data->depth);
    if (plan.is_encoded && bell_decode_can_find_damage(self->decoder))
        BELL_TRY(bell_decode_find_damage(self->decoder, error));
    audio_facts facts = *found;
    facts.depth = data->depth;
    if (order->is_cleaned && data->samples)
        BELL_TRY(clean(self, order->mode.storage, &facts, error));
    BELL_TRY(write_record(self, &facts, error));
    self->record->sample_format = data->sample_format;
    self->record->head_frame_count = data->head_frame_count;
    self->record->has_samples = plan.has_samples;
    self->record->encoded_bytes = plan.is_encoded ? self->stored_bytes : 0;
    self->result.samples = (byte_span){data->samples, (size_t)bell_clip_data_bytes(data)};
    self->result.is_streamed = order->mode.is_stream || plan.is_encoded;
    return BELL_OK;
}

const file_result *bell_file_load(open_file *self, const load_order *order, bell_error *error) {
    return load(self, order, error) == BELL_OK ? &self->result : NULL;
}

// Makes room for a result's samples.
static bell_result reserve(open_file *self, uint64_t byte_count, bell_error *error) {
    forget_result(self);
    self->data.samples = byte_count <= INT32_MAX ? bell_allocate(&self->allocator, (size_t)byte_count) : NULL;
    self->result.samples = (byte_span){self->data.samples, (size_t)byte_count};
    return self->data.samples ? BELL_OK : BELL_FAIL_MEMORY(error, "the samples");
}

static bell_result decode(open_file *self, double first_frame, double frame_count, bell_error *error) {
    const audio_facts *facts = bell_decode_facts(self->decoder);
    BELL_TRY(bell_check_range(error, "frame", first_frame, 0, facts->frame_count));
    const uint32_t first = (uint32_t)first_frame, rest = facts->frame_count - first;
    const uint32_t count = frame_count < rest ? (uint32_t)frame_count : rest;
    BELL_TRY(reserve(self, (uint64_t)count * facts->channel_count * sizeof(float), error));
    BELL_TRY(bell_decode_read_interleaved(self->decoder, first, count, self->data.samples, error));
    return write_record(self, facts, error);
}

const file_result *bell_file_decode(open_file *self, double first_frame, double frame_count,
                                    bell_error *error) {
    return decode(self, first_frame, frame_count, error) == BELL_OK ? &self->result : NULL;
}

bool bell_file_play(open_file *self, uint32_t rate, uint32_t channel_count, uint32_t frame_count,
                    bool is_remote, bell_error *error) {
    self->watch.is_for_voice = true;
    bell_decode_avoid_searches(self->decoder, is_remote);
    return bell_decode_expect(self->decoder, rate, channel_count, frame_count, error) == BELL_OK;
}

const file_result *bell_file_window(open_file *self, uint32_t number, sample_format format,
                                    bell_error *error) {
    sample_view window = {NULL, WIRE_WINDOW_FRAMES, bell_decode_facts(self->decoder)->channel_count, format};
    if (reserve(self, bell_samples_bytes(window), error) != BELL_OK)
        return NULL;
    window.memory = memset(self->data.samples, 0, self->result.samples.byte_count);
    return bell_decode_window(self->decoder, number, window, error) == BELL_OK ? &self->result : NULL;
}

void bell_file_close(open_file *self) {
    if (!self)
        return;
    const bell_allocator allocator = self->allocator;
    forget_result(self);
    bell_decode_close(self->decoder);
    self->source->close(self->source);
    bell_free(&allocator, self);
}
