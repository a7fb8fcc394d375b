// What every other header builds on: handles, options, errors, and the game's own memory and files.
//
// # Handles
//
// A clip, a voice, a bus and the like are handles: a number in a struct, passed by value. An id of zero is
// null, and every id fits a JavaScript number. A handle outlives its object harmlessly: calls on it fail with
// BELL_ERROR_STALE.
//
// # Options and results
//
// A struct that may grow in a later release starts with `size`. Get options from their defaults function and
// change what you need, or pass NULL for the defaults. A struct that the library fills needs only its size:
//
//     bell_clip_info info = {.size = sizeof info};
//     bell_clip_get_info(engine, clip, &info);
//
// Arguments come in one order: the engine, the subject, the values, `seconds`, and then the outputs. A
// callback takes its `user` last. The allocator and the file system are objects, and take theirs first.
//
// Times are in seconds and gains are linear, unless a name says otherwise. A name or a key has up to 255
// bytes. NaN and infinity are refused everywhere.
//
// # Errors
//
// A call that can fail returns a bell_result. A call that fails changes nothing, so it can be made again, and
// bell_last_error says why it failed. A failure outside any call comes as an event. The released library
// never prints or aborts. docs/reference/limits.md lists the limits.
//
// # The game's thread
//
// One thread at a time may use an engine, and these headers call it the game's thread. It need not always be
// the same one. The engine runs its own threads for the device and for loading, and a callback's comment says
// if it runs on one of them.
//
// Threads: any thread may call the functions of this header.
#ifndef BELLCOTE_BASE_H
#define BELLCOTE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BELL_LINKAGE extern "C"
#else
#define BELL_LINKAGE
#endif

// Windows' DLL exports what is marked so by a list, and these headers serve it and the static library alike.
#if defined(__GNUC__) && !defined(_WIN32)
#define BELL_API BELL_LINKAGE __attribute__((visibility("default")))
#else
#define BELL_API BELL_LINKAGE
#endif

// Formats are C's on every system. To MinGW's GCC, `printf` would mean Microsoft's older ones.
#if defined(__clang__)
#define BELL_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define BELL_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define BELL_PRINTF(format_index)
#endif

/// The version of these headers.
#define BELL_VERSION "0.1.0"

/// The mixer works in blocks of this many frames, and changes apply between blocks.
#define BELL_BLOCK_FRAMES 128

/// The most channels in a clip or an output.
#define BELL_MAX_CHANNELS 8

/// The lowest sample rate of a clip, in Hz.
#define BELL_MIN_CLIP_RATE 1000

/// The highest sample rate of a clip, in Hz.
#define BELL_MAX_CLIP_RATE 768000

/// The most frames in a clip or stream: over 12 hours at 48 kHz.
#define BELL_MAX_CLIP_FRAMES 2147483647U

/// The largest sample, either way: 144 dB over full scale, so floats that were saved as 24-bit numbers fit.
/// In a file, one beyond it is damage, and reads as 0 with a warning. Elsewhere it is refused, as NaN is.
#define BELL_MAX_SAMPLE 16777216.0f

/// The usual time for a change, in seconds: too short to hear as a fade, too long to click. It lasts 10 ms.
///
/// Where nothing could click, it is instant: on a silent bus's levels, and on the gain, rate, detune and pan
/// of a voice that has yet to see an update. So is 0.01 written out. Any other time is always a ramp.
#define BELL_SMOOTH 0.01f

/// In place of a number, where a comment allows it: whatever was declared, or the default rules say.
#define BELL_INHERIT (-1)

/// An engine. One thread at a time may use it, except where a function says otherwise.
typedef struct bell_engine bell_engine;

/// True or false in a struct. It is four bytes wide so that structs need no padding.
typedef uint32_t bell_bool;

/// Samples to play.
typedef struct bell_clip {
    uint64_t id;
} bell_clip;

/// One playing of a clip.
typedef struct bell_voice {
    uint64_t id;
} bell_voice;

/// A submix.
typedef struct bell_bus {
    uint64_t id;
} bell_bus;

/// A point or direction in the world: right-handed, with +Y up.
typedef struct bell_vec3 {
    float x, y, z;
} bell_vec3;

/// The outcome of a call. The numbers and their names never change, but messages may.
typedef enum bell_result {
    BELL_OK = 0,             ///< It worked.
    BELL_ERROR_ARGUMENT = 1, ///< A value is missing, not finite or out of range.
    BELL_ERROR_STALE = 2,    ///< The handle is null, or its object is gone.
    /// Nothing has that name or path. For a name, the message gives the nearest one.
    BELL_ERROR_NOT_FOUND = 3,
    BELL_ERROR_EXISTS = 4,       ///< The name is taken.
    BELL_ERROR_IN_USE = 5,       ///< Something still depends on the object.
    BELL_ERROR_STATE = 6,        ///< The call makes no sense at this moment or in this mode.
    BELL_ERROR_LIMIT = 7,        ///< A budget or limit would be passed.
    BELL_ERROR_MEMORY = 8,       ///< The allocator refused.
    BELL_ERROR_IO = 9,           ///< Reading or writing failed.
    BELL_ERROR_FORMAT = 10,      ///< The data is damaged, or is not what it should be.
    BELL_ERROR_UNSUPPORTED = 11, ///< Bellcote, this build or this processor lacks the feature.
    BELL_ERROR_DEVICE = 12,      ///< The sound device failed.
    BELL_ERROR_CANCELLED = 13,   ///< The work was abandoned on request.
    BELL_ERROR_CYCLE = 14,       ///< A bus would feed itself.
    BELL_ERROR_NETWORK = 15,     ///< A server could not be reached, was too slow or answered wrongly.
    BELL_ERROR_INTEGRITY = 16,   ///< Data does not match its recorded hash.
} bell_result;

/// Why a call failed, in UTF-8. Functions that have no engine take a pointer to one, which may be NULL.
///
/// The message and the hint are one line each, in which a name's control characters appear as "?".
typedef struct bell_error {
    bell_result code;
    char message[764]; ///< The subject and the reason: "hit.wav: the file is empty".
    char hint[256];    ///< What to do about it.
} bell_error;

/// The game's own memory. Called from the game's thread and from loading threads, never from the audio
/// thread. Codec, network and device libraries allocate for themselves.
typedef struct bell_allocator {
    /// Returns `byte_count` bytes aligned to `alignment`, a power of two, or NULL.
    void *(*allocate)(void *user, size_t byte_count, size_t alignment);
    /// Takes back what `allocate` returned. Never called with NULL.
    void (*release)(void *user, void *memory);
    void *user;
} bell_allocator;

/// The game's own files. Several threads may call at once, each on a file of its own, unless the engine is
/// opened with `single_threaded_files`.
///
/// A call cannot be interrupted, and has no time limit but its own. One that hangs takes up one of the
/// eight reads that an engine makes of files until it returns, and bell_close waits for it. When a call fails
/// for a clip, the file is closed, and opened again after a pause.
typedef struct bell_file_system {
    /// Opens a UTF-8 path for reading, and gives a token for the other calls and the length in bytes.
    /// Returns BELL_OK, BELL_ERROR_NOT_FOUND or BELL_ERROR_IO.
    bell_result (*open)(void *user, const char *path, void **file, uint64_t *byte_count);
    /// Reads up to `byte_count` bytes. Returns how many, 0 at the end, or a negative number on failure.
    int64_t (*read)(void *user, void *file, void *bytes, size_t byte_count);
    /// Moves to `offset` bytes from the start. Returns false on failure.
    bool (*seek)(void *user, void *file, uint64_t offset);
    void (*close)(void *user, void *file); ///< Ends the use of what `open` gave.
    void *user;
} bell_file_system;

/// A set of processor instructions to mix with. All give the same output bits.
typedef enum bell_isa {
    BELL_ISA_BEST = 0,   ///< The fastest that this processor has.
    BELL_ISA_SCALAR = 1, ///< Plain C.
    BELL_ISA_SSE2 = 2,
    BELL_ISA_AVX2 = 3,
    BELL_ISA_AVX512 = 4,
    BELL_ISA_NEON = 5,
    BELL_ISA_SIMD128 = 6, ///< WebAssembly's.
} bell_isa;

/// How a clip is read when its rate differs from the output's. docs/reference/sound-quality.md measures both.
typedef enum bell_resampler {
    BELL_RESAMPLER_SINC = 0,  ///< Windowed sinc: clean at every rate.
    BELL_RESAMPLER_CUBIC = 1, ///< Cheaper, with audible aliasing on bright sounds.
} bell_resampler;

/// The version of the library, such as "0.1.0".
BELL_API const char *bell_version(void);

/// A code's stable name, such as "not_found".
BELL_API const char *bell_result_name(bell_result result);

/// How many bytes must be added, dropped, changed or swapped to turn one name into the other, ignoring ASCII
/// letter case. Errors use it to suggest the nearest known name. Only the last 64 bytes count.
BELL_API uint32_t bell_name_distance(const char *a, const char *b);

/// An instruction set's name, such as "avx2", or NULL past the last one.
BELL_API const char *bell_isa_name(bell_isa isa);

/// Whether this build can use `isa` on this processor.
BELL_API bool bell_isa_is_available(bell_isa isa);

#endif
