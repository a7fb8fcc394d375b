// What the workloads share: their signature, their result, the clocks, and the race between two sides.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <bellcote/bellcote.h>

#include <stdio.h>

enum {
    RATE = 48000,
    BLOCK_FRAMES = 128,
    TICKS_PER_SECOND = 60,
    TICK_FRAMES = RATE / TICKS_PER_SECOND,
    MAX_FIGURES = 6
};

typedef struct bench_settings {
    bell_isa isa;
    double seconds;           ///< How long a race lasts.
    const char *sound_folder; ///< Holds the sounds of a level. NULL to make some.
    /// In place of the proofs, the peer and the race, Bellcote goes through count_lap. The outcome is empty.
    bool is_counting;
} bench_settings;

/// A measurement beside the main one.
typedef struct figure {
    const char *name;
    double value;
} figure;

typedef struct outcome {
    const char *unit; ///< What `ns` and `peer_ns` are the cost of.
    double ns, peer_ns;
    char peer[96];               ///< Empty if the workload has none.
    figure figures[MAX_FIGURES]; ///< Those with a name.
} outcome;

/// Measures one workload at a size. It exits with a message if either side did not do the work.
typedef outcome workload_function(const bench_settings *settings, uint32_t size);

/// The size is the number of voices.
workload_function run_flat, run_cubic, run_sinc, run_binaural, run_stereo, run_stereo_44k, run_44k,
    run_lowpass, run_crowd;

/// The size is the number of buses.
workload_function run_binaural_buses, run_idle_buses;

/// The size is the length of the response in seconds.
workload_function run_convolve;

/// The size is the number of plays in each update.
workload_function run_play;

/// The size is the number of looping voices.
workload_function run_game;

/// The size is the number of sounds, unless a folder has been given.
workload_function run_load, run_level, run_level_single_threaded;

/// The size is the number of cars.
workload_function run_trees;

/// The size is the number of lines in a bank.
workload_function run_lines;

/// One side of a race.
typedef struct runner {
    double (*lap)(void *state); ///< Does a short piece of the work, and returns its cost.
    void *state;
    double best; ///< The least cost of a lap, once the race is over.
} runner;

/// Runs the sides in short turns, so that a drift in the machine's speed reaches them all.
void race(const bench_settings *settings, runner *runners, size_t count);

/// Runs the one lap whose instructions callgrind counts.
void count_lap(runner side);

/// The CPU time of all threads.
double cpu_ns(void);

/// Elapsed time, for spans too short to bear the system call in cpu_ns.
double wall_ns(void);

/// Prints the reason and exits with 1.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Fails with the engine's message unless `result` is BELL_OK.
void require(const bell_engine *engine, bell_result result);

/// A stereo engine at RATE for a game's own audio callback. `allocator` may be NULL.
bell_engine *open_pulled_engine(bell_isa isa, const bell_allocator *allocator);

/// bell_get_status, as a value.
bell_status status_of(bell_engine *engine);

/// Mixes BLOCK_FRAMES interleaved frames.
void render_block(bell_engine *engine, float *samples);

/// Makes a clip of interleaved stereo samples, and loops it on the sfx bus.
bell_clip loop_clip(bell_engine *engine, const float *samples, uint32_t frame_count);

/// Makes a file and opens it for writing. `path` ends in XXXXXX, which become the rest of its name.
FILE *create_temporary(char *path);

/// Zeroed memory, to be given to free.
void *allocate(size_t count, size_t item_bytes);

/// The next of a seeded series of numbers from `low` up to `high`.
float uniform(uint32_t *seed, float low, float high);

/// The sum of the squares.
double energy(const float *samples, size_t count);

#endif
