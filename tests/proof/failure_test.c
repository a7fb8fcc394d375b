// Each allocation, and each open, read and seek, of each part of the busy game is made to fail in turn.
//
// The call that fails is made again. Since a failed call changes nothing, the sound must then be that of a
// run with no failure, bit for bit. Only a failure that an event reports, or that puts work off, may change
// it. A file call that fails only once is mostly tried again by the engine, so each also fails for long
// enough to be given up.
#include "host/host.h"
#include "proof/busy_game.h"
#include "support/mocks/counting_allocator.h"

#include <stdio.h>

// How often a file call is tried again in 0.05 s, which is what a call that blocks allows it.
enum {
    RETRY_COUNT = 3
};

typedef struct trial {
    busy_game game;
    counting_allocator memory;
    bell_result expected;
    uint32_t failed_call_count;
    bell_error error;
} trial;

static bool forgive(busy_game *game, bell_result result) {
    trial *it = game->user;
    game->shelf.refuse_number = 0;
    it->error = *bell_last_error(game->engine);
    const bool is_explained = !game->engine || (it->error.code == result && *it->error.message);
    return result == it->expected && is_explained && it->failed_call_count++ == 0;
}

// Runs a part with the allocation or the file call of this number refused. Returns how many were asked for.
static size_t run(trial *it, size_t part, bell_result failure, size_t number, size_t repeat_count) {
    *it = (trial){.game = {.forgives = forgive, .user = it}, .expected = failure};
    busy_game *game = &it->game;
    counting_allocator_init(&it->memory);
    it->memory.refuse_number = failure == BELL_ERROR_MEMORY ? number : 0;
    busy_open(game, BELL_OUTPUT_OFFLINE, &it->memory.allocator);
    game->shelf.refuse_number = failure == BELL_ERROR_IO ? number : 0;
    game->shelf.repeat_count = repeat_count;
    worker_pool *pool = &game->engine->host->workers;
    pool->stream_limits.file_seconds = pool->load_limits.file_seconds = 0.05;
    busy_play(game, part, 1);
    const size_t count = failure == BELL_ERROR_MEMORY ? it->memory.allocation_count : game->shelf.call_count;

    it->memory.refuse_number = game->shelf.refuse_number = 0;
    game->peak = 0;
    busy_loop(game, game->noise, bell_sfx_bus);
    busy_run(game, 1);
    assert_at_least(game->peak, 0.001);
    busy_close(game);
    assert_int_equal(it->memory.live_bytes, 0);
    return count;
}

static void fail_each(size_t part, bell_result failure, size_t repeat_count) {
    static trial clean, hurt;
    const size_t count = run(&clean, part, failure, 0, 0);
    assert_int_equal(clean.failed_call_count + clean.game.failure_event_count, 0);
    size_t call_count = 0, event_count = 0, wrong_count = 0;
    for (size_t number = 1; number <= count; number++) {
        run(&hurt, part, failure, number, repeat_count);
        call_count += hurt.failed_call_count > 0;
        event_count += hurt.game.failure_event_count > 0;
        const bool is_put_off = !hurt.failed_call_count && busy_part_at(part)->may_put_off;
        if (!hurt.game.failure_event_count && !is_put_off && hurt.game.sound_hash != clean.game.sound_hash) {
            print_error("%s failure %zu changed the sound: %s\n", bell_result_name(failure), number,
                        hurt.error.message);
            wrong_count++;
        }
    }
    print_message("%zu %s failures: %zu failed a call, %zu fired an event\n", count,
                  bell_result_name(failure), call_count, event_count);
    assert_int_equal(wrong_count, 0);
    if (failure == BELL_ERROR_IO && !repeat_count)
        assert_int_equal(event_count, 0);
    else
        assert_true(count == 0 || call_count + event_count > 0);
}

static void a_part_survives_each_failure(void **state) {
    const size_t part = *(const size_t *)*state;
    fail_each(part, BELL_ERROR_MEMORY, 0);
    fail_each(part, BELL_ERROR_IO, 0);
    fail_each(part, BELL_ERROR_IO, RETRY_COUNT);
}

// An argument names the one part to try.
int main(int argument_count, char **arguments) {
    static size_t indices[64];
    struct CMUnitTest tests[COUNT_OF(indices)];
    size_t count = 0;
    for (; count < COUNT_OF(indices) && busy_part_at(count); count++) {
        indices[count] = count;
        tests[count] = (struct CMUnitTest){.name = busy_part_at(count)->name,
                                           .test_func = a_part_survives_each_failure,
                                           .initial_state = &indices[count]};
    }
    if (argument_count > 1)
        cmocka_set_test_filter(arguments[1]);
    return _cmocka_run_group_tests("failures", tests, count, NULL, NULL);
}
