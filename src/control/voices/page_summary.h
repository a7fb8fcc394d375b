// A summary of the virtual voices in one page. It bounds their loudness as the listener moves, so ranking can
// skip the whole page. It leaves out the few that are nearly loud enough to be heard, and those that have
// moved or changed since, and ranking looks at those one by one.
#ifndef BELL_CONTROL_VOICES_PAGE_SUMMARY_H
#define BELL_CONTROL_VOICES_PAGE_SUMMARY_H

#include "control/space/spatial_mix.h"

enum {
    VOICE_PAGE_SIZE = 256
};

struct voice_page;

/// The page as heard from one listener position. All zero rules nothing out.
typedef struct page_summary {
    bell_vec3 listener_position;
    /// No voice was nearer than this, and none that was out of range was within this distance of coming into
    /// range.
    float clearance;
    float loudest; ///< An upper bound, before the buses.
    int32_t top_priority;
    uint32_t period; ///< Ranking's note of when it was made.
    uint32_t left_out_count;
    uint64_t left_out_bits[VOICE_PAGE_SIZE / 64];
} page_summary;

/// Summarizes a page from the listener's present position, but for the voices whose `is_left_out` is not 0.
page_summary bell_page_summarize(const struct voice_page *page, const listener_frame *listener,
                                 const int32_t *is_left_out);

/// Whether the voices that it covers are all quieter than `loudness` from where the listener is now.
///
/// After a walk of some share of the clearance, each is still the rest of its old distance away, and its
/// bound has grown at most by the inverse. Beyond half the clearance, rounding errors would grow too large.
static inline bool bell_page_is_quieter(const page_summary *summary, const listener_frame *listener,
                                        float loudness) {
    const bell_vec3 walk = bell_spatial_offset(listener, summary->listener_position);
    const float reach = summary->clearance * bell_minf(1 - summary->loudest / loudness, 0.5f);
    return reach > 0 && bell_dot(walk, walk) < reach * reach;
}

static inline bool bell_page_leaves_out(const page_summary *summary, uint32_t i) {
    return summary->left_out_bits[i / 64] >> i % 64 & 1;
}

/// Call it when a virtual voice moves, or its priority or its bounds change.
static inline void bell_page_leave_out(page_summary *summary, uint32_t i) {
    if (bell_page_leaves_out(summary, i))
        return;
    summary->left_out_bits[i / 64] |= (uint64_t)1 << i % 64;
    summary->left_out_count++;
}

#endif
