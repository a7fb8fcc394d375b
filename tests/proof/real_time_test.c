// The audio thread never allocates, locks or calls the system, and the check would notice if it did.
#include "proof/audio_thread.h"
#include "proof/watch.h"

#include "host/os/thread.h"

#include <unistd.h>

typedef struct watched_audio {
    audio_thread audio;
    watch_counts counts;
} watched_audio;

static void *mix_under_watch(void *user) {
    watch_run(audio_thread_mix, user, &((watched_audio *)user)->counts);
}

// Plays the busy game, with `planted` as an effect on the master unless it is NULL.
static watch_counts watch_game(bell_custom_process *planted) {
    static watched_audio it;
    it = (watched_audio){.audio.run = mix_under_watch};
    busy_game *game = &it.audio.game;
    audio_thread_open(&it.audio);
    if (planted) {
        bell_effect_options options = bell_effect_defaults(BELL_EFFECT_CUSTOM);
        options.process = planted;
        DO(bell_bus_add_effect(game->engine, bell_master_bus, &options, NULL));
        busy_loop(game, game->noise, bell_sfx_bus);
        busy_run(game, 4);
    } else {
        busy_play_all(game);
    }
    audio_thread_close(&it.audio);
    return it.counts;
}

static void the_audio_thread_only_computes(void **state) {
    (void)state;
    const watch_counts counts = watch_game(NULL);
    assert_int_equal(counts.allocation_count, 0);
    assert_int_equal(counts.lock_count, 0);
    if (counts.system_call_count)
        fail_msg("%u system calls, of which the last has the number %d", counts.system_call_count,
                 counts.last_system_call);
}

// It hides inside the C library. A thread's first allocation may also call the system.
static bool allocate(const bell_custom_block *block) {
    (void)block;
    char *(*volatile copy)(const char *) = strdup;
    static char *kept;
    kept = kept ? kept : copy("planted");
    return false;
}

static thread_monitor monitor;

static bool lock(const bell_custom_block *block) {
    (void)block;
    bell_monitor_enter(&monitor);
    bell_monitor_leave(&monitor);
    return false;
}

static bool call_the_system(const bell_custom_block *block) {
    (void)block;
    (void)getpid();
    return false;
}

static void a_planted_allocation_is_caught(void **state) {
    (void)state;
    assert_true(watch_game(allocate).allocation_count > 0);
}

static void a_planted_lock_is_caught(void **state) {
    (void)state;
    assert_true(bell_monitor_init(&monitor));
    const watch_counts counts = watch_game(lock);
    bell_monitor_destroy(&monitor);
    assert_true(counts.lock_count > 0);
    assert_int_equal(counts.allocation_count + counts.system_call_count, 0);
}

static void a_planted_system_call_is_caught(void **state) {
    (void)state;
    const watch_counts counts = watch_game(call_the_system);
    assert_true(counts.system_call_count > 0);
    assert_int_equal(counts.allocation_count + counts.lock_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_audio_thread_only_computes),
        cmocka_unit_test(a_planted_allocation_is_caught),
        cmocka_unit_test(a_planted_lock_is_caught),
        cmocka_unit_test(a_planted_system_call_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
