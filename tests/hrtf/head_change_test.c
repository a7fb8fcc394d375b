// Changing an engine's head for one from a SOFA file.
#include "support/stage.h"
#include "support/temp_folder.h"

#include "asset/hrtf/cooked_file.h"
#include "base/memory.h"
#include "base/random.h"

static void play_to_the_right(stage *scene) {
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(scene->engine, &listener));
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position.x = 1;
    stage_play(scene, stage_sine(scene, 250, 0.5f, 960), &options);
}

static void a_change_of_head_passes_through_equal_power_without_a_click(void **state) {
    stage *scene = *state;
    play_to_the_right(scene);
    stage_run(scene, 4 * TICK);
    assert_ok(bell_load_hrtf(scene->engine, KEMAR_SOFA));
    stage_run(scene, 20 * TICK);
    assert_near(stage_peak(scene, LEFT, 6 * TICK, 10 * TICK), 0, 0);
    assert_at_most(stage_step(scene, RIGHT, 100, scene->frame_count), 0.5 * 2 * PI * 250 / RATE * 1.1);
    // The file is the one that the built-in head was made from.
    assert_at_least(stage_peak(scene, LEFT, 23 * TICK, 24 * TICK), 0.1);
    for (uint32_t i = 0; i < TICK; i++)
        assert_near(stage_at(scene, 23 * TICK + i, LEFT), stage_at(scene, 3 * TICK + i, LEFT), 1e-6);
}

static void a_damaged_or_missing_file_is_refused_by_name_and_the_head_stays(void **state) {
    const test_path path = path_join(*state, "damaged.sofa");
    stage *scene = stage_open();
    play_to_the_right(scene);
    assert_result(bell_load_hrtf(scene->engine, path.text), BELL_ERROR_NOT_FOUND);
    const file_content file = file_read(KEMAR_SOFA);
    random_source random = {1};
    for (size_t at = 100; at < 20000; at += 50)
        file.bytes[at] = (uint8_t)bell_random_bits(&random);
    file_write(path.text, file.bytes, file.byte_count);
    free(file.bytes);
    assert_result(bell_load_hrtf(scene->engine, path.text), BELL_ERROR_FORMAT);
    assert_contains(bell_last_error(scene->engine)->message, "damaged.sofa: it is damaged");
    stage_run(scene, TICK);
    assert_at_least(stage_peak(scene, LEFT, 0, TICK), 0.1);
    stage_close(scene);
}

static stage *heard_through(const char *path) {
    stage *scene = stage_open();
    assert_ok(bell_load_hrtf(scene->engine, path));
    play_to_the_right(scene);
    stage_run(scene, TICK);
    return scene;
}

static void assert_refused(const char *folder, const hrtf_file *file, size_t byte_count, bell_result code) {
    const test_path path = path_join(folder, "bad.bellhrtf");
    file_write(path.text, file, byte_count);
    stage *scene = stage_open();
    assert_result(bell_load_hrtf(scene->engine, path.text), code);
    assert_contains(bell_last_error(scene->engine)->hint, "bellcote hrtf");
    stage_close(scene);
}

static void a_cooked_head_sounds_as_its_source_and_is_refused_once_damaged(void **state) {
    static hrtf_file files[2];
    hrtf_file *file = files;
    size_t byte_count;
    stage *built_in = heard_through(NULL);
    assert_result(bell_cook_hrtf(built_in->engine, KEMAR_SOFA, file, sizeof *file - 1, &byte_count),
                  BELL_ERROR_LIMIT);
    assert_ok(bell_cook_hrtf(built_in->engine, KEMAR_SOFA, file, sizeof *file, &byte_count));

    // The fit that was just made is also what the stored table must unpack to.
    static hrtf fitted, unpacked;
    bell_hrtf_init(&fitted, &file->model, RATE);
    bell_hrtf_init(&unpacked, BELL_HRTF_BUILT_IN, RATE);
    assert_memory_equal(&fitted, &unpacked, sizeof fitted);

    // At half the weights, so that it cannot be taken for the built-in head.
    for (size_t node = 0; node < BELL_HRTF_NODES; node++)
        for (size_t i = 0; i < BELL_COUNT_OF(file->model.nodes->weights); i++)
            file->model.nodes[node].weights[i] /= 2;
    assert_refused(*state, file, byte_count, BELL_ERROR_FORMAT);
    bell_hrtf_file_seal(file);
    const test_path path = path_join(*state, "half.bellhrtf");
    file_write(path.text, file, byte_count);
    stage *half = heard_through(path.text);
    for (uint32_t i = 0; i < TICK; i++)
        assert_near(stage_at(half, i, RIGHT), stage_at(built_in, i, RIGHT) / 2, 0.005);
    stage_close(half);
    stage_close(built_in);

    const size_t wrong_counts[] = {sizeof file->magic, byte_count - 1, byte_count + 1};
    for (size_t i = 0; i < BELL_COUNT_OF(wrong_counts); i++)
        assert_refused(*state, file, wrong_counts[i], BELL_ERROR_FORMAT);
    file->model.nodes[7].delay_microseconds = BELL_HRTF_MAX_DELAY_MICROSECONDS + 1;
    bell_hrtf_file_seal(file);
    assert_refused(*state, file, byte_count, BELL_ERROR_FORMAT);
    file->version++;
    assert_refused(*state, file, byte_count, BELL_ERROR_UNSUPPORTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_change_of_head_passes_through_equal_power_without_a_click),
        temp_folder_test(a_damaged_or_missing_file_is_refused_by_name_and_the_head_stays),
        temp_folder_test(a_cooked_head_sounds_as_its_source_and_is_refused_once_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
