// A capture that is being recorded, on three threads.
//
// The game's thread queues records, called notes: each packet, and the resources and names that go with it.
// The mixer's thread keeps a journal in a ring: when each packet applied, what its feeds held, and a hash of
// its output. The writer follows the journal, and takes the notes up to a packet wherever one applied.
//
// In place of the first packet comes the opening, which tells how the mixer stood once that had applied.
#ifndef BELL_CAPTURE_RECORD_RECORDER_H
#define BELL_CAPTURE_RECORD_RECORDER_H

#include "capture/record/file.h"
#include "control/control.h"
#include "effects/descriptor.h"
#include "host/os/thread.h"
#include "render/mixer.h"
#include "wire/slot.h"

#include <bellcote/capture.h>

enum {
    /// The most that a record of the journal takes.
    JOURNAL_RECORD_BYTES =
        sizeof(capture_record) + sizeof(capture_run) + sizeof(float) * CAPTURE_RUN_FRAMES * BELL_MAX_CHANNELS,
    /// The same once its values have their names. A packet is split to fit.
    ENCODED_RECORD_BYTES = JOURNAL_RECORD_BYTES + 1024,
    CAPTURE_OUTPUT_BYTES = 1 << 16,
};

/// The conditions of a recorder's monitor.
enum {
    WRITER_IS_NEEDED,
    WRITER_HAS_CAUGHT_UP
};

typedef struct capture_note {
    struct capture_note *next;
    _Alignas(8) capture_record record; ///< Its payload follows: a wire_packet, or else as in the file.
} capture_note;

/// How much of a feed is in the journal.
typedef struct feed_mark {
    uint64_t last_serial;
    uint32_t arrived_bits;
    uint32_t written_frames, start_frames;
    bool is_final;
} feed_mark;

/// The mixer's thread owns all but `read_bytes`.
typedef struct capture_journal {
    mixer_observer observer;
    char *ring;
    _Atomic uint64_t written_bytes, read_bytes;
    uint64_t next_byte; ///< Of a record that is not yet published.
    uint64_t ring_bytes;
    uint64_t hash;
    bool has_begun;
    feed_mark *marks;                          ///< By resource id.
    uint32_t source_resources[WIRE_MAX_SLOTS]; ///< By slot.
} capture_journal;

/// The game's thread prepares it, the mixer's fills it, and the writer frees it.
typedef struct capture_opening {
    struct lent_resource *by_id, *by_memory;
    uint32_t resource_count;
    bool omits_sound;
    capture_record *packet, *state; ///< Until they are filled, their lengths are the room that they have.
} capture_opening;

/// The writer's own.
typedef struct capture_writer {
    uint64_t frame, hash; ///< How far it has followed the journal.
    uint64_t total_bytes;
    size_t held_bytes;
    bool has_failed;
    capture_record *record;  ///< Room for one of the journal.
    capture_record *encoded; ///< Room for the same as the file has it.
    char output[CAPTURE_OUTPUT_BYTES];
} capture_writer;

typedef struct capture_recorder {
    control_observer observer;
    bell_engine *engine;
    bell_allocator allocator;
    bell_capture_options options;
    wire_config config;
    capture_file *file; ///< Or NULL.
    bool may_wait;      ///< The engine is offline, so the mixer has no deadline.
    _Atomic capture_end end;
    _Atomic int error_number; ///< From the file, if writing failed.
    _Atomic uint64_t stored_bytes, backlog_bytes;

    bool has_thread, has_announced; ///< These three are the game's.
    thread_handle thread;
    bell_error error;

    uint64_t
        last_sequence; ///< The game's: once this packet has applied, the mixer has let go. 0 until the stop.
    struct capture_recorder *older; ///< The game's: one that has been replaced, and waits for that.

    _Atomic uint64_t first_sequence; ///< Of the packet that the opening follows. 0 until it is composed.
    capture_opening opening;
    thread_monitor monitor;
    capture_note *first_note, *last_note; ///< The monitor's.
    capture_journal journal;
    capture_writer writer;
} capture_recorder;

/// Ends the recording, unless it has ended. Any thread may call it.
static inline void bell_capture_end(capture_recorder *recorder, capture_end end) {
    capture_end running = CAPTURE_RUNNING;
    atomic_compare_exchange_strong(&recorder->end, &running, end);
}

/// Whether a ring's samples are kept out of the file.
static inline bool bell_capture_silences(const capture_recorder *recorder, const wire_pushed *ring) {
    return ring->is_microphone && !recorder->options.include_microphone;
}

/// Whether an effect is the game's own. Its code cannot be stored, and its state is the game's secret.
static inline bool bell_capture_leaves_out(const effect_design *design) {
    return bell_effect_descriptor(design->options->type)->runs_game_code;
}

/// What queues the notes.
control_observer bell_capture_note_taker(void);

/// Takes the oldest note off the queue, or gives NULL.
capture_note *bell_capture_take_note(capture_recorder *recorder);

void bell_capture_free_note(capture_recorder *recorder, capture_note *note);

/// Makes room for the opening, once its packet has been composed. Returns false if memory is refused.
bool bell_opening_prepare(capture_recorder *recorder);

/// Fills the opening on the mixer's thread, and returns its packet.
const wire_packet *bell_opening_fill(capture_recorder *recorder, mixer *mix);

void bell_opening_free(capture_recorder *recorder);

/// What keeps the journal.
mixer_observer bell_capture_journal_observer(void);

/// Copies the oldest record of the journal, but leaves it there. Returns false if there is none.
bool bell_journal_peek(const capture_recorder *recorder, capture_record *record);

/// The writer's thread, given the recorder. It ends soon after the recording does.
void *bell_capture_run_writer(void *user);

/// Lets the writer work for a moment, if the engine is offline and there is work. Returns whether it did.
bool bell_capture_await_writer(capture_recorder *recorder);

/// Finishes the file and frees the recorder and the older ones, once the mixer has stopped. NULL is allowed.
void bell_capture_close(capture_recorder *recorder);

#endif
