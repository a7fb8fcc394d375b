// A summary of the virtual voices in one page. While none of them moves or changes, it bounds their loudness
// as the listener moves, so ranking can skip the whole page.
#ifndef BELL_CONTROL_VOICES_PAGE_SUMMARY_H
#define BELL_CONTROL_VOICES_PAGE_SUMMARY_H

#include "control/space/spatial_mix.h"

struct voice_page;

/// The page as heard from one listener position. All zero rules nothing out.
typedef struct page_summary {
    bell_vec3 listener_position;
    /// No voice was nearer than this, and none that was out of range was within this distance of coming into
    /// range.
    float clearance;
    float loudest; ///< An upper bound, before the buses.
    int32_t top_priority;
} page_summary;

/// Summarizes a page from the listener's present position.
page_summary bell_page_summarize(const struct voice_page *page, const listener_frame *listener);

/// An upper bound on the loudness of the same voices from where the listener is now. It may be infinite.
float bell_page_summary_loudest(const page_summary *summary, const listener_frame *listener);

/// Call it when a virtual voice moves, or its priority or its bounds change.
static inline void bell_page_summary_invalidate(page_summary *summary) {
    summary->clearance = 0;
}

#endif
