// The lock-free link between control and render, on two threads of one process.
#include "host/native/link.h"

#include "base/assert.h"
#include "control/engine.h"

enum {
    UNREAD = 4
};

struct report_box {
    report_box *next;
    size_t capacity;
    unsigned control_index, render_index;
    atomic_uint middle; ///< The third index, plus UNREAD if render put it there.
    bool has_report;    ///< Control's buffer holds one.
    _Alignas(64) char buffers[];
};

static wire_report *buffer_of(report_box *box, unsigned index) {
    return (wire_report *)(box->buffers + index * box->capacity);
}

static bool make_room(thread_link *link, const bell_allocator *allocator, size_t report_bytes) {
    if (link->newest_box && link->newest_box->capacity >= report_bytes)
        return true;
    const size_t capacity = bell_align(report_bytes + report_bytes / 2);
    report_box *box = bell_allocate_zeroed(allocator, 1, sizeof *box + 3 * capacity);
    if (!box)
        return false;
    box->capacity = capacity;
    box->render_index = 1;
    atomic_init(&box->middle, 2);
    *(link->newest_box ? &link->newest_box->next : &link->oldest_box) = box;
    link->newest_box = box;
    return true;
}

bell_result bell_link_send(thread_link *link, bell_engine *engine) {
    const unsigned sent = atomic_load_explicit(&link->sent_count, memory_order_relaxed);
    // The last envelope is kept for the packet that takes back the one-shots of a stall.
    const unsigned room = LINK_PACKETS - !engine->pace.is_stalled;
    if (sent - atomic_load_explicit(&link->applied_count, memory_order_acquire) >= room)
        return BELL_OK;
    link_envelope *envelope = &link->envelopes[sent % LINK_PACKETS];
    if (!link->is_composed)
        BELL_TRY(bell_control_compose(engine, &envelope->outgoing));
    link->is_composed = true;
    if (!make_room(link, &engine->allocator, envelope->outgoing.report_bytes))
        return BELL_FAIL_MEMORY(&engine->error, "the mixer's reports");
    link->is_composed = false;
    envelope->box = link->newest_box;
    atomic_store_explicit(&link->sent_count, sent + 1, memory_order_release);
    return BELL_OK;
}

const wire_report *bell_link_newest_report(thread_link *link, const bell_allocator *allocator) {
    report_box *current = NULL;
    for (report_box *box = link->oldest_box; box; box = box->next) {
        if (atomic_load_explicit(&box->middle, memory_order_relaxed) & UNREAD) {
            box->control_index =
                atomic_exchange_explicit(&box->middle, box->control_index, memory_order_acq_rel) - UNREAD;
            box->has_report = true;
        }
        if (box->has_report)
            current = box;
    }
    // Render never goes back to a box that it has left.
    while (current && link->oldest_box != current) {
        report_box *left = link->oldest_box;
        link->oldest_box = left->next;
        bell_free(allocator, left);
    }
    return current ? buffer_of(current, current->control_index) : NULL;
}

void bell_link_apply(thread_link *link, mixer *mix) {
    const unsigned sent = atomic_load_explicit(&link->sent_count, memory_order_acquire);
    for (unsigned next = atomic_load_explicit(&link->applied_count, memory_order_relaxed); next != sent;
         next++) {
        const link_envelope *envelope = &link->envelopes[next % LINK_PACKETS];
        BELL_ASSERT(sent - next <= LINK_PACKETS && envelope->box);
        if (envelope->outgoing.table)
            bell_mixer_move_table(mix, envelope->outgoing.table, envelope->outgoing.table_room);
        bell_mixer_apply(mix, (const wire_packet *)envelope->outgoing.words.items,
                         envelope->outgoing.memories.items);
        link->render_box = envelope->box;
        atomic_store_explicit(&link->applied_count, next + 1, memory_order_release);
    }
}

static void swap_out(report_box *box) {
    box->render_index =
        atomic_exchange_explicit(&box->middle, box->render_index + UNREAD, memory_order_acq_rel) % UNREAD;
}

void bell_link_report(thread_link *link, mixer *mix) {
    report_box *box = link->render_box;
    if (!box)
        return;
    bell_mixer_report(mix, buffer_of(box, box->render_index));
    swap_out(box);
}

const outgoing_packet *bell_link_peek(const thread_link *link) {
    const unsigned next = link->applied_count;
    return next == link->sent_count ? NULL : &link->envelopes[next % LINK_PACKETS].outgoing;
}

void bell_link_pass(thread_link *link) {
    link->render_box = link->envelopes[link->applied_count++ % LINK_PACKETS].box;
}

void bell_link_publish(thread_link *link, const wire_report *report, size_t byte_count) {
    report_box *box = link->render_box;
    BELL_ASSERT(box && byte_count <= box->capacity);
    memcpy(buffer_of(box, box->render_index), report, byte_count);
    swap_out(box);
}

void bell_link_free(thread_link *link, const bell_allocator *allocator) {
    for (int i = 0; i < LINK_PACKETS; i++)
        bell_outgoing_free(&link->envelopes[i].outgoing, allocator);
    while (link->oldest_box) {
        report_box *box = link->oldest_box;
        link->oldest_box = box->next;
        bell_free(allocator, box);
    }
}
