// The options of a decoder.
#include "options/tables.h"

#include <bellcote/decoder.h>

#define AT(member) OPTION_AT(bell_decoder_options, member)
static const option rows[] = {
    {AT(reserved), .form = OPTION_RESERVED},
    {AT(allocator)},
    {AT(file_system)},
    {AT(decoders)},
};

const option_table bell_decoder_table = {OPTION_TABLE(bell_decoder_options, rows)};
