// Checks the whole of control's state, by working out from scratch what the engine keeps up to date in steps.
//
// The library has this folder only if BELL_VALIDATE is on. Tests can use it in every build.
#ifndef BELL_CONTROL_VALIDATE_VALIDATE_H
#define BELL_CONTROL_VALIDATE_VALIDATE_H

#include <bellcote/base.h>

/// The first invariant that does not hold, as a sentence, or NULL. Call it between public calls, not from a
/// handler. It changes nothing, and takes its memory from the C library rather than the engine's allocator.
const char *bell_validate(const bell_engine *engine);

/// Whether the update that has just ended should be validated. An engine with thousands of voices is spared
/// some, and so is an update inside another call, which holds references of its own.
bool bell_validation_is_due(const bell_engine *engine);

#endif
