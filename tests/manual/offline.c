// Stands in for the sound device of the manual's programs: each update mixes its time, and nothing waits.
#include <bellcote/bellcote.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

bell_result manual_open(const bell_engine_options *options, bell_engine **engine, bell_error *error);
bell_result manual_update(bell_engine *engine, double elapsed_seconds);
int manual_sleep(const struct timespec *time, struct timespec *rest);

bell_result manual_open(const bell_engine_options *options, bell_engine **engine, bell_error *error) {
    bell_engine_options offline = options ? *options : bell_engine_defaults();
    offline.output = BELL_OUTPUT_OFFLINE;
    return bell_open(&offline, engine, error);
}

// Prints the peak for the test, and any failure that the program has let pass.
bell_result manual_update(bell_engine *engine, double elapsed_seconds) {
    const bell_result result = bell_update(engine, elapsed_seconds);
    bell_status status = {.size = sizeof status};
    if (result != BELL_OK || bell_get_status(engine, &status) != BELL_OK)
        return result;
    if (status.last_error.code != BELL_OK)
        fprintf(stderr, "%s\n", status.last_error.message);
    float peak = 0;
    for (long frame = 0; frame < lround(elapsed_seconds * status.sample_rate); frame += BELL_BLOCK_FRAMES) {
        float samples[BELL_BLOCK_FRAMES * BELL_MAX_CHANNELS] = {0};
        bell_render(engine, samples, BELL_BLOCK_FRAMES);
        for (uint32_t i = 0; i < BELL_BLOCK_FRAMES * status.channel_count; i++)
            peak = fmaxf(peak, fabsf(samples[i]));
    }
    printf("[peak %f]\n", peak);
    return BELL_OK;
}

int manual_sleep(const struct timespec *time, struct timespec *rest) {
    (void)time;
    (void)rest;
    return 0;
}
