// The game's event handlers, and the firing of events. Handlers run on the game's thread, and may subscribe
// and unsubscribe while they run.
#ifndef BELL_CONTROL_CORE_EVENTS_H
#define BELL_CONTROL_CORE_EVENTS_H

#include "base/memory.h"

#include <bellcote/event.h>

typedef struct subscription {
    /// NULL after an unsubscribe. The entry is removed only when no handler is running.
    bell_event_handler *handler;
    void *user;
    bell_event_kind kind;
} subscription;

/// All zero is a hub with no subscribers.
typedef struct event_hub {
    BELL_ARRAY(subscription) subscriptions;
    uint32_t depth; ///< How many handlers are running.
} event_hub;

/// Whether a kind has a subscriber.
bool bell_events_are_wanted(const bell_engine *engine, bell_event_kind kind);

/// Sets the event's size and calls its subscribers, who may change anything in the engine.
void bell_events_fire(bell_engine *engine, bell_event *event);

void bell_events_destroy(bell_engine *engine);

#endif
