// The codec that the browser stands behind.
#ifndef BELL_HOST_WASM_CODEC_H
#define BELL_HOST_WASM_CODEC_H

#include "asset/decode/decoder.h"

/// The page's id of the audio that the browser has decoded for a decoder, or -1 if the module decodes it.
int32_t bell_page_audio_of(const file_decoder *decoder);

#endif
