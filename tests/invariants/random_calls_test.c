// Plays games of random public calls, and checks after each call what must hold whatever a game does.
//
// BELL_SEED is the first game's seed, and BELL_GAMES the number of games. BELL_TRACE prints each call.
#include "control/validate/validate.h"
#include "invariants/game.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    GAME_COUNT = 40,
    STEP_COUNT = 800
};

typedef struct call_tally {
    const char *call;
    uint32_t success_count;
} call_tally;

static call_tally tallies[256];
static uint32_t audible_count;

// The seed and the step, ready for a crash to print.
static char whereabouts[128];

// A sanitizer calls this before it ends the program.
void __sanitizer_report_error_summary(const char *summary);  // NOLINT(bugprone-reserved-identifier)
void __sanitizer_report_error_summary(const char *summary) { // NOLINT(bugprone-reserved-identifier)
    fprintf(stderr, "%s\n%s", summary, whereabouts);
}

// The fault or the abort goes on to end the program.
static void on_crash(int signal_number) {
    signal(signal_number, SIG_DFL);
    const ssize_t written = write(STDERR_FILENO, whereabouts, strlen(whereabouts));
    (void)written;
}

static void require(bool holds, const step_record *step, const char *claim) {
    if (!holds)
        fail_msg("%s  after %s gave %s, it does not hold that %s", whereabouts, step->call,
                 bell_result_name(step->result), claim);
}

static void count_call(const step_record *step) {
    call_tally *tally = tallies;
    while (tally->call && strcmp(tally->call, step->call) != 0)
        tally++;
    tally->call = step->call;
    tally->success_count += step->result == BELL_OK;
}

static const char *call_without_success(void) {
    for (const call_tally *tally = tallies; tally->call; tally++)
        if (!tally->success_count && (BELL_WITH_JSON || !strstr(tally->call, "bank")))
            return tally->call;
    return NULL;
}

static step_record take_step(random_game *game, uint64_t seed, uint32_t number, bool may_refuse) {
    snprintf(whereabouts, sizeof whereabouts, "BELL_SEED=%llu, step %u\n", (unsigned long long)seed, number);
    step_record step = game_step(game, seed, number, may_refuse);
    const bell_error *error = bell_last_error(game->engine);
    if (getenv("BELL_TRACE"))
        print_message("%u %s: %s\n", number, step.call, step.result == BELL_OK ? "" : error->message);
    require(step.result == BELL_OK || (error->code == step.result && *error->message), &step,
            "the last error explains a failure");
    require(game->peak < INFINITY, &step, "the output is finite");
    const char *violation = bell_validate(game->engine);
    require(!violation, &step, violation);
    step.observed = game_observe(game);
    return step;
}

static void close_game(random_game *game) {
    const step_record step = {.call = "bell_close"};
    game_close(game);
    require(!game->memory.live_bytes, &step, "all memory has been returned");
    require(!game->shelf.open_count, &step, "every file has been closed");
}

static void play(random_game *game, uint64_t seed, step_record *steps) {
    game_open(game, seed);
    uint64_t before = game_observe(game);
    for (uint32_t number = 0; number < STEP_COUNT; number++) {
        const step_record *step = &steps[number];
        steps[number] = take_step(game, seed, number, true);
        require(!step->must_change_nothing || step->observed == before, step,
                "a failed call changes nothing");
        before = step->observed;
        count_call(step);
    }
    audible_count += game->peak > 0.01f;
    close_game(game);
}

// Plays a game again, but leaves out the calls that failed from step `from` on. Returns the first step that
// goes differently, or STEP_COUNT.
static uint32_t play_again(random_game *game, uint64_t seed, const step_record *steps, uint32_t from) {
    uint32_t difference = STEP_COUNT;
    game_open(game, seed);
    game_observe(
        game); // As in the first game, since a getter attaches its kit, and kits update in that order.
    for (uint32_t number = 0; number < difference; number++) {
        const step_record *first = &steps[number];
        // A call that is left out may have grown an array, so the allocations after it have other numbers.
        if (from < STEP_COUNT && first->hid_a_refusal)
            break;
        if (number >= from && first->must_change_nothing)
            continue;
        const step_record step = take_step(game, seed, number, number < from);
        if (step.result != first->result || step.observed != first->observed)
            difference = number;
    }
    close_game(game);
    return difference;
}

static void check_that_it_repeats(random_game *game, uint64_t seed, const step_record *steps) {
    const uint32_t difference = play_again(game, seed, steps, STEP_COUNT);
    if (difference < STEP_COUNT)
        require(false, &steps[difference], "the same seed gives the same bits");
}

// A call that failed may leave a trace that no getter sees, and that changes the sound only later.
static void check_without_failed_calls(random_game *game, uint64_t seed, const step_record *steps) {
    const uint32_t difference = play_again(game, seed, steps, 0);
    if (difference == STEP_COUNT)
        return;
    check_that_it_repeats(game, seed, steps);
    uint32_t culprit = 0;
    for (uint32_t end = difference; end - culprit > 1;) {
        const uint32_t middle = (culprit + end) / 2;
        *(play_again(game, seed, steps, middle) < STEP_COUNT ? &culprit : &end) = middle;
    }
    fail_msg("BELL_SEED=%llu, step %u: %s gave %s, and yet step %u goes differently without it",
             (unsigned long long)seed, culprit, steps[culprit].call, bell_result_name(steps[culprit].result),
             difference);
}

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void random_calls_keep_every_invariant(void **state) {
    (void)state;
    static random_game game;
    static step_record steps[STEP_COUNT];
    const uint64_t first = setting("BELL_SEED", 1),
                   count = setting("BELL_GAMES", getenv("BELL_SEED") ? 1 : GAME_COUNT);
    signal(SIGABRT, on_crash);
    signal(SIGSEGV, on_crash);
    // A usual run goes on until the rarest call has succeeded too.
    uint64_t played = 0;
    for (; played < count || (count == GAME_COUNT && played < 10 * count && call_without_success());
         played++) {
        play(&game, first + played, steps);
        (game.is_harsh ? check_that_it_repeats : check_without_failed_calls)(&game, first + played, steps);
    }
    if (count < GAME_COUNT)
        return;
    // Games in which every call failed, or nothing was heard, would prove nothing.
    assert_at_least(audible_count, 0.8 * (double)played);
    if (call_without_success())
        fail_msg("%s never succeeded", call_without_success());
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_calls_keep_every_invariant)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
