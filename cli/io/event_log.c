// Prints events, a line each.
#include "io/event_log.h"

#include <bellcote/bellcote.h>

// As a JSON string, so that a subtitle stays on its line and says nothing to the terminal.
static void print_text(FILE *stream, const char *label, const char *text) {
    if (!text)
        return;
    fprintf(stream, " %s\"", label);
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == 0x7F)
            fprintf(stream, "\\u%04x", *byte);
        else
            fprintf(stream, *byte == '"' || *byte == '\\' ? "\\%c" : "%c", *byte);
    }
    fputc('"', stream);
}

static void print_event(bell_engine *engine, const bell_event *event, void *stream) {
    static const char *const ends[] = {"finished", "interrupted", "stopped", "expired", "failed", "refused"};
    bell_status status = {.size = sizeof status};
    bell_get_status(engine, &status);
    fprintf(stream, "%.5f ", (double)event->frame / status.sample_rate);
    if (event->kind == BELL_EVENT_MARKER) {
        fputs("marker", stream);
        print_text(stream, "", event->text);
        print_text(stream, "key ", event->name);
    } else if (event->kind == BELL_EVENT_BEAT) {
        fprintf(stream, "beat %u.%u", event->bar, event->beat);
        print_text(stream, "channel ", event->name);
    } else if (event->kind == BELL_EVENT_MUSIC_STARTED) {
        fputs("music_started", stream);
        print_text(stream, "", bell_music_get_playing(engine, event->name));
        print_text(stream, "channel ", event->name);
    } else if (event->kind == BELL_EVENT_LINE_STARTED) {
        fputs("line_started", stream);
        print_text(stream, "", event->name);
        print_text(stream, "language ", event->language);
        print_text(stream, "speaker ", event->speaker);
        print_text(stream, "text ", event->text);
    } else {
        fputs(event->kind == BELL_EVENT_LINE_ENDED ? "line_ended" : "line_dropped", stream);
        print_text(stream, "", event->name);
        fprintf(stream, " %s", ends[event->line_end]);
    }
    fputc('\n', stream);
}

bool event_log_start(bell_engine *engine, FILE *stream, bell_error *error) {
    static const bell_event_kind kinds[] = {BELL_EVENT_MARKER,        BELL_EVENT_BEAT,
                                            BELL_EVENT_MUSIC_STARTED, BELL_EVENT_LINE_STARTED,
                                            BELL_EVENT_LINE_ENDED,    BELL_EVENT_LINE_DROPPED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (bell_subscribe(engine, kinds[i], print_event, stream) != BELL_OK) {
            *error = *bell_last_error(engine);
            return false;
        }
    }
    return true;
}
