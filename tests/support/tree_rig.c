#include "support/tree_rig.h"

stage *tree_reopen(tree_rig *rig, uint32_t channel_count, uint32_t rate) {
    if (rig->scene)
        stage_close(rig->scene);
    bell_engine_options options = stage_defaults();
    options.channel_count = channel_count;
    options.sample_rate = rate;
    rig->scene = stage_open_with(options);
    rig->engine = rig->scene->engine;
    rig->bank.id = 0;
    return rig->scene;
}

int tree_rig_setup(void **state) {
    tree_rig *rig = *state = calloc(1, sizeof *rig);
    temp_folder_setup(&rig->folder);
    write_clips(rig->folder);
    tree_reopen(rig, 1, RATE);
    return 0;
}

int tree_rig_teardown(void **state) {
    tree_rig *rig = *state;
    stage_close(rig->scene);
    temp_folder_teardown(&rig->folder);
    free(rig);
    return 0;
}

bell_result tree_try(tree_rig *rig, const char *sound, const char *more) {
    static char text[65536];
    snprintf(text, sizeof text, "{'version': 1, " RIG_CLIPS ", %s 'cues': {'x': {'sound': %s}%s}",
             more && strstr(more, "'dials'") ? "" : "'dials': {'d': {}},", sound, more ? more : "}");
    const test_path path = write_json(rig->folder, "bank.json", text);
    return rig->bank.id ? bell_bank_reload(rig->engine, rig->bank)
                        : bell_bank_load(rig->engine, path.text, NULL, &rig->bank);
}

void tree_load(tree_rig *rig, const char *sound, const char *more) {
    if (tree_try(rig, sound, more) != BELL_OK)
        fail_msg("%s", bell_last_error(rig->engine)->message);
}

bell_voice tree_play(tree_rig *rig, const char *sound, const char *more) {
    tree_load(rig, sound, more);
    return cue_play(rig->scene, "x", NULL);
}

static void check_sample(const stage *scene, uint32_t frame, double expected, double tolerance,
                         const char *file, int line) {
    if (fabs(stage_at(scene, frame, 0) - expected) <= tolerance)
        return;
    char text[32];
    snprintf(text, sizeof text, "frame %u", frame);
    check_between(stage_at(scene, frame, 0), expected - tolerance, expected + tolerance, text, file, line);
}

void check_stairs(const stage *scene, uint32_t first, uint32_t step, uint32_t count, const char *file,
                  int line) {
    for (uint32_t i = 0; i < count; i++)
        check_sample(scene, first + i, STAIR(step + i), 0, file, line);
}

void check_level(const stage *scene, uint32_t first, uint32_t end, double level, const char *file, int line) {
    for (uint32_t frame = first; frame < end; frame++)
        check_sample(scene, frame, level, 1e-6, file, line);
}

double stages_difference(const stage *a, const stage *b, uint32_t first) {
    const uint32_t end = a->frame_count < b->frame_count ? a->frame_count : b->frame_count;
    assert_true(first < end && a->channel_count == b->channel_count);
    double worst = 0;
    for (size_t i = (size_t)first * a->channel_count; i < (size_t)end * a->channel_count; i++) {
        const double difference = fabs((double)a->samples[i] - b->samples[i]);
        worst = difference <= worst ? worst : difference;
    }
    return worst;
}
