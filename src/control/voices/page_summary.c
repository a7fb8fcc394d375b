// Summarizes a page's virtual voices, and bounds their loudness as the listener moves on.
#include "control/voices/page_summary.h"

#include "base/maths.h"
#include "control/voices/voice.h"

page_summary bell_page_summarize(const voice_page *page, const listener_frame *listener) {
    page_summary summary = {
        .listener_position = listener->given.position, .clearance = INFINITY, .top_priority = INT32_MIN};
    for (uint32_t i = 0; i < VOICE_PAGE_SIZE; i++) {
        if (page->gain[i] == 0)
            continue;
        const float distance =
            bell_spatial_distance(listener, (bell_vec3){page->x[i], page->y[i], page->z[i]});
        if (distance > page->range[i]) {
            summary.clearance = bell_minf(summary.clearance, distance - page->range[i]);
            continue;
        }
        const bool is_near = page->carry[i] >= page->gain[i] * distance;
        summary.loudest = bell_maxf(summary.loudest, is_near ? page->gain[i] : page->carry[i] / distance);
        summary.clearance = bell_minf(summary.clearance, distance);
        summary.top_priority =
            page->priority[i] > summary.top_priority ? page->priority[i] : summary.top_priority;
    }
    return summary;
}

// The listener has moved by `walked`, so every voice is still at least `kept` times its old distance away,
// and its bound grows at most by 1 / `kept`. Beyond half the clearance, rounding errors would grow too large.
float bell_page_summary_loudest(const page_summary *summary, const listener_frame *listener) {
    const float walked = bell_spatial_distance(listener, summary->listener_position);
    if (2 * walked >= summary->clearance)
        return INFINITY;
    const float kept = 1 - walked / summary->clearance;
    return summary->loudest / kept;
}
