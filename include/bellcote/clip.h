// Clips: samples to play, from a file, from bytes or from PCM.
//
// A clip is decoded into memory as it loads, or with `stream` or BELL_STORAGE_ENCODED as it plays.
// docs/reference/audio-files.md lists the formats.
//
// # Sharing
//
// Clips are reference-counted. Each load that succeeds is one hold on the handle, and each bell_clip_release
// gives one back, so two parts of a game can load and release one file without knowing of each other.
//
// Loading what is already loaded, or still loading, decodes nothing. A file is known by its path, as it is
// spelled, and bytes are known by a hash of them. Two files with equal bytes at different paths are decoded
// twice, and PCM is never shared.
//
// | A second load of | Handle | Samples |
// |---|---|---|
// | The same content, with the same name or none | The same | Shared |
// | The same content, with another name | Another | Shared, and paid for once |
// | The same path with another `stream`, `storage`, head or `edit`, and no name | Another | Its own |
// | Other content, with the same name | The same | Replaced |
//
// # Replacing
//
// When a clip is replaced, everyone who has the handle hears the new samples from their next play. Voices
// that have begun finish the old samples, and plays that were still waiting end. Until the old voices and the
// new load have ended, both count in the budget. The newest load of a name wins, whichever ends first. If it
// fails, the old samples stay.
//
// # Failures
//
// A load does not fail at the first read that does: <bellcote/stream.h> says how long it is tried again.
//
// An encoded clip is checked as it loads, so a damaged file gives the same error or `warning` as when it is
// decoded. An Ogg file is checked by its checksums, and WAV, AIFF, FLAC and MP3 are decoded once.
//
// # Memory
//
// A file's length is checked against the engine's `max_clip_bytes` before its samples are allocated. Beside
// its samples a clip takes a few hundred bytes, plus its markers. A load that is cancelled gives its bytes
// back at its thread's next read.
//
// An update frees at most 4 MiB, and leaves more than that to a loading thread, which it starts if need be.
// It starts none for the game's own allocator, and spreads the work over the updates that follow.
//
// Threads: call these on the game's thread. A blocking load of one file runs there, and never queues behind
// background ones. Loading threads start with the first batch, background load or live stream, and sleep when
// there is no work. They run at most four loads at once from the files and four from each server, and call
// the allocator, the file system and any `edit`.
#ifndef BELLCOTE_CLIP_H
#define BELLCOTE_CLIP_H

#include <bellcote/decoder.h>

/// Freshly decoded samples, for a bell_clip_editor to change.
typedef struct bell_clip_draft {
    uint32_t size;
    uint32_t sample_rate;               ///< A change is ignored.
    uint32_t channel_count;             ///< Lower it to keep only the first channels, in the usual layout.
    uint32_t first_frame;               ///< 0. Raise it to trim the start. Loops and markers move to match.
    uint32_t frame_count;               ///< How many frames to keep, from `first_frame` on.
    uint32_t speaker_mask;              ///< A bit for each channel, as in a WAV file. A change is ignored.
    float *channels[BELL_MAX_CHANNELS]; ///< May be changed in place, within BELL_MAX_SAMPLE.
} bell_clip_draft;

/// Changes a clip before anything can play it. It may run on a loading thread, and may not call the engine.
typedef void bell_clip_editor(bell_clip_draft *draft, void *user);

/// How a clip's samples are held.
typedef enum bell_storage {
    /// In 16 bits, but for sources that have more: files of 24 or 32 bits, float PCM and recipes. A source of
    /// 16 bits that an editor has made finer is held as floats too.
    BELL_STORAGE_AUTO = 0,
    BELL_STORAGE_FLOAT = 1, ///< Four bytes a sample.
    /// Two bytes a sample. A source of 16 bits or fewer sounds exactly as it does in floats. Any other keeps
    /// its peaks over full scale, and each sixth of a second has an error 90 dB or more under its own peak.
    BELL_STORAGE_INT16 = 2,
    /// The file's own bytes and a decoded head, which is about a tenth as much for Vorbis. It sounds exactly
    /// as with BELL_STORAGE_AUTO, but each voice is a stream from memory, whatever `stream` says. What would
    /// be no smaller so is held as with BELL_STORAGE_AUTO, and so is what has an editor or no file.
    BELL_STORAGE_ENCODED = 3,
} bell_storage;

/// How a clip is loaded.
typedef struct bell_clip_options {
    uint32_t size;
    /// Return at once, and load on another thread. The clip can be played meanwhile, and
    /// BELL_EVENT_CLIP_LOADED or BELL_EVENT_CLIP_FAILED follows if it was not ready. A load through a file
    /// system has no time-out, but can be released meanwhile.
    bell_bool background;
    /// What bell_clip_find knows it by. Other content under the same name replaces it. With NULL, a file goes
    /// by its path unless another clip does, and nothing is replaced.
    const char *name;
    bell_clip_editor *edit; ///< May change, trim or drop channels of the samples. A stream cannot have one.
    void *user;             ///< For `edit`. Must last until the engine closes.
    bell_bool stream;       ///< Read only the headers and the head now, and decode as each voice plays.
    bell_storage storage;   ///< How its samples are held.
    /// Open no file until the clip is first played, or bell_clip_open is called. It then loads as that says.
    bell_bool on_demand;
    /// How much of the start of a stream or an encoded clip is kept decoded, so that it starts on its frame.
    /// It is rounded up to a multiple of 8192 frames, and at least two. 0 gives a stream none.
    ///
    /// By default it is a third of a second for an encoded clip, or twice that in a browser, and for the
    /// first 64 streams from files or bytes. It is none for a stream that loads on demand, and for one that
    /// might run through its head before the rest came: from a server, with `single_threaded_files`, or in a
    /// browser.
    float head_seconds;
} bell_clip_options;

/// The most markers that can be added to one clip or track.
#define BELL_MAX_MARKERS 65536

/// A marker that the game or a bank adds to a clip, a line of dialogue or a track of music.
typedef struct bell_timed_marker {
    double seconds;       ///< Its place, unless it has a `bar`. A time past the end is the end.
    const char *label;    ///< Its event has all of it, and bell_clip_info as much as fits.
    const void *reserved; ///< Is not read.
    uint32_t bar;         ///< In a track with a tempo: its bar, counted from 1, or else 0.
    float beat; ///< Its beat in that bar, counted from 1: 2.5 is halfway to the third. 0 is the first.
} bell_timed_marker;

/// Where a clip's samples come from.
typedef enum bell_clip_kind {
    BELL_CLIP_IN_MEMORY = 0, ///< Decoded whole.
    BELL_CLIP_STREAMED = 1,  ///< Decoded as it plays: a stream, or an encoded clip.
    BELL_CLIP_PUSHED = 2,    ///< See bell_push_create.
} bell_clip_kind;

/// How far a clip has loaded.
typedef enum bell_clip_state {
    BELL_CLIP_READY = 0,
    BELL_CLIP_LOADING = 1,
    /// It keeps its handle, and playing it fails with its error. To try again, load it again or call
    /// bell_clip_reload.
    BELL_CLIP_FAILED = 2,
    BELL_CLIP_UNOPENED = 3, ///< It loads on demand, and there has been none. Progress counts it as ready.
} bell_clip_state;

/// What is known of a clip. The facts are zero until it is ready. The pointers last until the next update,
/// load or release.
typedef struct bell_clip_info {
    uint32_t size;
    bell_clip_state state;
    bell_clip_kind kind;
    uint32_t sample_rate, channel_count, frame_count;
    uint32_t loop_count, marker_count;
    const bell_loop *loops;     ///< A looping voice uses the first unless it is told otherwise.
    const bell_marker *markers; ///< The file's and the added ones, in order of frame.
    const char *name;           ///< Its name, or else its path, or else "".
    const char *format;         ///< As in bell_decoder_info, or "pcm", or "" until it is ready.
    const char *warning;        ///< What is wrong with the file, or "".
    /// Why the last load failed, or NULL. A clip that is ready has one if its replacement failed.
    const bell_error *error;
    uint64_t byte_count;   ///< Its part of `max_clip_bytes`, which clips of equal content pay only once.
    uint32_t hold_count;   ///< How many releases it would take to free the handle.
    float progress;        ///< 0 to 1, and 1 once it is ready or has failed.
    uint32_t speaker_mask; ///< Which speaker each channel is for, as in a WAV file's channel mask.
    bell_storage storage;  ///< How its samples are held. It is BELL_STORAGE_AUTO until it is ready.
} bell_clip_info;

/// How far a set of clips has come.
typedef struct bell_load_progress {
    uint32_t size;
    uint32_t ready_count, loading_count, failed_count;
    float fraction; ///< 0 to 1, each clip counting the same. It is 1 only once none is loading.
} bell_load_progress;

/// Fills `size` bytes of options with the defaults. Call it through bell_clip_defaults.
BELL_API void bell_clip_options_init(bell_clip_options *options, size_t size);

/// The default options.
static inline bell_clip_options bell_clip_defaults(void) {
    bell_clip_options options;
    bell_clip_options_init(&options, sizeof options);
    return options;
}

/// Loads the file at a UTF-8 path, or at an http:// or https:// URL once bell_enable_http has been called.
/// `*clip` is null after a failure, as with every load.
BELL_API bell_result bell_clip_load(bell_engine *engine, const char *path, const bell_clip_options *options,
                                    bell_clip *clip);

/// Loads a file that is in memory. The bytes are not needed afterwards: a stream, an encoded clip or a load
/// that is put off takes a copy, which counts in the budget.
BELL_API bell_result bell_clip_load_bytes(bell_engine *engine, const void *bytes, size_t byte_count,
                                          const bell_clip_options *options, bell_clip *clip);

/// Copies interleaved samples, in the usual layout for their count: <bellcote/voice.h> lists those. NaN, or
/// one beyond BELL_MAX_SAMPLE, is refused. The clip is ready at once, whatever `background` says, and cannot
/// be streamed.
BELL_API bell_result bell_clip_load_pcm(bell_engine *engine, const float *samples, uint32_t frame_count,
                                        uint32_t channel_count, uint32_t sample_rate,
                                        const bell_clip_options *options, bell_clip *clip);

/// As bell_clip_load_pcm, for samples of 16 bits. Full scale is 32768.
BELL_API bell_result bell_clip_load_pcm_int16(bell_engine *engine, const int16_t *samples,
                                              uint32_t frame_count, uint32_t channel_count,
                                              uint32_t sample_rate, const bell_clip_options *options,
                                              bell_clip *clip);

/// Loads `count` files, several at a time, each going by its path: the options may not have a name. If the
/// call fails, none of them is kept. In the background, each file fails or succeeds by itself.
BELL_API bell_result bell_clips_load(bell_engine *engine, const char *const *paths, size_t count,
                                     const bell_clip_options *options, bell_clip *clips);

/// Fills `progress`, whose size the caller has set. Clips become ready in bell_update and bell_clips_wait.
BELL_API bell_result bell_clips_get_progress(bell_engine *engine, const bell_clip *clips, size_t count,
                                             bell_load_progress *progress);

/// Blocks until none of the clips is loading, and fails with the first error among them. Their events still
/// fire, in the next update. It opens those that are BELL_CLIP_UNOPENED.
///
/// An offline render that must repeat exactly should call this before it plays them.
BELL_API bell_result bell_clips_wait(bell_engine *engine, const bell_clip *clips, size_t count);

/// Begins to load a clip that is BELL_CLIP_UNOPENED, as its first play would, and leaves any other alone.
///
/// It loads in the background, and a play waits for it. With BELL_OUTPUT_OFFLINE it loads before the call
/// returns, so that a render repeats, and a bad file fails the call and leaves the clip unopened.
BELL_API bell_result bell_clip_open(bell_engine *engine, bell_clip clip);

/// Adds markers to those in a clip's file, in place of any that were added before. They are copied, and may
/// come in any order. They also hold for the voices that are playing, and for samples that replace the
/// clip's. BELL_EVENT_MARKER tells of each as it plays.
BELL_API bell_result bell_clip_set_markers(bell_engine *engine, bell_clip clip,
                                           const bell_timed_marker *markers, size_t count);

/// Reads a clip's file again, to retry a failure or to take in a change, and replaces the clip as a load
/// would. It adds no hold. Fails with BELL_ERROR_STATE for a clip that has nothing to read again.
///
/// After a failed background load from memory, the engine keeps its copy of the bytes for this.
BELL_API bell_result bell_clip_reload(bell_engine *engine, bell_clip clip, bool background);

/// Gives the clip of a name, without a hold. The error for an unknown name suggests the nearest one.
BELL_API bell_result bell_clip_find(bell_engine *engine, const char *name, bell_clip *clip);

/// Whether a clip has this name. It leaves bell_last_error alone, and spends no time on a suggestion.
BELL_API bool bell_clip_exists(const bell_engine *engine, const char *name);

/// Writes up to `capacity` clips, without holds and in no set order, and returns how many there are. Those
/// that the engine made for cues, music and microphones are among them.
///
/// Use it to see what fills the budget, or to let a level's clips go without having kept their handles. Give
/// back only your own holds: cues, entities, banks, music and microphones have theirs.
BELL_API size_t bell_list_clips(const bell_engine *engine, bell_clip *clips, size_t capacity);

/// Takes one more hold.
BELL_API bell_result bell_clip_hold(bell_engine *engine, bell_clip clip);

/// Gives back a hold, which is always safe. With the last one the handle and the name go, a load in flight is
/// cancelled with no event, and plays that were waiting end. Voices that have begun go on, and the memory is
/// freed after the last one ends. bell_close frees whatever is still held.
BELL_API bell_result bell_clip_release(bell_engine *engine, bell_clip clip);

/// Fills `info`, whose size the caller has set.
BELL_API bell_result bell_clip_get_info(bell_engine *engine, bell_clip clip, bell_clip_info *info);

/// Copies out `frame_count` interleaved frames of a clip that is ready and BELL_CLIP_IN_MEMORY. They must lie
/// within it.
BELL_API bell_result bell_clip_read(bell_engine *engine, bell_clip clip, uint32_t first_frame,
                                    uint32_t frame_count, float *samples);

#endif
