// JavaScript's access to each side's copy of a stream's cache or a pushed clip's ring.
#include "host/wasm/feeds.h"

#include "control/engine.h"
#include "host/os/files.h"

double bell_windows_next(wire_windows *cache, double first_ticket) {
    window_reader reader;
    reader.cache = cache;
    reader.first_ticket = (uint64_t)first_ticket;
    return (double)bell_reader_next(&reader).ticket;
}

double bell_windows_skip_ahead(wire_windows *cache, double missed_ticket) {
    window_reader reader;
    reader.cache = cache;
    bell_reader_skip_ahead(&reader, (window_request){.ticket = (uint64_t)missed_ticket});
    return (double)reader.first_ticket;
}

float *bell_windows_take(wire_windows *cache, double ticket, uint32_t channel_count) {
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        if (cache->windows[place].wanted == (uint64_t)ticket) {
            cache->windows[place].held = (uint64_t)ticket;
            return bell_window_samples(cache, place, channel_count);
        }
    }
    return NULL;
}

void bell_windows_fail(wire_windows *cache) {
    cache->has_failed = true;
}

bool bell_windows_have_failed(const wire_windows *cache) {
    return cache->has_failed;
}

uint32_t bell_window_frames(void) {
    return WIRE_WINDOW_FRAMES;
}

double bell_window_start(double ticket) {
    return (double)bell_ticket_window_number((uint64_t)ticket) * WIRE_WINDOW_FRAMES;
}

struct feeder {
    clip_origin origin;
    bell_allocator allocator;
    const char *path;
    window_reader reader;
};

static bell_result open_origin(const clip_origin *origin, source_use use, source_watch *watch,
                               byte_source **source, bell_error *error) {
    (void)use, (void)watch;
    const feeder *self = (const feeder *)origin;
    BELL_TRY(bell_file_source_open(NULL, &self->allocator, self->path, source, error));
    return origin->layout ? bell_source_add_checks(source, origin->layout, &self->allocator, error) : BELL_OK;
}

feeder *bell_feeder_open(const char *path, artifact_layout *layout, sha256_digest *digests, uint32_t rate,
                         uint32_t channel_count, uint32_t frame_count) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    // Only the first place of its cache is used.
    const size_t cache_bytes = sizeof(wire_windows) + sizeof(float) * WIRE_WINDOW_FRAMES * channel_count;
    feeder *self = bell_allocate_zeroed(&allocator, 1, bell_align(sizeof *self) + cache_bytes);
    if (!self)
        return NULL;
    if (layout)
        layout->digests = digests;
    *self = (feeder){.origin = {.open = open_origin, .layout = layout},
                     .allocator = allocator,
                     .path = path,
                     .reader = {.cache = (wire_windows *)((char *)self + bell_align(sizeof *self)),
                                .origin = &self->origin,
                                .allocator = &self->allocator,
                                .rate = rate,
                                .channel_count = channel_count,
                                .frame_count = frame_count}};
    return self;
}

const float *bell_feeder_fill(feeder *self, double ticket, bell_error *error) {
    window_reader *reader = &self->reader;
    if ((!reader->decoder && bell_reader_open(reader, error) != BELL_OK) ||
        bell_reader_fill(reader, (window_request){.ticket = (uint64_t)ticket}, error) != BELL_OK)
        return NULL;
    return reader->cache->samples;
}

void bell_feeder_close(feeder *self) {
    const bell_allocator allocator = self->allocator;
    bell_reader_close(&self->reader);
    bell_free(&allocator, self);
}

wire_pushed *bell_ring_of(bell_engine *engine, bell_clip clip) {
    clip_record *record;
    return bell_clip_resolve(engine, clip, &record) == BELL_OK ? record->content->queue->ring : NULL;
}

size_t bell_ring_header_bytes(void) {
    return sizeof(wire_pushed);
}

uint32_t bell_ring_written(const wire_pushed *ring) {
    return ring->written;
}

bool bell_ring_is_final(const wire_pushed *ring) {
    return ring->is_final;
}

uint32_t bell_ring_played(const wire_pushed *ring) {
    return ring->played;
}

void bell_ring_set_played(wire_pushed *ring, uint32_t played) {
    ring->played = played;
}

void bell_ring_set_written(wire_pushed *ring, uint32_t written, bool is_final) {
    ring->written = written;
    ring->is_final = is_final;
}

float *bell_ring_samples(wire_pushed *ring, uint32_t channel, uint32_t frame) {
    return ring->samples + channel * ring->capacity_frames + (frame & (ring->capacity_frames - 1));
}

uint32_t bell_ring_run(const wire_pushed *ring, uint32_t frame) {
    return ring->capacity_frames - (frame & (ring->capacity_frames - 1));
}
