// What the kits share on top of <bellcote/kit.h> and base.
#ifndef BELL_KITS_COMMON_KIT_H
#define BELL_KITS_COMMON_KIT_H

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"

#include <bellcote/event.h>
#include <bellcote/kit.h>

/// Subscribes to BELL_EVENT_UPDATE and BELL_EVENT_RANKED, both or neither.
bell_result bell_kit_follow_updates(bell_engine *engine, bell_event_handler *on_update,
                                    bell_event_handler *on_ranked, void *state);

/// Passes `result` on. If it is a failure, puts `noun "name": ` before the last error's message.
bell_result bell_kit_blame(bell_engine *engine, const char *noun, const char *name, bell_result result);

/// Passes `result` on. If it is a failure, copies the last error to `error`.
bell_result bell_kit_copy_failure(const bell_engine *engine, bell_result result, bell_error *error);

/// Copies a string to `*room`, and moves that past it.
const char *bell_kit_pack_text(char **room, const char *text);

#endif
