// A range coder of digits from 0 to 15. Packing and unpacking take the same steps, so one module does both.
#ifndef BELL_UNPACKER_CODER_H
#define BELL_UNPACKER_CODER_H

#include <stdbool.h>
#include <stdint.h>

/// The odds of all the digits add up to less than 1 << ODDS_BITS, and none is 0.
#define ODDS_BITS 15

void coder_start(uint8_t *bits, bool is_packing);

/// Writes `digit` and returns it, or else reads one.
uint32_t code_digit(const int16_t *odds, uint32_t digit);

/// Returns where the bits end.
uint8_t *coder_finish(void);

#endif
