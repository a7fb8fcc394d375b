// The addresses by which C calls JavaScript's functions. They are the same in every instance of the module,
// so control can name a function for render to call.
#include "host/wasm/export.h"

#include <bellcote/bellcote.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
// Imports `name`, and exports bell_address_of_`name`.
#define CALLBACK(type, name)                                                                                 \
    BELL_IMPORT(name) type bell_page_##name;                                                                 \
    BELL_EXPORT(bell_address_of_##name) type *bell_address_of_##name(void);                                  \
    type *bell_address_of_##name(void) {                                                                     \
        return bell_page_##name;                                                                             \
    }

CALLBACK(bell_event_handler, on_event)
CALLBACK(bell_problem_handler, on_problem)
CALLBACK(bell_take_visitor, visit_take)
CALLBACK(bell_surface_finder, find_surface)
CALLBACK(bell_clip_editor, edit_clip)
CALLBACK(bell_custom_process, process_effect)
// NOLINTEND(bugprone-macro-parentheses)

BELL_EXPORT(bell_address_of_take_clean) bell_clip_editor *bell_address_of_take_clean(void);

bell_clip_editor *bell_address_of_take_clean(void) {
    return bell_take_clean;
}
