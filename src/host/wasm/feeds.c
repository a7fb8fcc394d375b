// JavaScript's access to each side's copy of a stream's cache or a pushed clip's ring.
#include "host/wasm/feeds.h"

#include "control/engine.h"

enum {
    MOST_SKIPPED_WINDOWS = 6
};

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
    // The furthest window may be seconds away, and the voice is silent until it gets there.
    const uint64_t limit =
        (uint64_t)bell_windows_next(cache, 0) + bell_window_ticket(MOST_SKIPPED_WINDOWS, 0);
    return (double)bell_min64(reader.first_ticket, limit);
}

void *bell_windows_take(wire_windows *cache, double ticket) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        wire_window *window = &cache->windows[place];
        if (window->wanted == (uint64_t)ticket && bell_window_allocate(cache, place, &allocator)) {
            window->held = (uint64_t)ticket;
            return window->memory;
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

void bell_ring_append(wire_pushed *ring, const float *samples, uint32_t channel_count, uint32_t frame_count,
                      uint32_t max_frames) {
    const uint32_t written = ring->written;
    if ((int32_t)(written - ring->played) >= (int32_t)max_frames)
        return;
    for (uint32_t channel = 0; channel < channel_count; channel++)
        for (uint32_t i = 0; i < frame_count; i++)
            *bell_ring_samples(ring, channel, written + i) = *samples++;
    ring->written = written + frame_count;
}

float *bell_ring_samples(wire_pushed *ring, uint32_t channel, uint32_t frame) {
    return ring->samples + channel * ring->capacity_frames + (frame & (ring->capacity_frames - 1));
}

uint32_t bell_ring_run(const wire_pushed *ring, uint32_t frame) {
    return ring->capacity_frames - (frame & (ring->capacity_frames - 1));
}
