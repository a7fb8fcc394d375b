// Tells a freeze from a hitch.
#include "host/native/freeze.h"

#include <math.h>

// The mixer may be this far behind by its buffer alone.
#define SHORTEST_FREEZE_SECONDS 1.0

double bell_awake_seconds(freeze_watch *watch, double elapsed_seconds, uint32_t rate) {
    const uint32_t mixed_frames = atomic_load_explicit(&watch->mixed_frames, memory_order_relaxed);
    const double mixed_seconds = (double)(mixed_frames - watch->counted_frames) / rate;
    const double running_seconds = mixed_seconds + watch->unreported_seconds;
    watch->counted_frames = mixed_frames;
    watch->unreported_seconds = fmax(mixed_seconds - elapsed_seconds, 0);

    const time_t now = time(NULL);
    const bool is_frozen =
        watch->update_time && difftime(now, watch->update_time) > mixed_seconds + SHORTEST_FREEZE_SECONDS;
    const bool has_frozen = is_frozen || watch->was_frozen;
    watch->update_time = now;
    watch->was_frozen = is_frozen;
    return has_frozen && elapsed_seconds > running_seconds + SHORTEST_FREEZE_SECONDS ? running_seconds
                                                                                     : elapsed_seconds;
}
