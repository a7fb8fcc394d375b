// The `user` of a custom effect, which the game gets back once render can no longer be using it.
#ifndef BELL_CONTROL_EFFECTS_LEASE_H
#define BELL_CONTROL_EFFECTS_LEASE_H

#include <bellcote/effect.h>

/// The states of one effect share it, for as long as they are built with the same `user`.
typedef struct user_lease {
    bell_custom_release *release; ///< NULL if the game need not be told, or has been.
    void *user;
    uint32_t member_count;
    uint64_t sequence; ///< Once it has no members: of the packet that takes the last away.
    struct user_lease *next;
} user_lease;

/// Leases that have no members, oldest first. All zero is an empty one.
typedef struct lease_queue {
    user_lease *first, *last;
} lease_queue;

/// Counts one member less. NULL is allowed.
void bell_lease_drop(bell_engine *engine, user_lease *lease);

/// Tells the game, unless that has been done. NULL is allowed.
void bell_lease_release(user_lease *lease);

/// Releases and frees the leases that ended with a packet up to `sequence`.
void bell_leases_collect(bell_engine *engine, uint64_t sequence);

#endif
