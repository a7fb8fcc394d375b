// Whose turn it is to read. Each server has turns of its own, and so have the files and what is in
// memory, so that one which hangs keeps nothing else waiting. The caller holds its pool's monitor.
#ifndef BELL_HOST_NATIVE_READ_TURNS_H
#define BELL_HOST_NATIVE_READ_TURNS_H

#include "base/memory.h"
#include "control/clips/load_job.h"
#include "host/common/url.h"

enum {
    TURNS_MAX_READS = HTTP_MAX_SERVER_READS, ///< Of the files or of one server: loads and streams together.
    TURNS_MAX_LOADS = TURNS_MAX_READS / 2,   ///< So that background loads never keep a stream waiting.
    TURNS_MAX_REMOTE_LOADS = HTTP_MAX_READS / 2, ///< The same, for all servers together.
    TURNS_MAX_PAUSED = 64, ///< Each has a thread asleep. A further read that pauses keeps its turn.
    TURNS_COUNT = 2 * TURNS_MAX_READS + HTTP_MAX_READS + TURNS_MAX_PAUSED,
};

/// What stands for the server of a read that has none.
enum {
    TURNS_OF_FILES,
    TURNS_OF_MEMORY,
    TURNS_LOCAL_COUNT
};

static inline bool bell_turns_are_remote(uint64_t server) {
    return server >= TURNS_LOCAL_COUNT;
}

/// Whose turns the reads of an origin take.
static inline uint64_t bell_turns_of(const clip_origin *origin) {
    return origin->held_bytes ? TURNS_OF_MEMORY : origin->server;
}

/// A load, or one step of a stream (opening, filling a window or closing), that a thread is running.
typedef struct read_turn {
    bool is_taken;
    bool is_paused;         ///< Its read is between two tries, and leaves its room to others.
    uint64_t server;        ///< As in clip_origin, or TURNS_OF_MEMORY.
    window_reader *reader;  ///< NULL for a load.
    window_request request; ///< Its ticket is 0 unless a window is being filled.
    uint64_t progress;      ///< The sum of the reader's counts, when it was last seen to change,
    double progress_time;   ///< and when that was.
    uint64_t byte_count;    ///< The same for its bytes alone,
    double arrival_time;    ///< and when the last of them came.
} read_turn;

/// The background loads that wait for one server, or for the files. It is never empty.
typedef struct job_queue {
    load_job *first, *last;
} job_queue;

/// All zero is a fresh one.
typedef struct read_turns {
    read_turn items[TURNS_COUNT];
    uint32_t taken_count, paused_count;
    BELL_ARRAY(job_queue) queues;
} read_turns;

/// Whether a read from a server, or with 0 from a file, may begin now.
bool bell_turns_has_room(const read_turns *turns, uint64_t server, bool is_background_load);

/// Takes a turn, for which there must be room.
read_turn *bell_turns_take(read_turns *turns, read_turn turn);
void bell_turns_give_back(read_turns *turns, read_turn *turn);

/// The turn of the stream that reads through `watch`, which must have one.
read_turn *bell_turns_find(read_turns *turns, const source_watch *watch);

/// Pauses a turn if not too many are, or has it go on, for which there must be room.
void bell_turns_set_paused(read_turns *turns, read_turn *turn, bool is_paused);

/// Whether a thread is taking a step for this reader.
bool bell_turns_has_reader(const read_turns *turns, const window_reader *reader);

/// Puts a job behind the others of its server. Returns false without memory.
bool bell_turns_enqueue(read_turns *turns, const bell_allocator *allocator, load_job *job);

/// Takes a job out of its queue, and returns whether it was in one.
bool bell_turns_unqueue(read_turns *turns, const load_job *job);

/// A queued job that may begin now, or NULL.
load_job *bell_turns_next_job(const read_turns *turns);

#endif
