// Scenes: banks with a length and a timeline, rendered offline on an engine of their own.
//
// `bellcote render` is built on these calls. docs/reference/scenes.md describes the file.
//
// Threads: any thread may open a scene, and one at a time may use it.
#ifndef BELLCOTE_SCENE_H
#define BELLCOTE_SCENE_H

#include <bellcote/bank.h>

/// The longest scene: a week.
#define BELL_MAX_SCENE_SECONDS 604800

/// A scene that is being rendered. One thread at a time may use it.
typedef struct bell_scene bell_scene;

/// How a scene is opened.
typedef struct bell_scene_options {
    uint32_t size;
    bell_isa isa;                        ///< The instructions to mix with.
    const bell_allocator *allocator;     ///< Copied. NULL for the C library's.
    const bell_file_system *file_system; ///< Copied. NULL for the operating system's.
    /// Called with the new engine before anything is loaded, to enable HTTP, say. May be NULL.
    void (*on_engine)(bell_engine *engine, void *user);
    bell_problem_handler *on_problem; ///< Hears of every problem, where the error has only the first.
    void *user;                       ///< For both. Must last as long as the scene.
    void *reserved;                   ///< Must be NULL.
} bell_scene_options;

/// Fills `size` bytes of options with the defaults. Call it through bell_scene_defaults.
BELL_API void bell_scene_options_init(bell_scene_options *options, size_t size);

/// The default options.
static inline bell_scene_options bell_scene_defaults(void) {
    bell_scene_options options;
    bell_scene_options_init(&options, sizeof options);
    return options;
}

/// Reads and checks a scene, and loads its clips. On failure `*scene` is NULL.
BELL_API bell_result bell_scene_open(const char *path, const bell_scene_options *options, bell_scene **scene,
                                     bell_error *error);

/// Frees a scene and its engine. NULL is allowed.
BELL_API void bell_scene_close(bell_scene *scene);

/// The scene's engine, for its status or to add taps. Leave bell_render and bell_close to the scene.
BELL_API bell_engine *bell_scene_get_engine(const bell_scene *scene);

/// The scene's length: its seconds times its rate, rounded.
BELL_API uint64_t bell_scene_get_frame_count(const bell_scene *scene);

/// Mixes the next interleaved frames, and may go on past the end. The samples do not depend on how many are
/// asked for at a time. A stream that is given up fails it. After a failure the scene can only be closed.
BELL_API bell_result bell_scene_render(bell_scene *scene, float *samples, uint32_t frame_count,
                                       bell_error *error);

#endif
