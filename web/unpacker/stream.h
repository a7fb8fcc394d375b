// The bytes of a module in the order in which they are coded. Packing reads them, and unpacking writes them.
#ifndef BELL_UNPACKER_STREAM_H
#define BELL_UNPACKER_STREAM_H

#include "predictor.h"

/// The next byte.
extern uint8_t *cursor;

uint8_t code_byte(field kind, uint32_t prefix);

/// Says what the next number may be, as `hint` does of a byte. There may be four.
void hint_number(uint32_t number, uint32_t reason);

/// A number in LEB128. Only its low 32 bits are returned.
uint32_t code_number(field kind);

#endif
