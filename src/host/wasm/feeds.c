// JavaScript's access to each side's copy of a stream's cache or a pushed clip's ring.
#include "host/wasm/feeds.h"

#include "control/engine.h"
#include "host/os/files.h"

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
    wire_windows cache; ///< Only its first place is used.
    byte_span window;
};

static bell_result open_origin(const clip_origin *origin, source_use use, source_watch *watch,
                               byte_source **source, bell_error *error) {
    (void)use, (void)watch;
    const feeder *self = (const feeder *)origin;
    BELL_TRY(bell_file_source_open(NULL, &self->allocator, self->path, source, error));
    return origin->layout ? bell_source_add_checks(source, origin->layout, &self->allocator, error) : BELL_OK;
}

feeder *bell_feeder_open(const char *path, artifact_layout *layout, sha256_digest *digests, uint32_t rate,
                         uint32_t channel_count, uint32_t frame_count, sample_format format) {
    const bell_allocator allocator = bell_allocator_or_default(NULL);
    const wire_stream stream = {.channel_count = channel_count, .format = format};
    const size_t window_bytes = bell_window_bytes(&stream);
    feeder *self = bell_allocate_zeroed(&allocator, 1, bell_align(sizeof *self) + window_bytes);
    if (!self)
        return NULL;
    if (layout)
        layout->digests = digests;
    self->origin.open = open_origin;
    self->origin.layout = layout;
    self->allocator = allocator;
    self->path = path;
    self->reader.cache = &self->cache;
    self->reader.origin = &self->origin;
    self->reader.allocator = &self->allocator;
    self->reader.rate = rate;
    self->reader.frame_count = frame_count;
    self->cache.stream = stream;
    self->cache.windows->memory = (char *)self + bell_align(sizeof *self);
    self->window = (byte_span){self->cache.windows->memory, window_bytes};
    return self;
}

const byte_span *bell_feeder_fill(feeder *self, double ticket, bell_error *error) {
    window_reader *reader = &self->reader;
    if ((!reader->decoder && bell_reader_open(reader, error) != BELL_OK) ||
        bell_reader_fill(reader, (window_request){.ticket = (uint64_t)ticket}, error) != BELL_OK)
        return NULL;
    return &self->window;
}

const byte_span *bell_feeder_convert(feeder *self, const float *samples) {
    bell_samples_write_window(bell_window_view(&self->cache.stream, self->cache.windows->memory), 0,
                              WIRE_WINDOW_FRAMES, samples, WIRE_WINDOW_FRAMES);
    return &self->window;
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
