// A voice's values of dials as options hold them: an array of bell_dial_value.
#ifndef BELL_OPTIONS_DIAL_LIST_H
#define BELL_OPTIONS_DIAL_LIST_H

#include <bellcote/voice.h>

/// Whether a play's values, which need not have been checked, are the same as those of one that has.
bool bell_dial_list_equals(const bell_play_options *play, const bell_play_options *checked);

/// A copy of a play's checked values, with their names, in one allocation. NULL if there is no memory.
bell_dial_value *bell_dial_list_copy(const bell_allocator *allocator, const bell_play_options *play);

#endif
