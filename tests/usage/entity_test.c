// A game's use of components: a listener on the camera and sources on objects, by hand and from a saved
// scene.
#include "support/mocks/mock_files.h"
#include "support/pack_project.h"

enum {
    CAMERA = 1,
    WASP = 2,
    OTHER = 3
};

typedef struct matrix {
    float values[16];
} matrix;

// A world matrix, turned left about +Y and scaled as a parent might leave it.
static matrix pose(float x, float z, float yaw) {
    const float c = 3 * cosf(yaw), s = 3 * sinf(yaw);
    return (matrix){{c, 0, -s, 0, 0, 3, 0, 0, s, 0, c, 0, x, 0, z, 1}};
}

static void add_camera(stage *scene, uint64_t entity, matrix world) {
    bell_entity_options camera = bell_entity_defaults();
    camera.listener = true;
    camera.transform = world.values;
    assert_ok(bell_entity_attach(scene->engine, entity, &camera));
    assert_ok(bell_set_panning(scene->engine, BELL_PANNING_EQUAL_POWER));
}

static void add_wasp(stage *scene, bell_clip clip, matrix world) {
    bell_play_options looped = bell_play_defaults();
    looped.loop = true;
    bell_entity_options wasp = bell_entity_defaults();
    wasp.clip = clip;
    wasp.play = &looped;
    wasp.playing = true;
    wasp.transform = world.values;
    assert_ok(bell_entity_attach(scene->engine, WASP, &wasp));
}

static void the_listener_and_a_source_ride_their_world_matrices(void **state) {
    stage *scene = *state;
    add_camera(scene, CAMERA, pose(10, 0, 0));
    add_wasp(scene, stage_constant(scene, 1, RATE), pose(12, 0, 0));
    assert_near(stage_settled(scene, RIGHT), 0.5, 1e-6);

    assert_ok(bell_entity_move(scene->engine, CAMERA, pose(10, 0, (float)PI).values, NULL));
    assert_near(stage_settled(scene, LEFT), 0.5, 1e-6);

    const size_t allocation_count = scene->memory.allocation_count;
    assert_ok(bell_entity_move(scene->engine, WASP, pose(6, 0, 0).values, NULL));
    assert_int_equal(scene->memory.allocation_count, allocation_count);
    assert_near(stage_settled(scene, RIGHT), 0.25, 1e-6);
}

static void a_second_camera_is_heard_from_only_once_the_first_has_gone(void **state) {
    stage *scene = *state;
    add_camera(scene, CAMERA, pose(0, 0, 0));
    add_camera(scene, OTHER, pose(6, 0, 0));
    add_wasp(scene, stage_constant(scene, 1, RATE), pose(2, 0, 0));
    assert_near(stage_settled(scene, RIGHT), 0.5, 1e-6);
    assert_ok(bell_entity_detach(scene->engine, CAMERA));
    assert_near(stage_settled(scene, LEFT), 0.25, 1e-6);
}

static void a_source_waits_to_be_played_and_playing_again_restarts_it(void **state) {
    stage *scene = *state;
    bell_entity_options door = bell_entity_defaults();
    door.clip = stage_stairs(scene, RATE);
    door.spatial = false;
    assert_ok(bell_entity_attach(scene->engine, OTHER, &door));
    assert_near(stage_settled(scene, LEFT), 0, 0);
    for (int i = 0; i < 3; i++) {
        assert_ok(bell_entity_play(scene->engine, OTHER, NULL));
        assert_near(stage_settled(scene, LEFT), STAIR(4 * TICK - 1), 0);
    }
    assert_ok(bell_entity_stop(scene->engine, OTHER));
    assert_near(stage_settled(scene, LEFT), 0, 0);
}

static void a_source_lets_go_of_a_voice_that_has_ended_and_can_play_again(void **state) {
    stage *scene = *state;
    bell_entity_options door = bell_entity_defaults();
    door.clip = stage_stairs(scene, TICK);
    door.spatial = false;
    door.playing = true;
    assert_ok(bell_entity_attach(scene->engine, OTHER, &door));
    bell_entity_info info = {.size = sizeof info};
    assert_ok(bell_entity_get_info(scene->engine, OTHER, &info));
    assert_true(bell_voice_is_alive(scene->engine, info.voice));
    stage_run(scene, 2 * TICK);
    assert_ok(bell_entity_get_info(scene->engine, OTHER, &info));
    assert_int_equal(info.voice.id, 0);

    assert_ok(bell_entity_play(scene->engine, OTHER, NULL));
    const uint32_t from = stage_run(scene, TICK);
    for (uint32_t i = 0; i < TICK; i++)
        assert_near(stage_at(scene, from + i, LEFT), STAIR(i), 0);
}

static void a_source_plays_by_its_fields_and_its_voice_can_be_steered(void **state) {
    stage *scene = *state;
    add_camera(scene, CAMERA, pose(0, 0, 0));
    bell_profile carrying = bell_profile_defaults();
    carrying.reference_distance = 5;
    bell_play_options play = bell_play_defaults();
    play.bus = bell_voice_bus;
    play.gain = 0.5f;
    play.rate = 2;
    play.profile = &carrying;
    const matrix world = pose(10, 0, 0);
    bell_entity_options crier = bell_entity_defaults();
    crier.clip = stage_sine(scene, 500, 1, RATE);
    crier.play = &play;
    crier.transform = world.values;
    bell_voice voice;
    assert_ok(bell_entity_attach(scene->engine, OTHER, &crier));
    assert_ok(bell_entity_play(scene->engine, OTHER, &voice));
    stage_run(scene, RATE / 10);
    assert_near(stage_tone(scene, RIGHT, 0, RATE / 10, 1000), 0.25, 1e-3);
    assert_int_equal(stage_voice(scene, voice).bus.id, bell_voice_bus.id);

    assert_ok(bell_voice_set_gain(scene->engine, voice, 0.25f, 0));
    assert_ok(bell_entity_move(scene->engine, OTHER, world.values, NULL));
    const uint32_t from = stage_run(scene, RATE / 10);
    assert_near(stage_tone(scene, RIGHT, from + TICK, scene->frame_count, 1000), 0.125, 1e-3);
}

static void a_source_with_no_clip_is_silent_until_it_is_given_one(void **state) {
    stage *scene = *state;
    add_camera(scene, CAMERA, pose(0, 0, 0));
    add_wasp(scene, (bell_clip){0}, pose(2, 0, 0));
    assert_near(stage_settled(scene, RIGHT), 0, 0);
    add_wasp(scene, stage_constant(scene, 1, RATE), pose(2, 0, 0));
    assert_near(stage_settled(scene, RIGHT), 0.5, 1e-6);
}

static void shots_from_one_object_overlap_and_go_with_it(void **state) {
    stage *scene = *state;
    add_camera(scene, CAMERA, pose(0, 0, 0));
    assert_ok(bell_entity_attach(scene->engine, OTHER, NULL));
    assert_ok(bell_entity_move(scene->engine, OTHER, pose(2, 0, 0).values, NULL));
    const bell_clip shot = stage_constant(scene, 0.25f, RATE);
    for (int i = 0; i < 3; i++)
        assert_ok(bell_voice_follow_entity(scene->engine, stage_play(scene, shot, NULL), OTHER));
    assert_near(stage_settled(scene, RIGHT), 0.375, 1e-6);
    assert_near(stage_peak(scene, LEFT, 0, scene->frame_count), 0, 1e-6);
    assert_ok(bell_entity_move(scene->engine, OTHER, pose(-3, 0, 0).values, NULL));
    assert_near(stage_settled(scene, LEFT), 0.25, 1e-6);
}

static void an_object_that_is_destroyed_leaves_no_loop_behind(void **state) {
    stage *scene = *state;
    add_camera(scene, CAMERA, pose(0, 0, 0));
    add_wasp(scene, stage_constant(scene, 1, RATE), pose(1, 0, 0));
    assert_near(stage_settled(scene, RIGHT), 1, 1e-6);
    assert_ok(bell_entity_detach(scene->engine, WASP));
    assert_near(stage_settled(scene, RIGHT), 0, 0);
    assert_int_equal(stage_status(scene).playing_count, 0);
}

static void a_loop_that_enters_the_world_before_the_unlock_starts_with_it(void **state) {
    stage *scene = *state;
    assert_ok(bell_set_locked(scene->engine, true));
    add_camera(scene, CAMERA, pose(0, 0, 0));
    add_wasp(scene, stage_constant(scene, 1, RATE), pose(1, 0, 0));
    assert_near(stage_settled(scene, RIGHT), 0, 0);
    assert_ok(bell_set_locked(scene->engine, false));
    assert_near(stage_settled(scene, RIGHT), 1, 1e-6);
}

static void load_saved(stage *scene, uint64_t entity, const char *json,
                       const bell_entity_load_options *options) {
    bell_document *saved;
    assert_ok(bell_document_parse(json, strlen(json), &saved, NULL));
    assert_ok(bell_entity_load(scene->engine, entity, bell_document_get_root(saved), options));
    bell_document_close(saved);
}

static bell_result wait_for_clip(stage *scene, uint64_t entity) {
    bell_entity_info info = {.size = sizeof info};
    assert_ok(bell_entity_get_info(scene->engine, entity, &info));
    return bell_clips_wait(scene->engine, &info.clip, 1);
}

#define BROOK "{\"source\": {\"file\": \"brook.wav\", \"autoplay\": true, \"spatial\": false}}"

static void a_saved_scene_does_not_wait_for_its_clip_and_its_sources_share_one_load(void **state) {
    skip_without(JSON);
    mock_stage *mock = *state;
    mock_file *file = mock_add(mock, "brook.wav", RATE, 0.25f);
    file->is_stalled = true;
    load_saved(mock->scene, WASP, BROOK, NULL);
    load_saved(mock->scene, OTHER, BROOK, NULL);
    stage_run(mock->scene, RATE);
    assert_near(stage_peak(mock->scene, LEFT, 0, RATE), 0, 0);

    file->is_stalled = false;
    assert_ok(wait_for_clip(mock->scene, WASP));
    assert_near(stage_settled(mock->scene, LEFT), 0.5, 0);
    assert_int_equal(file->open_count, 1);
}

static void a_saved_scene_whose_clip_is_missing_still_loads_and_says_which(void **state) {
    skip_without(JSON);
    mock_stage *mock = *state;
    load_saved(mock->scene, WASP, BROOK, NULL);
    assert_result(wait_for_clip(mock->scene, WASP), BELL_ERROR_NOT_FOUND);
    assert_near(stage_settled(mock->scene, LEFT), 0, 0);
    assert_int_equal(mock->event_counts[BELL_EVENT_CLIP_FAILED], 1);
    assert_contains(mock->last_error.message, "brook.wav");
}

static void a_saved_scene_names_its_listener_and_finds_its_clip_by_guid(void **state) {
    skip_without(JSON);
    const project *game = *state;
    project_cook(game, 0);
    stage *scene = stage_open();
    bell_entity_load_options options = bell_entity_load_defaults();
    assert_ok(bell_pack_open(scene->engine, game->pack.text, &options.pack));
    load_saved(scene, CAMERA, "{\"listener\": true, \"position\": [0, 2, 0]}", &options);
    load_saved(scene, WASP,
               "{\"source\": {\"guid\": \"" HIT_GUID "\", \"autoplay\": true, \"spatial\": false}}",
               &options);
    assert_ok(wait_for_clip(scene, WASP));
    check_heard(scene, stage_run(scene, 4 * TICK), game->hit.text, 0, HIT_FRAMES);
    bell_listener listener = {.size = sizeof listener};
    assert_ok(bell_get_listener(scene->engine, &listener));
    assert_near(listener.position.y, 2, 0);
    stage_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_listener_and_a_source_ride_their_world_matrices),
        stage_test(a_second_camera_is_heard_from_only_once_the_first_has_gone),
        stage_test(a_source_waits_to_be_played_and_playing_again_restarts_it),
        stage_test(a_source_lets_go_of_a_voice_that_has_ended_and_can_play_again),
        stage_test(a_source_plays_by_its_fields_and_its_voice_can_be_steered),
        stage_test(a_source_with_no_clip_is_silent_until_it_is_given_one),
        stage_test(shots_from_one_object_overlap_and_go_with_it),
        stage_test(an_object_that_is_destroyed_leaves_no_loop_behind),
        stage_test(a_loop_that_enters_the_world_before_the_unlock_starts_with_it),
        mock_test(a_saved_scene_does_not_wait_for_its_clip_and_its_sources_share_one_load),
        mock_test(a_saved_scene_whose_clip_is_missing_still_loads_and_says_which),
        project_test(a_saved_scene_names_its_listener_and_finds_its_clip_by_guid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
