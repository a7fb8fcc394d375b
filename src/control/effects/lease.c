// Gives the game back the `user` of each custom effect.
#include "control/engine.h"

void bell_lease_drop(bell_engine *engine, user_lease *lease) {
    if (!lease || --lease->member_count)
        return;
    lease_queue *queue = &engine->effects.ended_leases;
    lease->sequence = engine->sequence;
    *(queue->first ? &queue->last->next : &queue->first) = lease;
    queue->last = lease;
}

void bell_lease_release(user_lease *lease) {
    if (!lease || !lease->release)
        return;
    lease->release(lease->user);
    lease->release = NULL;
}

void bell_leases_collect(bell_engine *engine, uint64_t sequence) {
    lease_queue *queue = &engine->effects.ended_leases;
    while (queue->first && queue->first->sequence <= sequence) {
        user_lease *lease = queue->first;
        queue->first = lease->next;
        bell_lease_release(lease);
        bell_free(&engine->allocator, lease);
    }
}
