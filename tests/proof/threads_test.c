// The game, loading, feeding and audio threads all at work. It says most under ThreadSanitizer.
#include "proof/audio_thread.h"

static void every_feature_works_across_threads(void **state) {
    (void)state;
    static audio_thread audio;
    audio_thread_open(&audio);
    for (int i = 0; i < 3; i++)
        busy_play_all(&audio.game);
    audio_thread_close(&audio);
}

static void an_engine_closes_in_the_midst_of_its_work(void **state) {
    (void)state;
    static audio_thread audio;
    audio_thread_open(&audio);
    for (size_t i = 0; busy_part_at(i); i++)
        busy_part_at(i)->start(&audio.game);
    bell_clip_options options = bell_clip_defaults();
    options.background = true;
    bell_clip clips[2];
    assert_ok(
        bell_clips_load(audio.game.engine, (const char *[]){"long.ogg", "long.flac"}, 2, &options, clips));
    busy_run(&audio.game, 1);
    audio_thread_close(&audio);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_feature_works_across_threads),
        cmocka_unit_test(an_engine_closes_in_the_midst_of_its_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
