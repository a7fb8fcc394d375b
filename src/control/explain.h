// What keeps a bus from being heard.
#ifndef BELL_CONTROL_EXPLAIN_H
#define BELL_CONTROL_EXPLAIN_H

#include <bellcote/silence.h>

/// Whether a bus, or one above it, is muted. A bus that is gone is not.
bool bell_bus_is_under_mute(const bell_engine *engine, bell_bus bus);

#endif
