// The Vorbis comments that carry a sound's speakers, loops and markers in FLAC and Opus.
#ifndef BELL_CLI_ENCODE_COMMENTS_H
#define BELL_CLI_ENCODE_COMMENTS_H

#include "encode/sound.h"

typedef void comment_visitor(void *user, const char *comment);

/// Gives each as NAME=value, for a file at `rate` frames per second. Only FLAC has a standard tag for
/// speakers.
void comments_visit(const source_sound *sound, uint32_t rate, bool is_flac, comment_visitor *visit,
                    void *user);

#endif
