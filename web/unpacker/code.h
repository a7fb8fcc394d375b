// The code of a function. Following its blocks and its stack tells much about each instruction before it
// comes.
#ifndef BELL_UNPACKER_CODE_H
#define BELL_UNPACKER_CODE_H

#include <stdint.h>

/// Codes a body, which has no length before it.
void code_function(uint32_t index);

#endif
