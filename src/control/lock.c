// The lock that a browser puts on sound until the first gesture.
#include "control/engine.h"

#include "control/voices/waiting.h"

#include <bellcote/silence.h>

bell_result bell_set_locked(bell_engine *engine, bool locked) {
    BELL_REQUIRE_ENGINE(engine);
    const bool unlocks = engine->is_locked && !locked;
    engine->is_locked = locked;
    if (unlocks) {
        bell_waiting_advance(engine);
        bell_events_fire(engine, &(bell_event){.kind = BELL_EVENT_UNLOCKED});
    }
    return BELL_OK;
}

bool bell_is_locked(const bell_engine *engine) {
    return engine && engine->is_locked;
}
