// Writes down the events of dialogue.
#include "support/line_log.h"

#include "support/test.h"

#include <stdio.h>

static void write_down(bell_engine *engine, const bell_event *event, void *user) {
    static const char *const ends[] = {"finished", "interrupted", "stopped", "expired", "failed", "refused"};
    (void)engine;
    line_log *log = user;
    char *end = log->text + strlen(log->text);
    const size_t room = sizeof log->text - strlen(log->text);
    assert_true(log->count < sizeof log->frames / sizeof *log->frames);
    log->frames[log->count++] = event->frame;
    if (event->kind == BELL_EVENT_MARKER)
        snprintf(end, room, "@%s ", event->text);
    else if (event->kind == BELL_EVENT_LINE_STARTED)
        snprintf(end, room, "+%s%s%s%s ", event->name, event->text ? ":" : "", event->text ? event->text : "",
                 event->error ? "!" : "");
    else
        snprintf(end, room, "%c%s/%s ", event->kind == BELL_EVENT_LINE_ENDED ? '-' : 'x', event->name,
                 ends[event->line_end]);
}

void line_log_start(bell_engine *engine, void *log) {
    const bell_event_kind kinds[] = {BELL_EVENT_MARKER, BELL_EVENT_LINE_STARTED, BELL_EVENT_LINE_ENDED,
                                     BELL_EVENT_LINE_DROPPED};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_ok(bell_subscribe(engine, kinds[i], write_down, log));
}
