// Takes: the recordings of a cue, found by their file names. Other engines call them variations.
//
// A take has the cue's name in any ASCII letter case, then perhaps an underscore and a number, then the
// extension of an audio format.
//
// | File | For the cue "hit" |
// |---|---|
// | hit.ogg, Hit_2.MP3, HIT_03.wav | Takes |
// | hit_2.ogg, if "hit_2" is a cue too | That cue's alone |
// | hit2.mp3, hit (2).wav, hit_b.ogg, hti.ogg, hit.m4a | Near misses, which are reported |
// | hit.ogg.meta, ._hit.ogg, music.ogg | Ignored |
//
// Threads: call these on the game's thread. bell_take_clean runs on the thread that loads the clip.
#ifndef BELLCOTE_TAKE_H
#define BELLCOTE_TAKE_H

#include <bellcote/clip.h>
#include <bellcote/cue.h>

/// Where to look for takes, and how to load them.
typedef struct bell_take_options {
    uint32_t size;
    uint32_t file_count;
    /// Paths to choose from, under `folder` if there is one. NULL for the files in `folder`, which only the
    /// operating system's file system can list.
    const char *const *files;
    const char *folder;   ///< The folder to look in.
    bell_bool clean;      ///< Makes each take mono, trims its silence and levels it.
    bell_bool background; ///< Loads on another thread, while the recipe stands in.
    bell_storage storage; ///< How the takes are held. Those that are cleaned are never encoded.
    uint32_t reserved;    ///< Must be 0.
} bell_take_options;

/// Is told of one file. `near_miss` is NULL for a take of `cue`. Otherwise the file is nobody's take but
/// looks meant for `cue`, and it says why. The pointers last until the call returns.
typedef void bell_take_visitor(const char *cue, const char *path, const bell_error *near_miss, void *user);

/// Fills `size` bytes of options with the defaults. Call it through bell_take_defaults.
BELL_API void bell_take_options_init(bell_take_options *options, size_t size);

/// The default options.
static inline bell_take_options bell_take_defaults(void) {
    bell_take_options options;
    bell_take_options_init(&options, sizeof options);
    return options;
}

/// Matches files to the names in `cues`, which need not be declared, and loads nothing. The order of the
/// visits depends only on the files' names.
BELL_API bell_result bell_takes_find(bell_engine *engine, const bell_take_options *options,
                                     const char *const *cues, size_t cue_count, bell_take_visitor *visit,
                                     void *user);

/// Finds and loads the takes of every declared cue. A cue that has some there gives up the takes it had, and
/// owns the new ones. A near miss, and a take that cannot be loaded, fires BELL_EVENT_TAKE_SKIPPED and leaves
/// the rest to play. One that fails later, in the background, fires BELL_EVENT_CLIP_FAILED.
BELL_API bell_result bell_takes_load(bell_engine *engine, const bell_take_options *options);

/// The bell_clip_editor behind `clean`. It mixes to mono by speaker, trims what is under 1% of the peak from
/// both ends but for a lead of 2 ms, fades the last 10 ms, and levels to an RMS of 0.16 or a peak of 0.95,
/// whichever is quieter. It ignores `user`.
///
/// To clean any other clip, give it as that clip's `edit`.
BELL_API void bell_take_clean(bell_clip_draft *draft, void *user);

/// Like bell_cue_declare, with the file at `path` as the cue's only take. It is decoded now, and the cue owns
/// it.
BELL_API bell_result bell_cue_declare_file(bell_engine *engine, const char *name, const char *path,
                                           const bell_cue_options *options);

#endif
