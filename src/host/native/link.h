// The lock-free link between control and render, on two threads of one process. Packets go to render through
// a queue. Reports come back through a triple buffer, so control reads only the newest. Neither side ever
// waits, and render's side never allocates.
#ifndef BELL_HOST_NATIVE_LINK_H
#define BELL_HOST_NATIVE_LINK_H

#include "control/control.h"
#include "render/mixer.h"

#include <stdatomic.h>

enum {
    LINK_PACKETS = 16
};

/// A triple buffer for reports: each side holds one buffer, and they swap through the third.
typedef struct report_box report_box;

typedef struct link_envelope {
    outgoing_packet outgoing;
    /// Where reports go from this packet on. When reports need more room, control sends a larger box.
    report_box *box;
} link_envelope;

/// All zero is an empty link.
typedef struct thread_link {
    // Control writes these. The envelopes lie between the two sides' counts, which keeps them off one cache
    // line.
    report_box *oldest_box, *newest_box;
    atomic_uint sent_count;
    bool is_composed; ///< The next envelope is written but not yet sent.
    link_envelope envelopes[LINK_PACKETS];
    // Render writes these.
    atomic_uint applied_count;
    report_box *render_box;
} thread_link;

/// Control: composes a packet and sends it. If the queue is full it does nothing, and the changes stay
/// marked.
bell_result bell_link_send(thread_link *link, bell_engine *engine);

/// Control: the newest report, or NULL if there has been none. Valid until the next call.
const wire_report *bell_link_newest_report(thread_link *link, const bell_allocator *allocator);

/// Render: applies every packet that has been sent.
void bell_link_apply(thread_link *link, mixer *mix);

/// Render: publishes a report.
void bell_link_report(thread_link *link, mixer *mix);

/// For render in another memory: the oldest packet that has yet to be passed on to it, or NULL.
const outgoing_packet *bell_link_peek(const thread_link *link);

/// For the same: takes that packet off the queue.
void bell_link_pass(thread_link *link);

/// For the same: publishes a copy of its report.
void bell_link_publish(thread_link *link, const wire_report *report, size_t byte_count);

/// Frees its memory, once render has stopped.
void bell_link_free(thread_link *link, const bell_allocator *allocator);

#endif
