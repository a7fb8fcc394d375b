// Turns the bytes of an audio file into float samples. The content decides the format.
#ifndef BELL_ASSET_DECODER_H
#define BELL_ASSET_DECODER_H

#include "asset/byte_source.h"

#endif
