// The state that kits have attached to an engine.
#ifndef BELL_CONTROL_KIT_H
#define BELL_CONTROL_KIT_H

#include <bellcote/kit.h>

/// A list, newest first.
typedef struct attached_kit {
    struct attached_kit *older;
    const bell_kit *kit;
    _Alignas(max_align_t) char state[];
} attached_kit;

/// Closes and frees every kit. The rest of the engine must still work.
void bell_kits_destroy(bell_engine *engine);

#endif
