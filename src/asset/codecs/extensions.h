// The endings of audio files' names. They only choose files from a folder: the content decides the format.
#ifndef BELL_ASSET_CODECS_EXTENSIONS_H
#define BELL_ASSET_CODECS_EXTENSIONS_H

#include "asset/codecs/decode_setup.h"

/// Whether it is a built-in format's or one of the list's, in any ASCII letter case. It has no dot.
bool bell_is_audio_extension(const char *extension, const custom_format *custom_formats);

#endif
