// Times the audio thread. The clock is read in user space, with no system call.
#ifndef BELL_HOST_NATIVE_LOAD_METER_H
#define BELL_HOST_NATIVE_LOAD_METER_H

#include "host/os/stopwatch.h"

#include <stdatomic.h>

/// All zero is a meter that has seen nothing. Any thread may read the last two fields.
typedef struct load_meter {
    stopwatch callback;
    double busy_seconds, sound_seconds; ///< Since `load` was last worked out.
    _Atomic float load, worst_lap_seconds;
} load_meter;

/// Call it when the audio callback starts.
static inline void bell_meter_start(load_meter *meter) {
    meter->callback = bell_stopwatch_start();
}

/// Call it after each block.
static inline void bell_meter_lap(load_meter *meter) {
    const double before = meter->callback.seconds, lap = bell_stopwatch_read(&meter->callback) - before;
    if (lap > meter->worst_lap_seconds)
        meter->worst_lap_seconds = (float)lap;
}

/// Call it when the callback ends, with the length of the audio that it made. The load is averaged over each
/// quarter of a second of audio.
static inline void bell_meter_stop(load_meter *meter, double sound_seconds) {
    meter->busy_seconds += bell_stopwatch_read(&meter->callback);
    meter->sound_seconds += sound_seconds;
    if (meter->sound_seconds < 0.25)
        return;
    meter->load = (float)(meter->busy_seconds / meter->sound_seconds);
    meter->busy_seconds = meter->sound_seconds = 0;
}

#endif
