// Turns the bytes of an audio file into float samples. The content decides the format.
//
// Messages have no subject: the caller, who knows the file's name, adds it. A failure of the byte source
// comes back as the source gave it. `error` may be NULL throughout.
#ifndef BELL_ASSET_DECODE_DECODER_H
#define BELL_ASSET_DECODE_DECODER_H

#include "asset/codecs/audio_facts.h"
#include "asset/codecs/decode_setup.h"
#include "wire/samples.h"

/// One thread at a time may use it. Its memory does not grow with the length of the file.
typedef struct file_decoder file_decoder;

/// Reads the headers. The source is borrowed: close it after the decoder.
bell_result bell_decode_open(byte_source *source, const decode_setup *setup, file_decoder **decoder,
                             bell_error *error);

/// Valid until the decoder is closed.
const audio_facts *bell_decode_facts(const file_decoder *decoder);

/// Fails unless the file is as it was when a clip was loaded from it.
bell_result bell_decode_expect(const file_decoder *decoder, uint32_t rate, uint32_t channel_count,
                               uint32_t frame_count, bell_error *error);

/// Whether reads that skip a few seconds ahead decode through them, where a seek would search the file.
void bell_decode_avoid_searches(file_decoder *decoder, bool avoids);

/// Writes exactly `frame_count` frames, which lie within the file, to an array for each channel, in
/// WAV order. Going on from the last read is cheap; any other place costs a seek and gives the same samples.
/// A damaged stretch reads as silence, with a warning. The decoder still works after a failure.
bell_result bell_decode_read(file_decoder *decoder, uint32_t first_frame, uint32_t frame_count,
                             float *const *channels, bell_error *error);

/// The same, with the channels of each frame together.
bell_result bell_decode_read_interleaved(file_decoder *decoder, uint32_t first_frame, uint32_t frame_count,
                                         float *samples, bell_error *error);

/// Writes the frames from `number` times WIRE_WINDOW_FRAMES on to a stream's window, as far as the file goes.
bell_result bell_decode_window(file_decoder *decoder, uint32_t number, sample_view window, bell_error *error);

/// NULL is allowed.
void bell_decode_close(file_decoder *decoder);

#endif
