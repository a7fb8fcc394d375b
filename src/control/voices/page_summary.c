// Summarizes a page's virtual voices.
#include "control/voices/page_summary.h"

#include "base/maths.h"
#include "control/voices/voice.h"

page_summary bell_page_summarize(const voice_page *page, const listener_frame *listener,
                                 const voice_subset *left_out) {
    page_summary summary = {.listener_position = listener->given.position,
                            .clearance = INFINITY,
                            .top_priority = INT32_MIN,
                            .left_out = *left_out};
    for (uint32_t i = 0; i < VOICE_PAGE_SIZE; i++) {
        if (page->gain[i] == 0 || bell_subset_has(left_out, i))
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
