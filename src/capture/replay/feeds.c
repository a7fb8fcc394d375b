// Gives a replay's streams and rings what render saw in them, at the block in which it saw it.
#include "capture/replay/replay.h"

static bool repeats_a_window(const capture_mailbox *mailbox, uint32_t place) {
    for (uint32_t other = 0; mailbox->tickets[place] && other < place; other++)
        if (mailbox->tickets[other] && bell_ticket_window_number(mailbox->tickets[other]) ==
                                           bell_ticket_window_number(mailbox->tickets[place]))
            return true;
    return false;
}

bell_result bell_replay_set_mailbox(bell_replay *replay, archive *store) {
    capture_mailbox *mailbox = &(capture_mailbox){0};
    bell_archive_mailbox(store, mailbox);
    replay_resource *resource = bell_replay_find(replay, mailbox->resource, RESOURCE_WINDOWS);
    REPLAY_REQUIRE(resource, "a mailbox has no stream");
    wire_windows *cache = bell_replay_memory(resource);
    cache->last_serial = mailbox->last_serial;
    cache->arrived_bits = mailbox->arrived_bits;
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        REPLAY_REQUIRE(!repeats_a_window(mailbox, place), "a mailbox asks for a window twice");
        cache->windows[place].wanted = mailbox->tickets[place];
    }
    return BELL_OK;
}

static bell_result copy_run(bell_replay *replay, const replay_resource *resource, const capture_run *run,
                            archive *store, sample_view to, uint32_t first_frame) {
    size_t byte_count = 0;
    const sample_view from = {(void *)bell_archive_clip(store, NULL, &byte_count), run->frame_count,
                              resource->is_stand_in ? 0 : to.channel_count, to.format};
    REPLAY_REQUIRE(byte_count == bell_samples_bytes(from), "a feed's samples are missing");
    if (!byte_count)
        return BELL_OK;
    memcpy(to.memory, from.memory, bell_samples_header_bytes(from));
    for (uint32_t channel = 0; channel < from.channel_count; channel++)
        memcpy(bell_samples_at(to, channel, first_frame), bell_samples_at(from, channel, 0),
               bell_format_bytes(from.format) * run->frame_count);
    return BELL_OK;
}

bell_result bell_replay_fill_window(bell_replay *replay, archive *store) {
    capture_run *run = &(capture_run){0};
    bell_archive_run(store, run);
    replay_resource *resource = bell_replay_find(replay, run->resource, RESOURCE_WINDOWS);
    REPLAY_REQUIRE(resource && run->place < WIRE_WINDOW_COUNT && run->frame_count <= WIRE_WINDOW_FRAMES,
                   "a window has no place in a stream");
    const wire_windows *cache = bell_replay_memory(resource);
    return copy_run(replay, resource, run, store,
                    bell_window_view(&cache->stream, cache->windows[run->place].memory), 0);
}

bell_result bell_replay_push(bell_replay *replay, archive *store) {
    capture_run *run = &(capture_run){0};
    bell_archive_run(store, run);
    replay_resource *resource = bell_replay_find(replay, run->resource, RESOURCE_PUSHED);
    REPLAY_REQUIRE(resource, "pushed frames have no ring");
    wire_pushed *ring = bell_replay_memory(resource);
    const uint32_t within = run->place & (ring->capacity_frames - 1);
    REPLAY_REQUIRE(run->frame_count <= ring->capacity_frames - within, "pushed frames overrun their ring");
    ring->written = run->place + run->frame_count;
    ring->start_frames = run->start_frames;
    ring->is_final = run->is_final;
    return copy_run(
        replay, resource, run, store,
        (sample_view){ring->samples, ring->capacity_frames, resource->channel_count, SAMPLES_FLOAT}, within);
}
