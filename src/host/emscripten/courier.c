// Carries packets, resources and feeds to the worklet, and its bulletins back.
#include "host/emscripten/courier.h"

#include "host/emscripten/browser.h"
#include "host/host.h"

/// A stream or a ring, from the packet that binds it to the one that unbinds it.
typedef struct sent_feed {
    uint32_t resource;
    uint64_t sequence;   ///< Of its packet. An earlier bulletin means another feed by that id.
    wire_windows *cache; ///< NULL for a ring. Its first place holds each window until that is sent.
    wire_pushed *ring;
    feed_news news;
    bool has_news;
    uint64_t last_ticket; ///< Windows are sent in the order of their tickets.
    uint32_t failure_count;
    bool has_failed;
    uint32_t channel_count;                   ///< Of a ring.
    uint32_t start_frames, written, is_final; ///< As the worklet's copy of it has them.
} sent_feed;

_Static_assert(offsetof(wire_pushed, is_final) - offsetof(wire_pushed, start_frames) == 2 * sizeof(uint32_t),
               "the writer's words of a ring are one patch");

static sent_feed *find_feed(const courier *self, uint32_t resource) {
    for (uint32_t i = 0; i < self->feeds.count; i++)
        if (self->feeds.items[i].resource == resource)
            return &self->feeds.items[i];
    return NULL;
}

static void send_bind(courier *self, const wire_packet *packet, const wire_bind *bind, void *memory) {
    const uint32_t id = bind->command.target;
    const resource_kind kind = self->engine->resources.records.items[id].kind;
    sent_feed feed = {.resource = id, .sequence = packet->sequence};
    if (kind == RESOURCE_WINDOWS) {
        const wire_windows *cache = feed.cache = memory;
        const stream_opening opening = {cache->stream, feed.has_failed = cache->has_failed,
                                        cache->last_serial,
                                        .tickets = {cache->windows[0].wanted, cache->windows[1].wanted}};
        bell_stage_add_parcel(self->stage, PARCEL_STREAM, id, 0, &opening, sizeof opening);
    } else if (kind == RESOURCE_PUSHED) {
        const wire_pushed *ring = feed.ring = memory;
        feed.channel_count =
            (uint32_t)((bind->byte_count - sizeof *ring) / sizeof(float) / ring->capacity_frames);
        feed.written = ring->written;
        bell_stage_add_parcel(self->stage, PARCEL_RING, id, 0, ring, (size_t)bind->byte_count);
    } else {
        bell_stage_add_parcel(self->stage, PARCEL_RESOURCE, id, 0, memory, (size_t)bind->byte_count);
        return;
    }
    self->feeds.items[self->feeds.count++] = feed;
}

static bool make_room(courier *self, const wire_packet *packet) {
    uint32_t count = self->feeds.count;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family != WIRE_RESOURCES || command->operation != WIRE_BIND)
            break; // The binds come first.
        const resource_kind kind = self->engine->resources.records.items[command->target].kind;
        count += kind == RESOURCE_WINDOWS || kind == RESOURCE_PUSHED;
    }
    return BELL_RESERVE(&self->engine->allocator, self->feeds, count);
}

static bool send_packet(courier *self, const outgoing_packet *outgoing) {
    const wire_packet *packet = (const wire_packet *)outgoing->words.items;
    if (!make_room(self, packet))
        return false;
    void *const *memory = outgoing->memories.items;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family != WIRE_RESOURCES)
            continue;
        sent_feed *ended = command->operation == WIRE_UNBIND ? find_feed(self, command->target) : NULL;
        if (ended)
            *ended = self->feeds.items[--self->feeds.count];
        if (command->operation == WIRE_BIND)
            send_bind(self, packet, (const wire_bind *)command, *memory++);
    }
    bell_stage_add_parcel(self->stage, PARCEL_PACKET, 0, (double)outgoing->report_bytes, packet,
                          (size_t)packet->byte_count);
    return true;
}

static uint64_t next_ticket(const sent_feed *feed) {
    uint64_t next = 0;
    for (uint32_t place = 0; place < WORKLET_WINDOW_COUNT; place++) {
        const uint64_t ticket = feed->news.tickets[place];
        if (ticket > feed->last_ticket && (!next || ticket < next))
            next = ticket;
    }
    return next;
}

static void send_windows(const courier *self, sent_feed *feed) {
    wire_windows *cache = feed->cache;
    for (uint32_t place = 0; place < OPENING_WINDOW_COUNT; place++) {
        const wire_window *window = &cache->windows[place];
        if (window->held <= feed->last_ticket)
            continue;
        feed->last_ticket = window->held;
        bell_stage_add_parcel(self->stage, PARCEL_WINDOW, feed->resource, (double)feed->last_ticket,
                              window->memory, bell_window_bytes(&cache->stream));
    }
    if (cache->has_failed && !feed->has_failed) {
        feed->has_failed = true;
        feed->failure_count++;
        bell_stage_add_parcel(self->stage, PARCEL_FAILURE, feed->resource, 0, NULL, 0);
    }
    if (feed->has_news) {
        cache->windows[0].wanted = next_ticket(feed);
        cache->windows[1].wanted = 0;
    }
}

static void send_pushed(const courier *self, sent_feed *feed) {
    const wire_pushed *ring = feed->ring;
    const uint32_t words[] = {ring->start_frames, ring->written, ring->is_final};
    if (words[0] == feed->start_frames && words[1] == feed->written && words[2] == feed->is_final)
        return;
    for (uint32_t left = bell_min32(words[1] - feed->written, ring->capacity_frames), count; left;
         left -= count) {
        const uint32_t within = (words[1] - left) & (ring->capacity_frames - 1);
        count = bell_min32(left, ring->capacity_frames - within);
        for (uint32_t channel = 0; channel < feed->channel_count; channel++) {
            const float *run = ring->samples + channel * ring->capacity_frames + within;
            bell_stage_add_parcel(self->stage, PARCEL_PATCH, feed->resource,
                                  (double)((const char *)run - (const char *)ring), run, count * sizeof *run);
        }
    }
    bell_stage_add_parcel(self->stage, PARCEL_PATCH, feed->resource, offsetof(wire_pushed, start_frames),
                          words, sizeof words);
    feed->start_frames = words[0];
    feed->written = words[1];
    feed->is_final = words[2];
}

void bell_courier_send(courier *self) {
    if (!self->stage)
        return;
    thread_link *link = &self->engine->host->link;
    for (const outgoing_packet *outgoing; (outgoing = bell_link_peek(link)) && send_packet(self, outgoing);)
        bell_link_pass(link);
    for (uint32_t i = 0; i < self->feeds.count; i++)
        (self->feeds.items[i].cache ? send_windows : send_pushed)(self, &self->feeds.items[i]);
    bell_stage_post(self->stage);
}

void bell_courier_receive(courier *self, const bulletin *news) {
    const wire_report *report = bell_bulletin_report(news);
    bell_link_publish(&self->engine->host->link, report, news->report_bytes);
    for (const feed_news *one = news->feeds; one < news->feeds + news->feed_count; one++) {
        sent_feed *feed = find_feed(self, one->resource);
        if (!feed || report->sequence < feed->sequence)
            continue;
        feed->news = *one;
        feed->has_news = true;
        if (feed->ring)
            feed->ring->played = one->played;
        else if (feed->has_failed && !one->has_failed && one->failure_count == feed->failure_count)
            feed->cache->has_failed = feed->has_failed = false; // A seek has revived it.
    }
}
