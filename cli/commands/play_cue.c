// Auditions a cue of a bank, and plays it again whenever the bank is saved.
#include "commands/play.h"

#include "os/os.h"

#include <bellcote/bellcote.h>

#include <stdio.h>
#include <string.h>

// A tail has rung out once it has stayed under -80 dB for this long, which is more than most echoes are
// apart.
#define QUIET 1e-4f
#define QUIET_SECONDS 0.5
// An editor saves in several steps, so a file is read only once it has stayed the same for this long.
#define SETTLE_SECONDS 0.1

// The key keeps a loop running through a reload that does not change it.
static bell_result start(bell_engine *engine, const char *name, bell_voice *voice) {
    bell_play_options options = bell_play_defaults();
    bell_voice_info before = {.size = sizeof before};
    options.key = "audition";
    options.crossfade_seconds = BELL_SMOOTH;
    options.restart = bell_voice_get_info(engine, *voice, &before) == BELL_OK && !before.loop;
    options.local = true;
    bell_clip clip;
    if (bell_cue_exists(engine, name) || bell_clip_find(engine, name, &clip) != BELL_OK)
        return bell_cue_play(engine, name, &options, voice);
    options.local = false;
    return bell_play(engine, clip, &options, voice);
}

static void note_failure(bell_engine *engine, const bell_event *event, void *error) {
    bell_voice_stop(engine, event->voice, BELL_SMOOTH);
    *(bell_error *)error = *event->error;
}

static void ring_out(bell_engine *engine, bell_voice voice, bell_error *error) {
    bell_tap tap;
    if (bell_bus_add_tap(engine, bell_master_bus, NULL, &tap) != BELL_OK ||
        bell_subscribe(engine, BELL_EVENT_STREAM_FAILED, note_failure, error) != BELL_OK) {
        *error = *bell_last_error(engine);
        return;
    }
    bell_levels levels = {.size = sizeof levels};
    for (double heard = 0; bell_get_time(engine) < heard + QUIET_SECONDS && play_on(engine, error);)
        if (bell_voice_is_alive(engine, voice) ||
            (bell_tap_read_levels(engine, tap, &levels) == BELL_OK && levels.peak > QUIET))
            heard = bell_get_time(engine);
}

static bool is_same(const os_facts *a, const os_facts *b) {
    return memcmp(&a->identity, &b->identity, sizeof a->identity) == 0 && a->byte_count == b->byte_count &&
           a->write_time == b->write_time;
}

typedef struct audition {
    bell_engine *engine;
    const char *path, *name;
    problem_printer printer;
    os_facts stamp;
    bell_bank bank;
    bell_voice voice;
    bell_error error;
} audition;

static void watch(audition *self) {
    fprintf(stderr, "Watching %s. Press Ctrl-C to stop.\n", self->path);
    for (double due = -1; play_on(self->engine, &self->error);) {
        const os_facts stamp = os_examine(self->path);
        if (!is_same(&stamp, &self->stamp))
            due = bell_get_time(self->engine) + SETTLE_SECONDS;
        self->stamp = stamp;
        if (due < 0 || bell_get_time(self->engine) < due)
            continue;
        due = -1;
        if (bell_bank_reload(self->engine, self->bank) == BELL_OK &&
            start(self->engine, self->name, &self->voice) == BELL_OK)
            fprintf(stderr, "Reloaded %s.\n", self->path);
        else
            report_problems(&self->printer, bell_last_error(self->engine));
    }
}

static exit_code run(audition *self, bool watches) {
    if (!self->name)
        return report_usage(&play_command,
                            "%s is a bank, with no \"seconds\": name one of its cues with --cue", self->path);
    if (start(self->engine, self->name, &self->voice) != BELL_OK)
        return report_failure(bell_last_error(self->engine));
    if (watches)
        watch(self);
    else
        ring_out(self->engine, self->voice, &self->error);
    return self->error.code == BELL_OK ? EXIT_DONE : report_failure(&self->error);
}

exit_code play_cue(const char *path, const char *name, bool watches, const char *device) {
    audition self = {open_player(device, 48000, 2), path, name, .printer = {.limit = FEW_PROBLEMS},
                     .stamp = os_examine(path)};
    if (self.engine)
        self.bank = load_bank(self.engine, path, &self.printer);
    const exit_code code = self.bank.id ? run(&self, watches) : EXIT_FAILED;
    bell_close(self.engine);
    return code;
}
