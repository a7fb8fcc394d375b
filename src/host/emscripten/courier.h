// The game's end of parcel.h. It stands where the audio thread does natively: it takes packets off the link
// and puts reports on it, and keeps each feed in step with the worklet's copy.
#ifndef BELL_HOST_EMSCRIPTEN_COURIER_H
#define BELL_HOST_EMSCRIPTEN_COURIER_H

#include "base/memory.h"
#include "host/emscripten/parcel.h"

typedef struct courier {
    bell_engine *engine;
    void *stage; ///< Its owner, as browser.h names it. NULL until it takes parcels.
    BELL_ARRAY(struct sent_feed) feeds;
} courier;

/// Sends the packets that wait, the windows that have been filled, and what has been pushed. Then each
/// stream's cache asks for the next window that the worklet lacks.
void bell_courier_send(courier *self);

/// Takes in a bulletin.
void bell_courier_receive(courier *self, const bulletin *news);

#endif
