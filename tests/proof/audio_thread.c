// A thread that mixes, as the game's callback and as a device. The two threads keep in step through relaxed
// counters alone, which order nothing, so that they hide no race from ThreadSanitizer.
#include "proof/audio_thread.h"

#include "host/host.h"

#include <time.h>

#define PEEK(counter) atomic_load_explicit(&(counter), memory_order_relaxed)
#define BUMP(counter) atomic_fetch_add_explicit(&(counter), 1, memory_order_relaxed)

void *audio_thread_mix(void *user) {
    audio_thread *audio = user;
    static const uint32_t first_frames[] = {1, 100, BELL_BLOCK_FRAMES, 255};
    while (!PEEK(audio->must_stop)) {
        const uint32_t tick = PEEK(audio->mixed_ticks), split = first_frames[tick % COUNT_OF(first_frames)];
        if (tick == PEEK(audio->allowed_ticks))
            continue;
        float samples[2 * BUSY_TICK_FRAMES];
        bell_render(audio->game.engine, samples, split);
        bell_converter_play(audio->converter, samples + 2 * split, 2 * (BUSY_TICK_FRAMES - split));
        for (size_t i = 0; i < COUNT_OF(samples); i++)
            if (isnan(samples[i]) || fabsf(samples[i]) > audio->peak)
                audio->peak = fabsf(samples[i]);
        BUMP(audio->mixed_ticks);
    }
    audio->gate.must_drain = true;
    for (float samples[BUSY_TICK_FRAMES]; !audio->gate.has_ended;)
        bell_converter_play(audio->converter, samples, BUSY_TICK_FRAMES);
    return NULL;
}

// Waits only for the tick before, so that the game goes on while this one is mixed.
static void allow_tick(busy_game *game) {
    audio_thread *audio = game->user;
    while (PEEK(audio->mixed_ticks) != PEEK(audio->allowed_ticks))
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    BUMP(audio->allowed_ticks);
}

void audio_thread_open(audio_thread *audio) {
    audio->game.mix = allow_tick;
    audio->game.user = audio;
    busy_open(&audio->game, BELL_OUTPUT_CALLBACK, NULL);
    audio->gate.client = audio->game.engine->host->device.client;
    bell_gate_reset(&audio->gate, 0.025f, true);
    const device_format format = bell_wav_format(2 * audio->gate.client.rate, 1);
    assert_ok(bell_converter_open(&audio->gate, &format, &audio->converter, NULL));
    assert_int_equal(pthread_create(&audio->thread, NULL, audio->run ? audio->run : audio_thread_mix, audio),
                     0);
}

void audio_thread_close(audio_thread *audio) {
    audio->must_stop = true;
    assert_int_equal(pthread_join(audio->thread, NULL), 0);
    bell_converter_close(audio->converter);
    assert_int_equal(audio->game.failure_event_count, 0);
    busy_close(&audio->game);
    assert_between(audio->peak, 0.01, 100);
}
