// The voices of streamed and pushed clips: their buffers, their counts and their failures.
#ifndef BELL_CONTROL_VOICES_STREAM_H
#define BELL_CONTROL_VOICES_STREAM_H

#include "asset/decode/window_reader.h"
#include "control/clips/push.h"

#include <bellcote/stream.h>

struct slot_record;
struct voice_record;

/// What such a voice keeps for its whole life, real or virtual.
typedef struct voice_stream {
    uint64_t byte_count, read_count;
    uint32_t underrun_count;
    bool is_seek_pending;
    bell_error error; ///< Its code is BELL_OK unless the stream has failed.
} voice_stream;

/// What it has while it has a slot. It outlives the slot until the host has closed the reader.
typedef struct stream_seat {
    struct voice_record *voice; ///< NULL once it has given up the slot.
    clip_origin *origin;        ///< NULL for a pushed clip, which has no reader.
    uint32_t resource;
    uint32_t counted_underruns;
    uint64_t counted_bytes, counted_reads;
    window_reader reader;
} stream_seat;

/// All zero is an empty store.
typedef struct stream_store {
    BELL_ARRAY(stream_seat *) seats;
    bell_stream_totals totals; ///< But for the counts of states.
    /// Plays that have been admitted but have no buffer yet, so that they cannot all count on the same room.
    uint32_t promised_count;
    uint64_t promised_bytes;
} stream_store;

/// Refuses a new voice of a ready clip that could not be fed.
bell_result bell_stream_admit(bell_engine *engine, const clip_record *clip);

/// Starts to feed a voice that is getting `slot`. On failure the voice must end with the engine's error.
bell_result bell_stream_attach(bell_engine *engine, struct voice_record *voice, struct slot_record *slot);

/// Stops feeding a voice that gives its slot up with the next packet.
void bell_stream_detach(bell_engine *engine, struct voice_record *voice, struct slot_record *slot);

/// A seek is pending from now, and puts a failure behind it. A voice of a clip in memory is left alone.
void bell_stream_note_seek(struct voice_record *voice);

/// The state of a voice of a streamed or pushed clip.
bell_stream_state bell_stream_state_of(const bell_engine *engine, const struct voice_record *voice);

/// Takes in what the readers have done, fires the events of failures, and frees what is closed.
void bell_streams_advance(bell_engine *engine);

/// After the voices. The host must have closed every reader.
void bell_streams_destroy(bell_engine *engine);

#endif
