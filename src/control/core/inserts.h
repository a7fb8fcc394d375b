// The effects and taps on one bus or voice. Buses and voices both embed this struct, so the code for effects
// and taps need not know which of the two it serves.
#ifndef BELL_CONTROL_CORE_INSERTS_H
#define BELL_CONTROL_CORE_INSERTS_H

#include <bellcote/base.h>

typedef enum inserts_change {
    INSERTS_EFFECTS,    ///< Effects have come, gone or moved, or have other names or side chains.
    INSERTS_TAPS,       ///< A tap has come or gone, or listens elsewhere.
    INSERTS_CONNECTION, ///< Render must be told of another chain or group of taps, or of a wider chain.
} inserts_change;

typedef struct inserts {
    struct chain_record *chain; ///< NULL until it has an effect, or is a side chain.
    struct tap_group *taps;     ///< NULL while there are none.
    /// Tells the owner, which is a bus_record or a voice_record. Both are set before there is a chain or a
    /// tap.
    void (*on_change)(bell_engine *engine, void *owner, inserts_change change);
    void *owner;
    const bool *is_paused; ///< The owner's flag, or NULL if it cannot pause. Its taps then read silence.
} inserts;

static inline void bell_inserts_notify(bell_engine *engine, const inserts *changed, inserts_change change) {
    changed->on_change(engine, changed->owner, change);
}

#endif
