// What feeds the voices of streamed and pushed clips.
//
// A real voice of such a clip has a stream_seat. For a streamed clip that is a cache of decoded windows,
// charged to the clip budget, and a reader that a loading thread runs to fill it. A virtual voice has
// neither. An encoded clip is a streamed one whose file is in memory.
#ifndef BELL_CONTROL_VOICES_STREAM_H
#define BELL_CONTROL_VOICES_STREAM_H

#include "asset/decode/window_reader.h"
#include "control/clips/push.h"

#include <bellcote/stream.h>

struct slot_record;
struct voice_record;

/// The counts and the error of a streamed or pushed voice, which last whether it is real or virtual.
typedef struct voice_stream {
    uint64_t byte_count, read_count;
    uint32_t underrun_count;
    bool is_seek_pending;
    bell_error error;    ///< Its code is BELL_OK unless the stream has failed.
    double failure_time; ///< On the game's clock.
} voice_stream;

/// What feeds such a voice while it has a slot. It outlives the slot until the host has closed the reader.
typedef struct stream_seat {
    struct voice_record *voice; ///< NULL once it has given up the slot.
    clip_origin *origin;        ///< NULL for a pushed clip, which has no reader.
    uint64_t buffer_bytes;      ///< Taken from the budget while it has its voice.
    uint32_t resource;
    uint32_t counted_underruns;
    uint64_t counted_bytes, counted_reads;
    window_reader reader;
} stream_seat;

/// All zero is an empty store.
typedef struct stream_store {
    BELL_ARRAY(stream_seat *) seats;
    /// All but the numbers that are buffering or failed, which are counted on demand.
    bell_stream_totals totals;
    /// Plays that were accepted but have no buffer yet. They are counted so that they cannot all rely on the
    /// same free memory.
    uint32_t promised_count;
    uint64_t promised_bytes;
} stream_store;

/// Checks that a new voice of a ready clip could be fed: the budget has room for a stream's buffer, or a
/// pushed clip has no other voice.
bell_result bell_stream_admit(bell_engine *engine, const clip_record *clip);

/// Starts to feed a voice that is getting `slot`. On failure the voice must end with the engine's error.
bell_result bell_stream_attach(bell_engine *engine, struct voice_record *voice, struct slot_record *slot);

/// Stops feeding a voice that gives its slot up with the next packet.
void bell_stream_detach(bell_engine *engine, struct voice_record *voice, struct slot_record *slot);

/// Marks a seek as pending, and clears any failure, since a seek retries the stream. It does nothing for a
/// clip in memory.
void bell_stream_note_seek(struct voice_record *voice);

/// Why a voice's stream was given up. NULL if it was not, or if the voice has none.
const bell_error *bell_stream_failure(const struct voice_record *voice);

/// The state of a voice of a streamed or pushed clip.
bell_stream_state bell_stream_state_of(const bell_engine *engine, const struct voice_record *voice);

/// Collects the readers' counts, fires the events of failures, and frees the feeds whose readers are closed.
void bell_streams_advance(bell_engine *engine);

/// Call it after the voices are destroyed. The host must have closed every reader.
void bell_streams_destroy(bell_engine *engine);

#endif
