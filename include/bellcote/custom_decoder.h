// The game's own decoders, for formats that Bellcote does not read.
//
// A decoder that is added to an engine works wherever a built-in format does: clips from files, memory and
// URLs, background loads, streams, banks, takes and music. It turns bytes into frames. The engine reads the
// bytes, tries failed reads again, and does the looping and the resampling. examples/custom_decoder.c is a
// whole one, and docs/reference/audio-files.md says what becomes of one that misbehaves.
//
// Each load, and each voice of a stream, opens the file for itself and gets a `state` of its own. Every state
// of a file must give the same samples.
//
// Threads: call bell_add_decoder on the game's thread. A decoder's functions run on that thread and on
// loading threads, never on the audio thread. Several may run at once, each on a state of its own, and a
// state may move to another thread between calls. They may not call the engine. A call cannot be interrupted,
// and bell_close waits for it.
#ifndef BELLCOTE_CUSTOM_DECODER_H
#define BELLCOTE_CUSTOM_DECODER_H

#include <bellcote/decoder.h>

/// How many of a file's first bytes `probe` is shown.
#define BELL_PROBE_BYTES 4096

/// The bytes that a state decodes, wherever they come from. It lasts until that state is closed. An ID3 tag
/// at the start is not part of it: the engine reads that, and takes its loop if the decoder gives none.
typedef struct bell_custom_file bell_custom_file;

/// What a file holds, for `open` to fill. It starts as zero, but for `size`.
typedef struct bell_custom_facts {
    uint32_t size;
    uint32_t sample_rate; ///< Frames per second.
    uint32_t channel_count;
    uint32_t speaker_mask; ///< A bit for each channel, as in a WAV file. 0 for the usual layout.
    uint64_t frame_count;  ///< Exact.
    /// The bits of a lossless format's samples, or 0 if they are lossy or synthesized. It decides how a clip
    /// is stored. From 1 to 16, each sample must be a 16-bit integer divided by 32768.
    uint32_t bit_depth;
    uint32_t loop_count;
    uint32_t marker_count;
    uint32_t reserved;          ///< Must be 0.
    const bell_loop *loops;     ///< Copied as `open` returns, so they may be in the state.
    const bell_marker *markers; ///< Likewise, and in any order.
} bell_custom_facts;

/// A decoder of one format. Set `size`, and leave what is not needed as zero.
///
/// A function that fails returns a code, usually BELL_ERROR_FORMAT, and writes the reason in its error's
/// `message`. After `read` or `seek` has failed the state is closed, and the file is opened anew if it is
/// still wanted.
typedef struct bell_custom_decoder {
    uint32_t size;
    uint32_t reserved;  ///< Must be 0.
    const char *format; ///< Its name in errors and in a clip's info, such as "qoa". Copied.
    /// Those of its files, such as "mid midi", by which takes are found. Copied. May be NULL.
    const char *extensions;
    /// Whether a file is of this format. It is shown BELL_PROBE_BYTES, or all of a shorter file.
    bool (*probe)(const uint8_t *bytes, size_t byte_count, void *user);
    /// Reads the headers, fills `facts`, and makes a state that is at frame 0. If it fails, it frees what it
    /// has made.
    bell_result (*open)(bell_custom_file *file, bell_custom_facts *facts, void **state, bell_error *error,
                        void *user);
    /// Writes the next frames, interleaved in the order of the speaker mask's bits: at least one, and at most
    /// `frame_count`. It is never asked for frames past the length that `open` gave.
    bell_result (*read)(void *state, float *samples, uint32_t frame_count, uint32_t *frames_read,
                        bell_error *error);
    /// Moves to `*frame`, or to an earlier frame, which it then writes there. The engine reads on from that.
    /// If it is NULL the engine reads its way forward, and opens the file anew to go back.
    bell_result (*seek)(void *state, uint32_t *frame, bell_error *error);
    void (*close)(void *state); ///< Frees a state. May be NULL.
    void *user;                 ///< For `probe` and `open`. Must last until the engine is closed.
} bell_custom_decoder;

/// Adds a decoder for as long as the engine is open. The struct is copied. The newest is asked about a file
/// first, and the built-in formats last, so it may take one of those over. Add it before its files are
/// loaded: for a scene, that is in `on_engine`.
BELL_API bell_result bell_add_decoder(bell_engine *engine, const bell_custom_decoder *decoder);

/// The file's length in bytes.
BELL_API uint64_t bell_custom_file_size(const bell_custom_file *file);

/// Copies bytes from any offset, and returns how many. Reads are buffered, so small ones are cheap. Call it
/// only from within a decoder's function.
///
/// It falls short at the end of the file. It also does once the file has failed or the load is cancelled:
/// return then with any error, and the game is told the true cause.
BELL_API size_t bell_custom_file_read(bell_custom_file *file, uint64_t offset, void *bytes,
                                      size_t byte_count);

#endif
