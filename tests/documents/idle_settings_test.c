// A setting that would do nothing is a warning when its bank loads.
// Needs: JSON
#include "support/scene_rig.h"

#include <stdio.h>

static problem_list warnings_of(const char *folder, const char *fields) {
    char text[1024];
    snprintf(text, sizeof text, "{'version': 1, " RIG_CLIPS ", %s}", fields);
    stage *scene = stage_open();
    problem_list warnings = {0};
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = list_problem;
    options.user = &warnings;
    assert_ok(bell_bank_load(scene->engine, write_json(folder, "bank.json", text).text, &options, NULL));
    stage_close(scene);
    return warnings;
}

#define PROFILE(fields) "'profiles': {'p': {" fields "}}"
#define CUE(fields) "'cues': {'c': {'takes': ['half'], " fields "}}"
#define LAYER(fields) "'cues': {'c': {'recipe': {'layers': [{" fields "}]}}}"
#define SOURCE(fields) "'entities': {'1': {'source': {" fields "}}}"
#define TRACK(fields) "'tracks': {'t': {'clip': 'half', " fields "}}"
#define REGION(fields) "'regions': {'r': {" fields "}}"

static void each_is_named_and_is_let_be_where_it_acts(void **state) {
    static const struct {
        const char *idle, *place, *active;
    } cases[] = {
        {PROFILE("'max_distance': 30"), "profiles.p.max_distance",
         PROFILE("'max_distance': 30, 'curve': 'linear'")},
        {PROFILE("'max_distance': 30, 'curve': 'exponential'"), "p.max_distance",
         PROFILE("'max_distance': 30, 'planar': 9")},
        {PROFILE("'reference_distance': 3, 'planar': 9"), "p.reference_distance",
         PROFILE("'reference_distance': 3")},
        {PROFILE("'rolloff': 2, 'curve': 'linear'"), "p.rolloff", PROFILE("'rolloff': 2")},
        {PROFILE("'cone_outer': 90"), "p.cone_outer", PROFILE("'cone_outer': 90, 'cone_inner': 30")},
        {PROFILE("'muffle_far_hz': 900"), "p.muffle_far_hz",
         PROFILE("'muffle_far_hz': 900, 'muffle_distance': 9")},
        {PROFILE("'speed_of_sound': 9"), "p.speed_of_sound", PROFILE("'speed_of_sound': 9, 'doppler': 1")},
        {PROFILE("'max_pan': 1"), "p.max_pan", PROFILE("'max_pan': 1, 'planar': 9")},
        {CUE("'overflow': 'steal'"), "cues.c.overflow",
         CUE("'overflow': 'steal'") ", 'rules': {'max_instances': 2}"},
        {CUE("'minor': true"), "c.minor", CUE("'minor': true, 'minor_mix_limit': 2")},
        {CUE("'cooldown': 1, 'loop': true"), "c.cooldown", CUE("'cooldown': 1")},
        {PROFILE("'reference_distance': 3, 'rolloff': 0"), "p.reference_distance", PROFILE("'rolloff': 0")},
        {CUE("'range': 9, 'loop': true"), "c.range",
         CUE("'range': 9, 'loop': true, 'profile': 'p'") ", " PROFILE("'planar': 20")},
        {SOURCE("'cue': 'c', 'range': 9") ", " CUE("'loop': true"), "source.range",
         SOURCE("'cue': 'c', 'range': 9") ", " CUE("'loop': false")},
        {SOURCE("'clip': 'half', 'loop_end': 0.1"), "source.loop_end",
         SOURCE("'clip': 'half', 'loop_end': 0.1, 'loop': true")},
        {LAYER("'duty': 0.2"), "duty", LAYER("'duty': 0.2, 'wave': 'square'")},
        {LAYER("'decay_power': 3, 'decay': 'linear'"), "decay_power", LAYER("'decay_power': 3")},
        {TRACK("'first_beat': 0.1"), "tracks.t.first_beat", TRACK("'first_beat': 0.1, 'bpm': 90")},
        {TRACK("'loop_start': 0.1, 'loop': false"), "t.loop_start", TRACK("'loop_start': 0.1")},
        {REGION("'from': 'sfx'"), "regions.r.from", REGION("'from': 'sfx', 'bus': 'ui'")},
    };
    write_clips(*state);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const problem_list warnings = warnings_of(*state, cases[i].idle);
        assert_int_equal(warnings.count, 1);
        assert_contains(warnings.text, cases[i].place);
        assert_contains(warnings.text, "does nothing");
        assert_string_equal(warnings_of(*state, cases[i].active).text, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_folder_test(each_is_named_and_is_let_be_where_it_acts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
