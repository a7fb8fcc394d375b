// Subscriptions to events.
#ifndef BELL_CONTROL_CORE_EVENTS_H
#define BELL_CONTROL_CORE_EVENTS_H

#include "base/memory.h"

#include <bellcote/event.h>

typedef struct subscription {
    bell_event_handler *handler; ///< NULL once it has been undone, until no handler is running.
    void *user;
    bell_event_kind kind;
} subscription;

/// All zero is a hub with no subscribers.
typedef struct event_hub {
    BELL_ARRAY(subscription) subscriptions;
    uint32_t depth; ///< How many handlers are running.
} event_hub;

/// Sets the event's size and calls its subscribers, who may change anything in the engine.
void bell_events_fire(bell_engine *engine, bell_event *event);

void bell_events_destroy(bell_engine *engine);

#endif
