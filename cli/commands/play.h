// What the three ways of `bellcote play` share.
#ifndef BELL_CLI_COMMANDS_PLAY_H
#define BELL_CLI_COMMANDS_PLAY_H

#include "io/bank_file.h"

/// The time between two calls of play_on.
#define PLAY_STEP_SECONDS 0.01

/// Opens an engine on the device with this id, or with NULL on the default, or says why not and gives NULL.
bell_engine *open_player(const char *device, uint32_t rate, uint32_t channel_count);

/// Waits a moment and updates the engine. Returns false after Ctrl-C, and if the update has failed or no
/// device would open, which it leaves in `error`.
bool play_on(bell_engine *engine, bell_error *error);

/// Plays a cue or clip of a bank. With `watches`, it reloads the bank and plays again whenever the file is
/// saved.
exit_code play_cue(const char *path, const char *name, bool watches, const char *device);

/// Plays a scene to its end.
exit_code play_scene(const char *path, const char *device);

#endif
