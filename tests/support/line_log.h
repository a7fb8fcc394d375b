// A record of an engine's lines of dialogue and markers, as text.
#ifndef TEST_SUPPORT_LINE_LOG_H
#define TEST_SUPPORT_LINE_LOG_H

#include <bellcote/bellcote.h>

/// Each event is a word and a space: "+name" for a start, with ":text" if it has a subtitle and "!" if it has
/// an error, "-name/reason" for an end, "xname/reason" for a drop and "@label" for a marker.
typedef struct line_log {
    char text[2048];
    uint32_t count;
    uint64_t frames[128];
} line_log;

/// Subscribes a line_log. It has the form of a scene's `on_engine`.
void line_log_start(bell_engine *engine, void *log);

#endif
