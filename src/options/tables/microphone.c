// The options of a microphone.
#include "options/tables.h"

#include <bellcote/microphone.h>

#define AT(member) OPTION_AT(bell_microphone_options, member)
static const option rows[] = {
    {AT(cancel_echo), .form = OPTION_FLAG, .initial = true},
    {AT(suppress_noise), .form = OPTION_FLAG, .initial = true},
    {AT(control_gain), .form = OPTION_FLAG, .initial = true},
    {AT(device)},
};

const option_table bell_microphone_table = {OPTION_TABLE(bell_microphone_options, rows)};
