// Clips from what the game has in memory: an encoded file, or PCM.
#include "control/engine.h"

#include "asset/io/memory_source.h"
#include "control/clips/load.h"

enum {
    LANE_COUNT = 4
};

typedef struct bytes_origin {
    clip_origin origin;
    bell_allocator allocator;
    const void *bytes;
    size_t byte_count;
    uint64_t identity[2 + LANE_COUNT]; ///< Its kind, the length, and a hash.
    char label[256];
    char copy[];
} bytes_origin;

// A fast hash that tells files apart. It is not cryptographic, so it is no defence against deliberate
// collisions.
static void hash(uint64_t lanes[LANE_COUNT], const char *bytes, size_t byte_count) {
    uint64_t words[LANE_COUNT];
    for (size_t at = 0; at < byte_count; at += sizeof words) {
        if (byte_count - at >= sizeof words)
            memcpy(words, bytes + at, sizeof words);
        else
            memcpy(memset(words, 0, sizeof words), bytes + at, byte_count - at);
        for (size_t i = 0; i < LANE_COUNT; i++) {
            const uint64_t mixed = (lanes[i] + words[i]) * 0x9E3779B97F4A7C15U;
            lanes[i] = (mixed ^ mixed >> 32) * 0xBF58476D1CE4E5B9U;
            lanes[i] ^= lanes[i] >> 29;
        }
    }
}

typedef struct open_bytes {
    memory_source memory;
    const bell_allocator *allocator;
} open_bytes;

static void close_source(byte_source *source) {
    bell_free(((open_bytes *)source)->allocator, source);
}

static bell_result open_source(const clip_origin *origin, source_use use, source_watch *watch,
                               byte_source **source, bell_error *error) {
    (void)use;
    const bytes_origin *self = (const bytes_origin *)origin;
    open_bytes *opened = bell_allocate(&self->allocator, sizeof *opened);
    if (!opened)
        return BELL_FAIL_MEMORY(error, "an open file");
    *opened = (open_bytes){bell_memory_source(self->bytes, self->byte_count), &self->allocator};
    *source = &opened->memory.source;
    (*source)->close = close_source;
    return bell_source_add_watch(source, watch, &self->allocator, error);
}

static void close_origin(clip_origin *origin) {
    const bell_allocator allocator = ((bytes_origin *)origin)->allocator;
    bell_free(&allocator, origin);
}

bell_result bell_clip_load_bytes(bell_engine *engine, const void *bytes, size_t byte_count,
                                 const bell_clip_options *given, bell_clip *clip) {
    bell_clip_options options;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    BELL_TRY(bell_check_given(&engine->error, "bytes", bytes));
    const bool needs_copy = options.background || options.stream;
    bytes_origin *self = bell_allocate(&engine->allocator, sizeof *self + (needs_copy ? byte_count : 0));
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "a copy of the file");
    *self = (bytes_origin){.origin = {.open = open_source,
                                      .close = close_origin,
                                      .identity = self->identity,
                                      .identity_bytes = sizeof self->identity,
                                      .held_bytes = byte_count},
                           .allocator = engine->allocator,
                           .bytes = bytes,
                           .byte_count = byte_count,
                           .identity = {0, byte_count}};
    ((char *)self->identity)[1] = 'b';
    hash(self->identity + 2, bytes, byte_count);
    if (needs_copy)
        self->bytes = memcpy(self->copy, bytes, byte_count);
    if (options.name)
        self->origin.label = memcpy(self->label, options.name, strlen(options.name) + 1);
    return bell_clip_load_origin(engine, &self->origin, &options, clip);
}

static bell_result fill_with_pcm(bell_engine *engine, clip_content *content, clip_data *data,
                                 const float *interleaved) {
    const uint64_t byte_count = bell_sample_bytes(data->frame_count, data->channel_count);
    BELL_TRY(bell_budget_take(engine, byte_count, "the samples", &engine->error));
    data->samples = byte_count <= SIZE_MAX ? bell_allocate(&engine->allocator, (size_t)byte_count) : NULL;
    if (!data->samples) {
        bell_budget_return(engine, byte_count);
        return BELL_FAIL_MEMORY(&engine->error, "a clip");
    }
    BELL_TRY(bell_check_samples(&engine->error, interleaved, data->frame_count, data->channel_count));
    for (size_t channel = 0; channel < data->channel_count; channel++)
        for (size_t frame = 0; frame < data->frame_count; frame++)
            data->samples[channel * data->frame_count + frame] =
                interleaved[frame * data->channel_count + channel];
    BELL_TRY(bell_content_edit(engine, &content->mode, data, &engine->error));
    return bell_content_fill(engine, content, data, &engine->error);
}

bell_result bell_clip_load_pcm(bell_engine *engine, const float *samples, uint32_t frame_count,
                               uint32_t channel_count, uint32_t sample_rate, const bell_clip_options *given,
                               bell_clip *clip) {
    bell_clip_options options;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    BELL_TRY(bell_check_given(&engine->error, "samples", samples));
    BELL_TRY(bell_check_range(&engine->error, "frame_count", frame_count, 0, BELL_MAX_CLIP_FRAMES));
    BELL_TRY(bell_check_range(&engine->error, "channel_count", channel_count, CHANNEL_COUNT_RANGE));
    BELL_TRY(bell_check_range(&engine->error, "sample_rate", sample_rate, CLIP_RATE_RANGE));
    if (options.stream)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT,
                         "To write PCM as it plays, see bell_push_create.", "PCM cannot be streamed");
    clip_entry *entry = bell_clip_named(engine, options.name);
    BELL_TRY(bell_clip_check_room(engine, entry));
    clip_content *content;
    BELL_TRY(bell_content_create(engine, WIRE_SOURCE_SAMPLES, NULL,
                                 (load_mode){options.edit, options.user, false}, &content));
    clip_data data = {
        .format = "pcm", .rate = sample_rate, .channel_count = channel_count, .frame_count = frame_count};
    bell_result result = fill_with_pcm(engine, content, &data, samples);
    if (result == BELL_OK)
        result = bell_clip_publish(engine, entry, options.name, content, clip);
    bell_content_discard(engine, &data);
    bell_content_drop(engine, content);
    return result;
}
