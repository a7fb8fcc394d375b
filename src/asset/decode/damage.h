// Finds the damage in a file whose samples will not be decoded until they play.
#ifndef BELL_ASSET_DECODE_DAMAGE_H
#define BELL_ASSET_DECODE_DAMAGE_H

#include "asset/decode/decoder.h"

/// Whether it is a built-in format of recorded sound. Any other could take too long to check.
bool bell_decode_can_find_damage(const file_decoder *decoder);

/// Gives the failure, or leaves in the facts the warning, that a decode of the whole file would.
bell_result bell_decode_find_damage(file_decoder *decoder, bell_error *error);

#endif
