// A voice's sends as options hold them: an array of bell_send, which names its buses.
#ifndef BELL_OPTIONS_SEND_LIST_H
#define BELL_OPTIONS_SEND_LIST_H

#include <bellcote/voice.h>

typedef struct send_list {
    const bell_send *items;
    size_t count;
} send_list;

/// The sends of a play's or a cue's options.
#define BELL_SENDS_OF(options) ((send_list){(options)->sends, (options)->send_count})

/// Checks all that needs no engine.
bell_result bell_send_list_check(send_list list, bell_error *error);

/// Whether a list, which need not have been checked, is the same as one that has.
bool bell_send_list_equals(send_list list, send_list checked);

/// A copy of a list that is not empty, with its names, in one allocation. NULL if there is no memory.
bell_send *bell_send_list_copy(const bell_allocator *allocator, send_list list);

/// Lays `*list` over `base`: it gains the sends of `base` to the buses that it has none to. Both have been
/// checked. `*list` may then point to `room`, which must not hold either.
bell_result bell_send_list_merge(send_list *list, send_list base, bell_send room[BELL_MAX_VOICE_SENDS],
                                 bell_error *error);

#endif
