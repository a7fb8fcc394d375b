// Gives a replay's streams and rings what render saw in them, at the block in which it saw it.
#include "capture/replay/replay.h"

static bool repeats_a_window(const capture_mailbox *mailbox, uint32_t place) {
    for (uint32_t other = 0; mailbox->tickets[place] && other < place; other++)
        if (mailbox->tickets[other] && bell_ticket_window_number(mailbox->tickets[other]) ==
                                           bell_ticket_window_number(mailbox->tickets[place]))
            return true;
    return false;
}

bell_result bell_replay_set_mailbox(bell_replay *replay, replay_payload payload) {
    const capture_mailbox *mailbox = bell_payload_take(&payload, 1, sizeof *mailbox);
    replay_resource *resource =
        mailbox ? bell_replay_find(replay, mailbox->resource, RESOURCE_WINDOWS) : NULL;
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

// The channels of `to` are `stride` frames apart.
static bell_result copy_run(bell_replay *replay, const replay_resource *resource, const capture_run *run,
                            replay_payload payload, float *to, size_t stride) {
    for (uint32_t channel = 0; !resource->is_stand_in && channel < resource->channel_count; channel++) {
        const void *samples = bell_payload_take(&payload, run->frame_count, sizeof(float));
        REPLAY_REQUIRE(samples, "a feed's samples are missing");
        memcpy(to + channel * stride, samples, sizeof(float) * run->frame_count);
    }
    return BELL_OK;
}

bell_result bell_replay_fill_window(bell_replay *replay, replay_payload payload) {
    const capture_run *run = bell_payload_take(&payload, 1, sizeof *run);
    replay_resource *resource = run ? bell_replay_find(replay, run->resource, RESOURCE_WINDOWS) : NULL;
    REPLAY_REQUIRE(resource && run->place < WIRE_WINDOW_COUNT && run->frame_count <= WIRE_WINDOW_FRAMES,
                   "a window has no place in a stream");
    return copy_run(replay, resource, run, payload,
                    bell_window_samples(bell_replay_memory(resource), run->place, resource->channel_count),
                    WIRE_WINDOW_FRAMES);
}

bell_result bell_replay_push(bell_replay *replay, replay_payload payload) {
    const capture_run *run = bell_payload_take(&payload, 1, sizeof *run);
    replay_resource *resource = run ? bell_replay_find(replay, run->resource, RESOURCE_PUSHED) : NULL;
    REPLAY_REQUIRE(resource, "pushed frames have no ring");
    wire_pushed *ring = bell_replay_memory(resource);
    const uint32_t within = run->place & (ring->capacity_frames - 1);
    REPLAY_REQUIRE(run->frame_count <= ring->capacity_frames - within, "pushed frames overrun their ring");
    ring->written = run->place + run->frame_count;
    ring->start_frames = run->start_frames;
    ring->is_final = run->is_final;
    return copy_run(replay, resource, run, payload, ring->samples + within, ring->capacity_frames);
}
