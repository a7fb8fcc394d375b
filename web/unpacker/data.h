// All that is not code: text, tables, and the sections that list things.
#ifndef BELL_UNPACKER_DATA_H
#define BELL_UNPACKER_DATA_H

#include <stdint.h>

void code_plain(const uint8_t *end);

/// The contents of a data section, whose segments must be active.
void code_segments(void);

/// The address that is likely to be named next, since strings lie in the order of their first use.
extern uint32_t next_string;

/// Moves that on, if `number` is the address of a string that has not been named before.
void note_address(uint32_t number);

#endif
