// A clip's markers: those of its file, and those that the game has added.
#ifndef BELL_CONTROL_CLIPS_MARKERS_H
#define BELL_CONTROL_CLIPS_MARKERS_H

#include "control/clips/clip.h"

/// The markers that the game has added. They stay in seconds, since they pass to whatever samples replace the
/// clip's. The labels follow the items.
typedef struct added_markers {
    uint32_t reference_count, count;
    bell_timed_marker items[]; ///< In order of time.
} added_markers;

/// All of a clip's markers, in order of frame. It lasts until markers are added.
typedef struct marker_list {
    const bell_marker *items;
    const char *const *labels; ///< Each item's label at its full length. NULL if the items have them whole.
    uint32_t count;
} marker_list;

static inline bool bell_clip_has_markers(const clip_record *clip) {
    return clip->state == CLIP_READY &&
           (clip->added_markers || (clip->content && clip->content->data.marker_count));
}

/// The markers of a clip that is ready. The first call merges the two kinds. Returns false if there is no
/// memory for that.
bool bell_clip_list_markers(bell_engine *engine, clip_record *clip, marker_list *list);

/// Takes a reference. NULL is allowed.
static inline added_markers *bell_added_markers_share(added_markers *markers) {
    if (markers)
        markers->reference_count++;
    return markers;
}

/// Gives up a reference. NULL is allowed.
void bell_added_markers_drop(bell_engine *engine, added_markers *markers);

#endif
