// The one way that an encoded file becomes a clip, wherever its bytes come from.
#ifndef BELL_CONTROL_LOAD_H
#define BELL_CONTROL_LOAD_H

#include "asset/origin.h"

#include <bellcote/clip.h>

/// Loads or streams a clip as bell_clip_load does, with any of its options. It takes the origin over, also
/// if it fails, and closes it at the latest in bell_close, before the host's file system and transport go.
bell_result bell_clip_load_origin(bell_engine *engine, clip_origin *origin, const bell_clip_options *options,
                                  bell_clip *clip);

#endif
