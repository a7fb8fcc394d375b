// The worklet's end of host/emscripten/parcel.h. It hands the mixer what parcels bring, and writes bulletins.
#include "host/emscripten/parcel.h"

#include "base/memory.h"
#include "host/wasm/render_exports.h"

_Static_assert(WORKLET_WINDOW_COUNT == (int)WIRE_WINDOW_COUNT, "a bulletin has a ticket for each place");

/// A stream or a ring that the mixer has, or gets with the next packet.
typedef struct held_feed {
    uint32_t resource, failure_count;
    bool is_stream;
    void *windows[WIRE_WINDOW_COUNT]; ///< As in its cache, which is freed before them.
} held_feed;

typedef struct receiver {
    worklet *mixer;
    bell_allocator allocator;
    BELL_ARRAY(void *) unbound; ///< The resources for the next packet.
    BELL_ARRAY(held_feed) feeds;
    uint32_t bound_feed_count; ///< The rest come with the next packet.
    BELL_ARRAY(uint64_t) bulletin;
    byte_span bulletin_span;
} receiver;

/// Returns NULL if memory is short. It lasts as long as the module.
BELL_EXPORT(bell_receiver_open) receiver *bell_receiver_open(worklet *mixer);

/// Takes a parcel, and `bytes`, which are from bell_worklet_allocate. After false, for want of memory, the
/// mixer cannot go on.
BELL_EXPORT(bell_receiver_take)
bool bell_receiver_take(receiver *self, parcel_kind kind, uint32_t target, double value, void *bytes,
                        size_t byte_count);

/// Writes a bulletin, and allocates nothing. NULL before the first packet.
BELL_EXPORT(bell_receiver_write) const byte_span *bell_receiver_write(receiver *self);

receiver *bell_receiver_open(worklet *mixer) {
    receiver *self = mixer ? bell_worklet_allocate(sizeof *self) : NULL;
    if (self)
        *self = (receiver){.mixer = mixer, .allocator = bell_allocator_or_default(NULL)};
    return self;
}

static bool add_resource(receiver *self, void *memory) {
    if (!memory || !BELL_RESERVE(&self->allocator, self->unbound, self->unbound.count + 1))
        return false;
    self->unbound.items[self->unbound.count++] = memory;
    return true;
}

static bool add_feed(receiver *self, uint32_t resource, void *memory, bool is_stream) {
    if (!BELL_RESERVE(&self->allocator, self->feeds, self->feeds.count + 1))
        return false;
    self->feeds.items[self->feeds.count++] = (held_feed){.resource = resource, .is_stream = is_stream};
    return add_resource(self, memory);
}

static held_feed *find_feed(const receiver *self, uint32_t resource) {
    held_feed *feed = self->feeds.items;
    while (feed->resource != resource)
        feed++;
    return feed;
}

static wire_windows *open_cache(const receiver *self, const stream_opening *opening) {
    wire_windows *cache = bell_allocate_zeroed(&self->allocator, 1, sizeof *cache);
    if (!cache)
        return NULL;
    cache->stream = opening->stream;
    cache->has_failed = opening->has_failed;
    cache->last_serial = opening->last_serial;
    for (uint32_t place = 0; place < OPENING_WINDOW_COUNT; place++)
        cache->windows[place].wanted = opening->tickets[place];
    return cache;
}

static bool apply(receiver *self, const wire_packet *packet, size_t report_bytes) {
    const size_t room = sizeof(bulletin) + self->feeds.count * sizeof(feed_news) + report_bytes;
    if (!BELL_RESERVE(&self->allocator, self->bulletin, room / sizeof(uint64_t) + 1) ||
        !bell_worklet_apply(self->mixer, packet, self->unbound.items, report_bytes))
        return false;
    self->unbound.count = 0;
    for (uint32_t i = self->feeds.count; i-- > 0;) {
        held_feed *feed = &self->feeds.items[i];
        if (bell_worklet_resource(self->mixer, feed->resource))
            continue;
        for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++)
            bell_worklet_free(feed->windows[place]);
        *feed = self->feeds.items[--self->feeds.count];
    }
    self->bound_feed_count = self->feeds.count;
    return true;
}

// Returns the memory to free: what the place had before, or the window itself if it is no longer wanted.
static void *place_window(const receiver *self, uint32_t resource, uint64_t ticket, void *memory) {
    wire_windows *cache = bell_worklet_resource(self->mixer, resource);
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        wire_window *window = &cache->windows[place];
        if (window->wanted != ticket)
            continue;
        void *before = window->memory;
        window->memory = find_feed(self, resource)->windows[place] = memory;
        window->held = ticket;
        return before;
    }
    return memory;
}

bool bell_receiver_take(receiver *self, parcel_kind kind, uint32_t target, double value, void *bytes,
                        size_t byte_count) {
    bool has_room = true;
    switch (kind) {
    case PARCEL_RESOURCE:
        return add_resource(self, bytes);
    case PARCEL_RING:
        return add_feed(self, target, bytes, false);
    case PARCEL_STREAM:
        has_room = add_feed(self, target, open_cache(self, bytes), true);
        break;
    case PARCEL_PACKET:
        has_room = apply(self, bytes, (size_t)value);
        break;
    case PARCEL_WINDOW:
        bytes = place_window(self, target, (uint64_t)value, bytes);
        break;
    case PARCEL_FAILURE:
        find_feed(self, target)->failure_count++;
        ((wire_windows *)bell_worklet_resource(self->mixer, target))->has_failed = true;
        break;
    case PARCEL_PATCH:
        memcpy((char *)bell_worklet_resource(self->mixer, target) + (size_t)value, bytes, byte_count);
        break;
    }
    bell_worklet_free(bytes);
    return has_room;
}

static void describe(const receiver *self, const held_feed *feed, feed_news *news) {
    const void *memory = bell_worklet_resource(self->mixer, feed->resource);
    *news = (feed_news){.resource = feed->resource, .failure_count = feed->failure_count};
    if (!feed->is_stream) {
        news->played = ((const wire_pushed *)memory)->played;
        return;
    }
    const wire_windows *cache = memory;
    news->has_failed = cache->has_failed;
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++)
        if (cache->windows[place].wanted != cache->windows[place].held)
            news->tickets[place] = cache->windows[place].wanted;
}

const byte_span *bell_receiver_write(receiver *self) {
    const byte_span *report = bell_worklet_report(self->mixer);
    if (!report)
        return NULL;
    bulletin *news = (bulletin *)self->bulletin.items;
    *news = (bulletin){self->bound_feed_count, (uint32_t)report->byte_count};
    for (uint32_t i = 0; i < news->feed_count; i++)
        describe(self, &self->feeds.items[i], &news->feeds[i]);
    char *end = memcpy(news->feeds + news->feed_count, report->bytes, report->byte_count);
    self->bulletin_span = (byte_span){news, (size_t)(end - (char *)news) + report->byte_count};
    return &self->bulletin_span;
}
