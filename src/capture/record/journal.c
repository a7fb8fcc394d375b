// The mixer's side of a capture: a ring of records, which it fills without allocating, locking or waiting.
#include "capture/record/recorder.h"

#include "base/maths.h"
#include "render/playhead.h"

static capture_recorder *recorder_of(mixer_observer *observer) {
    return (capture_recorder *)((char *)observer - offsetof(capture_recorder, journal.observer));
}

static void put(capture_recorder *recorder, const void *bytes, size_t byte_count) {
    capture_journal *journal = &recorder->journal;
    const size_t at = (size_t)(journal->next_byte % recorder->journal.ring_bytes);
    const size_t first = (size_t)bell_min64(byte_count, recorder->journal.ring_bytes - at);
    memcpy(journal->ring + at, bytes, first);
    memcpy(journal->ring, (const char *)bytes + first, byte_count - first);
    journal->next_byte += byte_count;
}

static void get(const capture_recorder *recorder, uint64_t from, void *bytes, size_t byte_count) {
    const size_t at = (size_t)(from % recorder->journal.ring_bytes);
    const size_t first = (size_t)bell_min64(byte_count, recorder->journal.ring_bytes - at);
    memcpy(bytes, recorder->journal.ring + at, first);
    memcpy((char *)bytes + first, recorder->journal.ring, byte_count - first);
}

bool bell_journal_peek(const capture_recorder *recorder, capture_record *record) {
    const uint64_t from = recorder->journal.read_bytes;
    if (from == recorder->journal.written_bytes)
        return false;
    get(recorder, from, record, sizeof *record);
    get(recorder, from + sizeof *record, record + 1, (size_t)record->byte_count);
    return true;
}

static bool has_room(const capture_recorder *recorder, size_t byte_count) {
    return recorder->journal.next_byte - recorder->journal.read_bytes + sizeof(capture_record) + byte_count <=
           recorder->journal.ring_bytes;
}

// Returns false if the recording has ended. Otherwise the caller puts the payload, and publishes it.
static bool begin(capture_recorder *recorder, record_kind kind, uint64_t frame, size_t byte_count) {
    while (!has_room(recorder, byte_count) && bell_capture_await_writer(recorder)) {
    }
    if (!has_room(recorder, byte_count))
        bell_capture_end(recorder, CAPTURE_BUFFER_FULL);
    if (recorder->end != CAPTURE_RUNNING)
        return false;
    put(recorder, &(capture_record){.kind = kind, .frame = frame, .byte_count = byte_count},
        sizeof(capture_record));
    return true;
}

static void publish(capture_recorder *recorder) {
    atomic_store_explicit(&recorder->journal.written_bytes, recorder->journal.next_byte,
                          memory_order_release);
}

static void add(capture_recorder *recorder, record_kind kind, uint64_t frame, const void *payload,
                size_t byte_count) {
    if (!begin(recorder, kind, frame, byte_count))
        return;
    put(recorder, payload, byte_count);
    publish(recorder);
}

// The run's frames are stored as a clip of that length would be. They lie within one window of `from`.
static void add_run(capture_recorder *recorder, record_kind kind, uint64_t frame, capture_run run,
                    sample_view from, uint32_t first_frame) {
    const sample_view stored = {NULL, run.frame_count, from.channel_count, from.format};
    if (!begin(recorder, kind, frame, sizeof run + (size_t)bell_samples_bytes(stored)))
        return;
    put(recorder, &run, sizeof run);
    put(recorder, from.memory, bell_samples_header_bytes(stored));
    for (uint32_t channel = 0; channel < from.channel_count; channel++)
        put(recorder, bell_samples_at(from, channel, first_frame),
            bell_format_bytes(from.format) * run.frame_count);
    publish(recorder);
}

static void see_packet(mixer_observer *self, mixer *mix, const wire_packet *packet) {
    capture_recorder *recorder = recorder_of(self);
    capture_journal *journal = &recorder->journal;
    if (recorder->end != CAPTURE_RUNNING ||
        (!journal->has_begun && packet->sequence != recorder->first_sequence))
        return;
    if (!journal->has_begun)
        packet = bell_opening_fill(recorder, mix);
    journal->has_begun = true;
    for (const wire_command *command = NULL; (command = bell_packet_next(packet, command));) {
        if (command->family == WIRE_RESOURCES)
            journal->marks[command->target] = (feed_mark){0};
        else if (command->family == WIRE_SLOTS && command->operation == WIRE_START)
            journal->source_resources[command->target] = ((const wire_start *)command)->source_resource;
    }
    add(recorder, RECORD_PACKET, mix->frame, packet, 0);
}

// Which windows render asks for can depend on when a failure was seen, so they are stored too.
static void see_windows(capture_recorder *recorder, uint64_t frame, uint32_t id, const clip_reader *clip) {
    wire_windows *cache = clip->resource;
    feed_mark *mark = &recorder->journal.marks[id];
    if (cache->last_serial == mark->last_serial && cache->arrived_bits == mark->arrived_bits)
        return;
    capture_mailbox mailbox = {id, cache->arrived_bits, cache->last_serial, {0}};
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        const uint64_t ticket = mailbox.tickets[place] = cache->windows[place].wanted;
        const bool is_known =
            mark->arrived_bits >> place & 1 && ticket < bell_window_ticket(mark->last_serial + 1, 0);
        if (is_known || !(cache->arrived_bits >> place & 1))
            continue;
        const uint32_t first = bell_ticket_window_number(ticket) * WIRE_WINDOW_FRAMES;
        const capture_run run = {id, bell_min32(WIRE_WINDOW_FRAMES, clip->frame_count - first), place, 0,
                                 false};
        add_run(recorder, RECORD_WINDOW, frame, run,
                bell_window_view(&cache->stream, cache->windows[place].memory), 0);
    }
    add(recorder, RECORD_MAILBOX, frame, &mailbox, sizeof mailbox);
    *mark = (feed_mark){.last_serial = cache->last_serial, .arrived_bits = cache->arrived_bits};
}

// What the playhead can still reach cannot have been overwritten. What it has skipped is left out.
static void see_ring(capture_recorder *recorder, uint64_t frame, uint32_t id, const playhead *play) {
    const clip_reader *clip = &play->clip;
    wire_pushed *ring = clip->resource;
    const sample_view samples = {ring->samples, ring->capacity_frames,
                                 bell_capture_silences(recorder, ring) ? 0 : clip->channel_count,
                                 SAMPLES_FLOAT};
    feed_mark *mark = &recorder->journal.marks[id];
    const uint32_t queued = clip->frame_count - (uint32_t)(play->current.position >> 32);
    const uint32_t within_reach = bell_min32(queued, ring->capacity_frames) + WIRE_PUSH_HISTORY_FRAMES;
    if (clip->frame_count - mark->written_frames > within_reach)
        mark->written_frames = clip->frame_count - within_reach;
    while (mark->written_frames != clip->frame_count || mark->is_final == clip->is_open ||
           mark->start_frames != clip->start_frames) {
        const uint32_t within = mark->written_frames & (ring->capacity_frames - 1);
        const uint32_t count =
            bell_min32(bell_min32(clip->frame_count - mark->written_frames, CAPTURE_RUN_FRAMES),
                       ring->capacity_frames - within);
        mark->written_frames += count;
        mark->start_frames = clip->start_frames;
        mark->is_final = !clip->is_open && mark->written_frames == clip->frame_count;
        add_run(recorder, RECORD_PUSHED, frame,
                (capture_run){id, count, mark->written_frames - count, clip->start_frames, mark->is_final},
                samples, within);
    }
}

static void see_feed(mixer_observer *self, uint64_t frame, uint32_t slot_number, const playhead *play) {
    capture_recorder *recorder = recorder_of(self);
    if (!recorder->journal.has_begun || recorder->end != CAPTURE_RUNNING)
        return;
    const uint32_t id = recorder->journal.source_resources[slot_number];
    if (play->clip.kind == WIRE_SOURCE_WINDOWS)
        see_windows(recorder, frame, id, &play->clip);
    else
        see_ring(recorder, frame, id, play);
}

static void see_block(mixer_observer *self, uint64_t frame, const float *samples) {
    capture_recorder *recorder = recorder_of(self);
    capture_journal *journal = &recorder->journal;
    if (!journal->has_begun || recorder->end != CAPTURE_RUNNING)
        return;
    journal->hash = bell_capture_hash(journal->hash, samples,
                                      sizeof(float) * BELL_BLOCK_FRAMES * recorder->config.channel_count);
    add(recorder, RECORD_CHECK, frame, &(capture_check){.hash = journal->hash}, sizeof(capture_check));
}

mixer_observer bell_capture_journal_observer(void) {
    return (mixer_observer){see_packet, see_feed, see_block};
}
