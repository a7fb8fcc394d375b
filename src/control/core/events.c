// Subscriptions to events.
#include "control/engine.h"

#include "base/assert.h"

static void drop_undone(event_hub *hub) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hub->subscriptions.count; i++)
        if (hub->subscriptions.items[i].handler)
            hub->subscriptions.items[kept++] = hub->subscriptions.items[i];
    hub->subscriptions.count = kept;
}

bell_result bell_subscribe(bell_engine *engine, bell_event_kind kind, bell_event_handler *handler,
                           void *user) {
    BELL_REQUIRE_ENGINE(engine);
    BELL_TRY(bell_check_range(&engine->error, "kind", kind, 0, BELL_EVENT_LINE_DROPPED));
    if (!handler)
        return BELL_FAIL(&engine->error, BELL_ERROR_ARGUMENT, NULL, "handler is NULL");
    event_hub *hub = &engine->events;
    if (!hub->depth && hub->subscriptions.count == hub->subscriptions.capacity)
        drop_undone(hub);
    if (!BELL_RESERVE(&engine->allocator, hub->subscriptions, hub->subscriptions.count + 1))
        return BELL_FAIL_MEMORY(&engine->error, "a subscription");
    hub->subscriptions.items[hub->subscriptions.count++] = (subscription){handler, user, kind};
    return BELL_OK;
}

bell_result bell_unsubscribe(bell_engine *engine, bell_event_kind kind, bell_event_handler *handler,
                             void *user) {
    BELL_REQUIRE_ENGINE(engine);
    for (uint32_t i = 0; handler && i < engine->events.subscriptions.count; i++) {
        subscription *entry = &engine->events.subscriptions.items[i];
        if (entry->kind == kind && entry->handler == handler && entry->user == user) {
            entry->handler = NULL;
            return BELL_OK;
        }
    }
    return BELL_FAIL(&engine->error, BELL_ERROR_NOT_FOUND,
                     "Pass the arguments that bell_subscribe was given.", "there is no such subscription");
}

bool bell_events_are_wanted(const bell_engine *engine, bell_event_kind kind) {
    for (uint32_t i = 0; i < engine->events.subscriptions.count; i++)
        if (engine->events.subscriptions.items[i].kind == kind &&
            engine->events.subscriptions.items[i].handler)
            return true;
    return false;
}

void bell_events_fire(bell_engine *engine, bell_event *event) {
    event_hub *hub = &engine->events;
    event->size = sizeof *event;
    event->time_seconds = engine->time;
    hub->depth++;
    // A handler that is added during this event gets only later ones.
    const uint32_t count = hub->subscriptions.count;
    for (uint32_t i = 0; i < count; i++) {
        const subscription entry = hub->subscriptions.items[i];
        if (entry.kind == event->kind && entry.handler)
            entry.handler(engine, event, entry.user);
    }
    BELL_ASSERT(hub->depth);
    hub->depth--;
}

void bell_events_destroy(bell_engine *engine) {
    bell_free(&engine->allocator, engine->events.subscriptions.items);
}
