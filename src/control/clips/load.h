// The one way that an encoded file becomes a clip, wherever its bytes come from.
#ifndef BELL_CONTROL_CLIPS_LOAD_H
#define BELL_CONTROL_CLIPS_LOAD_H

#include "asset/io/origin.h"
#include "asset/synth/recipe.h"

#include <bellcote/clip.h>

/// The first step of every public load: clears `clip`, and completes and checks the options.
bell_result bell_clip_begin_load(bell_engine *engine, const bell_clip_options *given,
                                 bell_clip_options *options, bell_clip *clip);

/// Loads or streams a clip as bell_clip_load does, with any of its options. It takes the origin over, also
/// if it fails, and closes it at the latest in bell_close, before the host's file system and transport go.
bell_result bell_clip_load_origin(bell_engine *engine, clip_origin *origin, const bell_clip_options *options,
                                  bell_clip *clip);

/// bell_kit_load_recipe, for a recipe that has been checked.
bell_result bell_clip_load_plan(bell_engine *engine, const recipe_plan *plan, bell_recipe_form form,
                                const bell_clip_options *options, bell_clip *clip);

/// Loads one path, as bell_clip_load does.
typedef bell_result path_loader(bell_engine *engine, const char *path, const bell_clip_options *options,
                                bell_clip *clip);

/// The body of bell_clips_load.
bell_result bell_clips_load_with(bell_engine *engine, path_loader *load_path, const char *const *paths,
                                 size_t count, const bell_clip_options *given, bell_clip *clips);

#endif
