// Reads an audio file without an engine: its facts, its loops and markers, and its samples as floats.
//
//     bell_decoder *decoder;
//     if (bell_decoder_open("theme.ogg", NULL, &decoder, &error) == BELL_OK) {
//         float samples[1024 * BELL_MAX_CHANNELS];
//         uint32_t count;
//         while (bell_decoder_read(decoder, samples, 1024, &count, &error) == BELL_OK && count > 0)
//             printf("%u frames\n", count);
//         bell_decoder_close(decoder);
//     }
//
// The content decides the format, never the name: WAV, AIFF, Ogg Vorbis, Ogg Opus, FLAC, MP3, a tracker
// module, or one of the game's own. docs/reference/audio-files.md says what each may hold, and what becomes
// of a damaged file.
//
// Threads: any thread may open a decoder, and one at a time may use it.
#ifndef BELLCOTE_DECODER_H
#define BELLCOTE_DECODER_H

#include <bellcote/base.h>

/// An open audio file. One thread at a time may use it; different decoders share nothing.
typedef struct bell_decoder bell_decoder;

/// Which way a loop plays. In each mode a voice first plays forward to the loop's last frame.
typedef enum bell_loop_mode {
    BELL_LOOP_FORWARD = 0,  ///< It jumps from the last frame to the first.
    BELL_LOOP_PINGPONG = 1, ///< It turns round on the last frame and on the first, and plays each once.
    BELL_LOOP_BACKWARD = 2, ///< It turns round, and from then on jumps from the first frame to the last.
    /// As an option: the file's own mode for the file's own loop, and forward between any other points.
    BELL_LOOP_AUTO = 3,
} bell_loop_mode;

/// A loop that a file names, in frames. It is never empty and lies within the file.
typedef struct bell_loop {
    uint32_t start_frame;
    uint32_t end_frame; ///< The first frame after the loop.
    bell_loop_mode mode;
} bell_loop;

/// A place that a file names.
typedef struct bell_marker {
    uint64_t frame;
    char label[120]; ///< Valid UTF-8, shortened to fit; empty if the file gives none.
} bell_marker;

/// Where a decoder gets its memory, its files and its formats. The structs are copied.
typedef struct bell_decoder_options {
    uint32_t size;
    uint32_t reserved;                   ///< Must be 0.
    const bell_allocator *allocator;     ///< NULL for the C library's.
    const bell_file_system *file_system; ///< NULL for the operating system's.
    /// The game's own decoders, as a list that ends with NULL. The last is asked first. NULL for none.
    const struct bell_custom_decoder *const *decoders;
} bell_decoder_options;

/// What a file holds. The pointers stay valid until the decoder is closed.
typedef struct bell_decoder_info {
    uint32_t size;
    uint32_t sample_rate; ///< Frames per second.
    uint32_t channel_count;
    uint32_t speaker_mask;   ///< A bit for each channel, as in a WAV file's channel mask.
    uint32_t frame_count;    ///< Exact: this many frames can be read.
    uint32_t position_frame; ///< The frame that the next read starts at.
    uint32_t loop_count;
    uint32_t marker_count;
    const bell_loop *loops;     ///< In the file's order.
    const bell_marker *markers; ///< In order of frame.
    const char *format;  ///< "wav", "aiff", "vorbis", "opus", "flac", "mp3", "module", or the game's own.
    const char *warning; ///< What is wrong with the file, or "". Reading may add to it.
    /// For each marker, the frames of the region that it starts, or 0 if it marks only a point.
    const uint32_t *marker_lengths;
} bell_decoder_info;

/// Fills `size` bytes of options with the defaults. Call it through bell_decoder_defaults.
BELL_API void bell_decoder_options_init(bell_decoder_options *options, size_t size);

/// The default options.
static inline bell_decoder_options bell_decoder_defaults(void) {
    bell_decoder_options options;
    bell_decoder_options_init(&options, sizeof options);
    return options;
}

/// Opens the file at a UTF-8 path. A file that is cut short opens with what it holds, and a warning.
BELL_API bell_result bell_decoder_open(const char *path, const bell_decoder_options *options,
                                       bell_decoder **decoder, bell_error *error);

/// Opens a file that is in memory. The bytes are not copied, and must last until the decoder is closed.
BELL_API bell_result bell_decoder_open_bytes(const void *bytes, size_t byte_count,
                                             const bell_decoder_options *options, bell_decoder **decoder,
                                             bell_error *error);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_decoder_get_info(const bell_decoder *decoder, bell_decoder_info *info,
                                           bell_error *error);

/// Reads up to `frame_count` frames, interleaved in the order of the speaker mask's bits, and moves past
/// them. `frames_read` falls short only at the end. Samples may lie beyond -1 to 1, up to BELL_MAX_SAMPLE.
/// After a failure the position is as it was, and the call may be tried again.
BELL_API bell_result bell_decoder_read(bell_decoder *decoder, float *samples, uint32_t frame_count,
                                       uint32_t *frames_read, bell_error *error);

/// Moves to `frame`, from 0 to the frame count. Reading from there gives the samples of a straight read.
BELL_API bell_result bell_decoder_seek(bell_decoder *decoder, uint32_t frame, bell_error *error);

/// Whether a file's name ends as those of a built-in format do, such as "theme.OGG" or "title.xm". It is for
/// choosing files from a folder, and gives the same answer whichever libraries the build has.
BELL_API bool bell_is_audio_name(const char *name);

/// Closes the file and frees the decoder. NULL is allowed.
BELL_API void bell_decoder_close(bell_decoder *decoder);

#endif
