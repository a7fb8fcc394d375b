// A summary of a page's virtual voices, by which ranking passes over the page while they stay as they are.
#ifndef BELL_CONTROL_VOICES_PAGE_SUMMARY_H
#define BELL_CONTROL_VOICES_PAGE_SUMMARY_H

#include "control/space/spatial_mix.h"

struct voice_page;

/// How the voices stood as heard from one place. All zero rules nothing out.
typedef struct page_summary {
    bell_vec3 ear;
    /// No voice was nearer than this, and none that was out of range was nearer than this to coming into it.
    float clearance;
    float loudest; ///< An upper bound, before the buses.
    int32_t top_priority;
} page_summary;

/// Surveys a page from where the listener is.
page_summary bell_page_summarize(const struct voice_page *page, const listener_frame *listener);

/// An upper bound on the loudness of the same voices from where the listener is now. It may be infinite.
float bell_page_summary_loudest(const page_summary *summary, const listener_frame *listener);

/// Call it when a virtual voice moves, or its priority or its bounds change.
static inline void bell_page_summary_invalidate(page_summary *summary) {
    summary->clearance = 0;
}

#endif
