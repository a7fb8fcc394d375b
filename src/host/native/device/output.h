// The engine's output device, as the game's thread sees it.
//
// The device opens when the first sound plays. While there is none, the game's thread runs the mixer itself
// and discards the output, so that voices keep time.
#ifndef BELL_HOST_NATIVE_DEVICE_OUTPUT_H
#define BELL_HOST_NATIVE_DEVICE_OUTPUT_H

#include "host/native/device/supervisor.h"

typedef struct device_output {
    device_client client;
    device_request request;
    device_supervisor *supervisor; ///< NULL until the first sound plays.
    device_report report;          ///< As of this update.
    bell_device_state announced_state;
    uint32_t announced_stream;
    bool has_locked;       ///< Suspending locked the engine, so resuming unlocks it.
    double silent_seconds; ///< Game time that has yet to be mixed while no device does it.
} device_output;

/// Starts to open the device. bell_output_end does so, but a browser's must be ready for the first gesture.
void bell_output_open(bell_engine *engine);

/// Starts an update: takes in the supervisor's report, and returns how many blocks are due to be mixed
/// silently.
uint32_t bell_output_begin(bell_engine *engine);

/// Tries to get the mixer for the game's thread, which succeeds while no device is playing.
bool bell_output_take_mixer(device_output *output);

/// Undoes a bell_output_take_mixer that succeeded.
void bell_output_give_mixer(device_output *output);

/// Ends an update: starts to open the device once there is something to hear, and fires the event.
void bell_output_end(bell_engine *engine);

#endif
