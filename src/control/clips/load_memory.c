// Clips from a file that the game has in memory.
#include "control/engine.h"

#include "asset/io/memory_origin.h"
#include "control/clips/load.h"

enum {
    LANE_COUNT = 4
};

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

bell_result bell_clip_load_bytes(bell_engine *engine, const void *bytes, size_t byte_count,
                                 const bell_clip_options *given, bell_clip *clip) {
    bell_clip_options options;
    BELL_TRY(bell_clip_begin_load(engine, given, &options, clip));
    BELL_TRY(bell_check_given(&engine->error, "bytes", bytes));
    const bool needs_copy = options.background || options.stream || options.on_demand;
    memory_origin *self =
        bell_memory_origin_create(&engine->allocator, needs_copy ? NULL : bytes, byte_count, options.name);
    if (!self)
        return BELL_FAIL_MEMORY(&engine->error, "a copy of the file");
    if (needs_copy)
        memcpy(self->copy, bytes, byte_count);
    // Its kind, the length, and a hash.
    _Static_assert(BELL_COUNT_OF(self->identity) == 2 + LANE_COUNT, "the identity fills its room");
    ((char *)self->identity)[1] = 'b';
    self->identity[1] = byte_count;
    hash(self->identity + 2, bytes, byte_count);
    self->origin.identity = self->identity;
    self->origin.identity_bytes = sizeof self->identity;
    return bell_clip_load_origin(engine, &self->origin, &options, clip);
}
