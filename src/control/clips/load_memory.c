// Clips from a file that the game has in memory.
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
