// Cues that are easy to recognise by their samples, and a log of their events.
#include "support/cue_rig.h"

#include <stdio.h>

static void record(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    cue_log *log = user;
    assert_true(log->count < sizeof log->entries / sizeof *log->entries);
    const uint32_t i = log->count++;
    log->entries[i].event = *event;
    log->entries[i].event.name = NULL;
    log->entries[i].event.error = NULL;
    snprintf(log->entries[i].name, sizeof log->entries[i].name, "%s", event->name ? event->name : "");
    snprintf(log->entries[i].error, sizeof log->entries[i].error, "%.255s",
             event->error ? event->error->message : "");
}

void cue_log_start(cue_log *log, stage *scene) {
    log->count = 0;
    for (int kind = BELL_EVENT_CUE_PLAYED; kind <= BELL_EVENT_TAKE_SKIPPED; kind++)
        assert_ok(bell_subscribe(scene->engine, kind, record, log));
}

void cue_declare_constant(stage *scene, const char *name, bell_cue_options options, float value,
                          uint32_t frame_count) {
    const bell_clip take = stage_constant(scene, value, frame_count);
    options.takes = &take;
    options.take_count = 1;
    assert_ok(bell_cue_declare(scene->engine, name, &options));
    assert_ok(bell_clip_release(scene->engine, take));
}

bell_voice cue_play(stage *scene, const char *name, const bell_play_options *options) {
    bell_voice voice;
    assert_ok(bell_cue_play(scene->engine, name, options, &voice));
    return voice;
}

bell_voice cue_loop(stage *scene, const char *name, const bell_play_options *options) {
    bell_voice voice;
    assert_ok(bell_cue_loop(scene->engine, name, options, &voice));
    return voice;
}

bell_drop cue_drop(stage *scene, const char *name, const bell_play_options *options) {
    const bell_voice voice = cue_play(scene, name, options);
    const bell_drop drop = bell_last_drop(scene->engine);
    assert_true((voice.id == 0) == (drop != BELL_DROP_NONE));
    return drop;
}

bell_cue_info cue_info(stage *scene, const char *name) {
    bell_cue_info info = {.size = sizeof info};
    assert_ok(bell_cue_get_info(scene->engine, name, &info));
    return info;
}

bell_explanation cue_explain(stage *scene, const char *name) {
    bell_explanation explanation = {.size = sizeof explanation};
    assert_ok(bell_cue_explain(scene->engine, name, &explanation));
    return explanation;
}

bell_play_options play_at(float x) {
    bell_play_options options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position.x = x;
    return options;
}

float stage_settle(stage *scene) {
    stage_run(scene, 3 * TICK);
    return stage_at(scene, scene->frame_count - 1, LEFT);
}
