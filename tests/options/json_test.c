// Options that a bank or a scene sets take effect as they do in C.
// Needs: JSON
#include "support/mocks/mock_files.h"
#include "support/program.h"
#include "support/scene_rig.h"

#include <stdio.h>

// The disk, where a file with "slow" in its name cannot be read until `is_open` is set.
typedef struct gated_disk {
    bell_file_system files;
    atomic_bool is_open;
} gated_disk;

typedef struct gated_file {
    FILE *file;
    bool is_slow;
} gated_file;

static bell_result open_file(void *user, const char *path, void **token, uint64_t *byte_count) {
    (void)user;
    FILE *file = file_open(path, "rb");
    if (!file)
        return BELL_ERROR_NOT_FOUND;
    fseek(file, 0, SEEK_END);
    *byte_count = (uint64_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    gated_file *gated = *token = malloc(sizeof *gated);
    *gated = (gated_file){file, strstr(path, "slow") != NULL};
    return BELL_OK;
}

static int64_t read_file(void *user, void *token, void *bytes, size_t byte_count) {
    const gated_file *gated = token;
    AWAIT(!gated->is_slow || ((gated_disk *)user)->is_open);
    return (int64_t)fread(bytes, 1, byte_count, gated->file);
}

static bool seek_file(void *user, void *token, uint64_t offset) {
    (void)user;
    return fseek(((gated_file *)token)->file, (long)offset, SEEK_SET) == 0;
}

static void close_file(void *user, void *token) {
    (void)user;
    fclose(((gated_file *)token)->file);
    free(token);
}

static void prepare_disk(gated_disk *disk, const char *folder) {
    *disk = (gated_disk){{open_file, read_file, seek_file, close_file, disk}, false};
    write_clips(folder);
    write_level(folder, "slow.wav", 0, RATE);
}

// A mono scene of a game that is still loading the staircase as "late", and has a track whose file is
// missing.
typedef struct hosted_scene {
    gated_disk disk;
    const char *folder;
    bell_scene *scene;
    bell_engine *engine;
    bell_clip late;
    bell_error error;
    float samples[RATE / 4];
} hosted_scene;

static void start_game(bell_engine *engine, void *user) {
    hosted_scene *host = user;
    host->engine = engine;
    assert_ok(bell_clip_load(engine, path_join(host->folder, "slow.wav").text,
                             &CLIP_OPTIONS(.background = true, .name = "late"), &host->late));
    const test_path missing = path_join(host->folder, "missing.wav");
    bell_track_options track = bell_track_defaults();
    track.source = missing.text;
    assert_ok(bell_track_declare(engine, "lost", &track));
}

static hosted_scene *host_open(const char *folder, const char *fields) {
    hosted_scene *host = calloc(1, sizeof *host);
    char text[2048];
    snprintf(text, sizeof text, "{'version': 1, 'seconds': 1, 'channels': 1, " RIG_CLIPS ", %s}", fields);
    prepare_disk(&host->disk, host->folder = folder);
    bell_scene_options options = bell_scene_defaults();
    options.file_system = &host->disk.files;
    options.on_engine = start_game;
    options.user = host;
    if (bell_scene_open(write_json(folder, "scene.json", text).text, &options, &host->scene, &host->error))
        fail_msg("%s", host->error.message);
    return host;
}

static bell_result host_render(hosted_scene *host) {
    return bell_scene_render(host->scene, host->samples, RATE / 4, &host->error);
}

static void host_close(hosted_scene *host) {
    host->disk.is_open = true;
    bell_scene_close(host->scene);
    free(host);
}

// The staircase's frame that is heard at 0.75 s, of an early play whose clip arrives at 0.5 s. -1 for
// silence.
static double frame_heard_of_late_clip(const char *folder, const char *play_fields) {
    char fields[256];
    snprintf(fields, sizeof fields, "'timeline': [{'at': 0.001, 'play': 'late'%s}]", play_fields);
    hosted_scene *host = host_open(folder, fields);
    assert_ok(host_render(host));
    assert_ok(host_render(host));
    host->disk.is_open = true;
    assert_ok(bell_clips_wait(host->engine, &host->late, 1));
    assert_ok(host_render(host));
    const double frame = host->samples[RATE / 4 - 1] / STAIR(0) - 1;
    host_close(host);
    return frame;
}

static void a_play_waits_for_its_clip_as_long_as_it_says(void **state) {
    assert_near(frame_heard_of_late_clip(*state, ""), -1, 0);
    // It starts in the first update that finds the clip ready, and those are 512 frames apart.
    assert_between(frame_heard_of_late_clip(*state, ", 'wait': 1"), RATE / 4.0 - 513, RATE / 4.0);
}

// Runs until the staircase is heard at full level, and gives how many frames it is behind the clock.
static double lag_once_playing(stage *scene) {
    for (uint32_t nap_count = 0;; mock_nap(nap_count++)) {
        stage_run(scene, BELL_BLOCK_FRAMES);
        const uint32_t last = scene->frame_count - 1;
        const double heard = stage_at(scene, last, LEFT);
        if (heard - stage_at(scene, last - 100, LEFT) == 100 * STAIR(0))
            return last + 1 - heard / STAIR(0);
    }
}

// How many frames an entity's stream has lost, once a disk that stalled has recovered.
static double lag_after_a_stall(const char *folder, const char *keep_time) {
    gated_disk disk;
    char text[256];
    prepare_disk(&disk, folder);
    write_level(folder, "slow.wav", 0, 20 * RATE);
    snprintf(text, sizeof text,
             "{'version': 1, 'entities': {'1': {'source': "
             "{'file': 'slow.wav', 'stream': true, 'spatial': false, 'keep_time': %s}}}}",
             keep_time);
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    options.file_system = &disk.files;
    stage *scene = stage_open_with(options);
    disk.is_open = true;
    assert_ok(bell_bank_load(scene->engine, write_json(folder, "bank.json", text).text, NULL, NULL));
    assert_ok(bell_entity_play(scene->engine, 1, NULL));
    const double start = lag_once_playing(scene);
    disk.is_open = false;
    stage_run(scene, 5 * RATE);
    assert_near(stage_at(scene, scene->frame_count - 1, LEFT), 0, 0);
    disk.is_open = true;
    const double lag = lag_once_playing(scene) - start;
    stage_close(scene);
    return lag;
}

static void a_starved_stream_skips_what_it_missed_only_if_it_keeps_time(void **state) {
    assert_at_least(lag_after_a_stall(*state, "false"), RATE);
    assert_near(lag_after_a_stall(*state, "true"), 0, 0);
}

static void a_play_carries_user_data(void **state) {
    hosted_scene *host = host_open(
        *state, "'timeline': [{'at': 0, 'play': 'half', 'key': 'k', 'user_data': 9007199254740991}]");
    bell_voice voice;
    bell_voice_info info = {.size = sizeof info};
    assert_ok(host_render(host));
    assert_ok(bell_voice_find(host->engine, "k", &voice));
    assert_ok(bell_voice_get_info(host->engine, voice, &info));
    assert_int_equal(info.user_data, 9007199254740991);
    host_close(host);
}

static bell_result result_of_rendering(const char *folder, const char *fields) {
    hosted_scene *host = host_open(folder, fields);
    const bell_result result = host_render(host);
    host_close(host);
    return result;
}

#define TWO_LATE_PLAYS "'timeline': [{'at': 0, 'play': 'late'}, {'at': 0, 'play': 'late'}]"

static void a_scene_has_a_budget_of_waiting_voices(void **state) {
    assert_ok(result_of_rendering(*state, "'max_waiting_voices': 2, " TWO_LATE_PLAYS));
    assert_result(result_of_rendering(*state, "'max_waiting_voices': 1, " TWO_LATE_PLAYS), BELL_ERROR_LIMIT);
}

// Opens a scene of RIG_CLIPS and these fields, and closes it.
static bell_error problem_of(const char *folder, const char *fields) {
    char text[2048];
    bell_scene *scene;
    bell_error error = {0};
    snprintf(text, sizeof text, "{'version': 1, 'seconds': 1, " RIG_CLIPS ", %s}", fields);
    write_clips(folder);
    bell_scene_open(write_json(folder, "scene.json", text).text, NULL, &scene, &error);
    bell_scene_close(scene);
    return error;
}

static void a_scene_has_a_budget_of_clips(void **state) {
    assert_ok(problem_of(*state, "'max_clips': 4").code);
    assert_result(problem_of(*state, "'max_clips': 3").code, BELL_ERROR_LIMIT);
}

static void music_yields_to_a_voice_only_if_its_priority_is_lower(void **state) {
    const char *const priorities[] = {"", ", 'priority': -1"};
    const double levels[] = {0.25, 0.5};
    for (int i = 0; i < 2; i++) {
        char fields[256];
        snprintf(fields, sizeof fields,
                 "'seconds': 0.5, 'voice_budget': 1, 'timeline': [{'at': 0, 'play': 'half'},"
                 "{'at': 0, 'play_music': 'quarter'%s}]",
                 priorities[i]);
        stage *out = render_fields(*state, fields);
        assert_near(stage_at(out, RATE / 4, LEFT), levels[i], 1e-6);
        stage_close(out);
    }
}

static void music_that_opens_in_the_background_cannot_fail_its_action(void **state) {
    assert_result(result_of_rendering(*state, "'timeline': [{'at': 0, 'play_music': 'lost'}]"),
                  BELL_ERROR_NOT_FOUND);
    assert_ok(
        result_of_rendering(*state, "'timeline': [{'at': 0, 'play_music': 'lost', 'background': true}]"));
}

// Each has the staircase play, once the cue "slow" does.
static const char *const background_banks[] = {
    "'clips': {'late': {'file': 'slow.wav', 'background': true}}, 'cues': {'slow': {'takes': ['late']}}",
    "'takes': {'files': ['slow.wav'], 'background': true}, 'cues': {'slow': {}}",
    "'entities': {'1': {'source': {'file': 'slow.wav', 'background': true, 'spatial': false, 'autoplay': "
    "true}}},"
    "'cues': {'slow': {'recipe': {'layers': [{'gain': 0}]}}}",
};

static void a_bank_does_not_wait_for_what_loads_in_the_background(void **state) {
    for (size_t i = 0; i < sizeof background_banks / sizeof *background_banks; i++) {
        gated_disk disk;
        char text[512];
        bell_clip clip;
        prepare_disk(&disk, *state);
        snprintf(text, sizeof text, "{'version': 1, %s}", background_banks[i]);
        bell_engine_options options = stage_defaults();
        options.file_system = &disk.files;
        stage *scene = stage_open_with(options);
        assert_ok(bell_bank_load(scene->engine, write_json(*state, "bank.json", text).text, NULL, NULL));
        assert_in_range(bell_list_clips(scene->engine, &clip, 1), 1, 2);
        assert_int_equal(stage_clip(scene, clip).state, BELL_CLIP_LOADING);

        disk.is_open = true;
        assert_ok(bell_clips_wait(scene->engine, &clip, 1));
        assert_ok(bell_cue_play(scene->engine, "slow", NULL, NULL));
        stage_run(scene, TICK);
        assert_near(stage_at(scene, 500, LEFT), STAIR(500), 0);
        stage_close(scene);
    }
}

static void a_scene_waits_for_all_its_clips_so_that_every_run_is_the_same(void **state) {
    write_level(*state, "slow.wav", 0, RATE);
    for (size_t i = 0; i < sizeof background_banks / sizeof *background_banks; i++) {
        char text[512];
        bell_scene *scene;
        bell_clip clip;
        bell_clip_info info = {.size = sizeof info};
        snprintf(text, sizeof text, "{'version': 1, %s}", background_banks[i]);
        write_json(*state, "bank.json", text);
        const test_path path =
            write_json(*state, "scene.json", "{'version': 1, 'seconds': 1, 'banks': ['bank.json']}");
        assert_ok(bell_scene_open(path.text, NULL, &scene, NULL));
        assert_in_range(bell_list_clips(bell_scene_get_engine(scene), &clip, 1), 1, 2);
        assert_ok(bell_clip_get_info(bell_scene_get_engine(scene), clip, &info));
        assert_int_equal(info.state, BELL_CLIP_READY);
        bell_scene_close(scene);
    }
}

static void the_command_finds_a_bad_file_that_loads_in_the_background(void **state) {
    file_write(path_join(*state, "bad.wav").text, "not a sound", 11);
    const test_path path = write_json(
        *state, "bank.json", "{'version': 1, 'clips': {'a': {'file': 'bad.wav', 'background': true}}}");
    const program_result result = run_bellcote("check", path.text);
    assert_int_equal(result.exit_code, 1);
    assert_contains(result.errors, "bad.wav");
}

#define MOVING_ENTITY(speed)                                                                                 \
    "{'version': 1, 'profiles': {'p': {'doppler': 1, 'speed_of_sound': 100, 'panning': 'equal_power'}},"     \
    "'clips': {'a': {'recipe': {'layers': [{'freq': 1000, 'seconds': 5, 'decay': 'none'}]}}},"               \
    "'entities': {'1': {'listener': true}, '2': {'position': [0, 0, -1], 'velocity': [0, 0, " speed "],"     \
    "'source': {'clip': 'a', 'autoplay': true, 'profile': 'p'}}}}"

static double settled_frequency(stage *scene) {
    stage_run(scene, RATE / 2);
    const uint32_t from = stage_run(scene, RATE / 4);
    return stage_frequency(scene, LEFT, from, scene->frame_count);
}

static void the_velocity_of_an_entity_shifts_its_pitch_and_can_be_reloaded(void **state) {
    stage *scene = stage_open();
    bell_bank bank;
    assert_ok(bell_bank_load(scene->engine, write_json(*state, "bank.json", MOVING_ENTITY("20")).text, NULL,
                             &bank));
    assert_near(settled_frequency(scene), 1250, 1);
    write_json(*state, "bank.json", MOVING_ENTITY("-25"));
    assert_ok(bell_bank_reload(scene->engine, bank));
    assert_near(settled_frequency(scene), 800, 1);
    stage_close(scene);
}

static void the_source_of_an_entity_takes_the_options_of_a_cue_play(void **state) {
    stage *out =
        render_fields(*state, "'seconds': 0.5, 'cues': {'c': {'takes': ['half'], 'remote_gain': 0.1}},"
                              "'entities': {'1': {'source': {'cue': 'c', 'autoplay': true, "
                              "'local': true, 'max_seconds': 0.25}}}");
    assert_near(stage_at(out, RATE / 10, LEFT), 0.5, 1e-6);
    assert_near(stage_peak(out, LEFT, RATE / 4, out->frame_count), 0, 0);
    stage_close(out);
}

static void a_field_is_refused_where_it_would_mean_nothing(void **state) {
    const char *const cases[][2] = {
        {"'timeline': [{'at': 0, 'play': 'half', 'key': 'k'}, {'at': 0, 'set': 'k', 'wait': 1}]",
         "unknown field \"wait\", which is for \"play\""},
        {"'timeline': [{'at': 0, 'play_stinger': 'half', 'loop': true}]", "unknown field \"loop\""},
        {"'entities': {'1': {'source': {'clip': 'half', 'key': 'k'}}}", "unknown field \"key\""},
        {"'entities': {'1': {'source': {'clip': 'half', 'local': true}}}", "are for cues"},
        {"'entities': {'1': {'source': {'clip': 'half', 'background': true}}}",
         "\"background\" is for a \"file\""},
        {"'rules': {'gain': 2}", "unknown field \"gain\""},
        {"'rules': {'cooldown': -1}", "is -1, but must be from 0 to 3600"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const bell_error problem = problem_of(*state, cases[i][0]);
        assert_contains(problem.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_folder_test(a_play_waits_for_its_clip_as_long_as_it_says),
        temp_folder_test(a_starved_stream_skips_what_it_missed_only_if_it_keeps_time),
        temp_folder_test(a_play_carries_user_data),
        temp_folder_test(a_scene_has_a_budget_of_waiting_voices),
        temp_folder_test(a_scene_has_a_budget_of_clips),
        temp_folder_test(music_yields_to_a_voice_only_if_its_priority_is_lower),
        temp_folder_test(music_that_opens_in_the_background_cannot_fail_its_action),
        temp_folder_test(a_bank_does_not_wait_for_what_loads_in_the_background),
        temp_folder_test(a_scene_waits_for_all_its_clips_so_that_every_run_is_the_same),
        temp_folder_test(the_command_finds_a_bad_file_that_loads_in_the_background),
        temp_folder_test(the_velocity_of_an_entity_shifts_its_pitch_and_can_be_reloaded),
        temp_folder_test(the_source_of_an_entity_takes_the_options_of_a_cue_play),
        temp_folder_test(a_field_is_refused_where_it_would_mean_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
