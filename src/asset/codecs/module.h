// Tracker modules, which libopenmpt renders.
#ifndef BELL_ASSET_CODECS_MODULE_H
#define BELL_ASSET_CODECS_MODULE_H

#include "asset/codecs/codec.h"

/// Whether the library takes the file for a module. Some of its formats have no signature, so ask it last.
bool bell_module_probe(byte_reader *reader);

bell_result bell_module_open(file_decoder *decoder);

#endif
