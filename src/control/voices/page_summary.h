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

/// Some of a page's voices, by their places in it.
typedef struct voice_subset {
    uint32_t count;
    uint64_t bits[VOICE_PAGE_SIZE / 64];
} voice_subset;

static inline bool bell_subset_has(const voice_subset *subset, uint32_t i) {
    return subset->bits[i / 64] >> i % 64 & 1;
}

INLINED void bell_subset_add(voice_subset *subset, uint32_t i) {
    if (bell_subset_has(subset, i))
        return;
    subset->bits[i / 64] |= (uint64_t)1 << i % 64;
    subset->count++;
}

/// The page as heard from one listener position. All zero rules nothing out.
typedef struct page_summary {
    bell_vec3 listener_position;
    /// No voice was nearer than this, and none that was out of range was within this distance of coming into
    /// range.
    float clearance;
    float loudest; ///< An upper bound, before the buses.
    int32_t top_priority;
    uint32_t period; ///< Ranking's note of when it was made.
    voice_subset left_out;
} page_summary;

/// Summarizes a page from the listener's present position, but for some voices.
page_summary bell_page_summarize(const struct voice_page *page, const listener_frame *listener,
                                 const voice_subset *left_out);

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

/// Call it when a virtual voice moves, or its priority or its bounds change.
static inline void bell_page_leave_out(page_summary *summary, uint32_t i) {
    bell_subset_add(&summary->left_out, i);
}

#endif
