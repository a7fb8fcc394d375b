// Random plays, stops, loads and graph edits, with the whole busy game between them. Memory must stay flat
// and the output finite. `soak_test 24` renders 24 hours with a million edits; with no argument it is brief.
#include "base/random.h"
#include "effects/options.h"
#include "proof/busy_game.h"
#include "support/mocks/counting_allocator.h"

#include <stdio.h>

enum {
    STRETCH_COUNT = 24,
    QUARTER = STRETCH_COUNT / 4,
    STEP_FRAMES = 4096, // Between two edits. A day has 1,012,500.
    VOICES = 4,
    CLIPS = 4,
    BUSES = 4
};

typedef struct soak {
    busy_game game;
    random_source random;
    bell_voice voices[VOICES];
    bell_clip clips[CLIPS];
    size_t edit_count, refused_count;
    size_t sounding_count; ///< Steps that were not silent in their second block.
} soak;

static const char *const bus_names[BUSES] = {"a", "b", "c", "d"};

static uint32_t below(soak *it, uint32_t bound) {
    return (uint32_t)(bell_random_bits(&it->random) % bound);
}

static float up_to(soak *it, float high) {
    return high * (float)below(it, 1001) / 1000;
}

static bell_bus any_bus(soak *it) {
    bell_bus buses[5 + BUSES];
    return buses[below(it, (uint32_t)bell_list_buses(it->game.engine, buses, COUNT_OF(buses)))];
}

static bell_result play(soak *it) {
    bell_voice *voice = &it->voices[below(it, VOICES)];
    const bell_clip clip = it->clips[below(it, CLIPS)];
    bell_play_options options = bell_play_defaults();
    options.bus = any_bus(it);
    options.loop = below(it, 16) == 0;
    options.key = below(it, 4) ? NULL : bus_names[below(it, BUSES)];
    options.crossfade_seconds = up_to(it, 0.05f);
    options.rate = 0.5f + up_to(it, 2);
    options.placement = (bell_placement)below(it, 3);
    if (options.placement == BELL_PLACEMENT_WORLD)
        options.source.position.x = up_to(it, 8) - 4;
    bell_voice_stop(it->game.engine, *voice, BELL_SMOOTH);
    return bell_play(it->game.engine, clip.id ? clip : it->game.noise, &options, voice);
}

static bell_result steer(soak *it) {
    bell_engine *engine = it->game.engine;
    const uint32_t first = below(it, VOICES);
    bell_voice voice = {0};
    for (uint32_t i = 0; i < VOICES && !bell_voice_is_alive(engine, voice); i++)
        voice = it->voices[(first + i) % VOICES];
    switch (below(it, 6)) {
    case 0:
        return bell_voice_seek(engine, voice, up_to(it, 0.05f), BELL_SMOOTH);
    case 1:
        return bell_voice_set_bus(engine, voice, any_bus(it), BELL_SMOOTH);
    case 2:
        return bell_voice_set_paused(engine, voice, below(it, 2), BELL_SMOOTH);
    default:
        return bell_voice_stop(engine, voice, up_to(it, 0.05f));
    }
}

static bell_result load(soak *it) {
    static const char *const paths[] = {"hit_1.wav", "hit_2.aiff", "marked.wav", "short.flac", "short.mp3"};
    bell_clip *clip = &it->clips[below(it, CLIPS)];
    bell_clip_release(it->game.engine, *clip);
    bell_clip_options options = bell_clip_defaults();
    options.stream = below(it, 4) == 0;
    options.background = below(it, 4) == 0;
    options.name = below(it, 2) ? NULL : bus_names[below(it, BUSES)];
    const bell_result result =
        bell_clip_load(it->game.engine, paths[below(it, COUNT_OF(paths))], &options, clip);
    // So that every run is the same, and a failure can be repeated.
    return result == BELL_OK ? bell_clips_wait(it->game.engine, clip, 1) : result;
}

static bell_effect_options any_effect(soak *it) {
    bell_effect_options options =
        busy_effect(&it->game, (bell_effect_type)below(it, bell_effect_type_count()));
    options.frequency_hz = 100 + up_to(it, 9000);
    return options;
}

static bell_result describe_graph(soak *it) {
    const bell_effect_options effect = any_effect(it);
    const bell_send send = {bus_names[below(it, BUSES)], up_to(it, 1), below(it, 2)};
    bell_bus_options buses[BUSES];
    for (uint32_t i = 0; i < BUSES; i++) {
        buses[i] = bell_bus_defaults();
        buses[i].name = bus_names[i];
        buses[i].parent = i && below(it, 2) ? bus_names[below(it, i)] : "sfx";
    }
    bell_bus_options *chosen = &buses[below(it, BUSES)];
    chosen->effects = &effect;
    chosen->sends = &send;
    chosen->effect_count = below(it, 2);
    chosen->send_count = below(it, 2);
    return bell_buses_replace(it->game.engine, buses, BUSES);
}

static bell_result edit_graph(soak *it) {
    bell_engine *engine = it->game.engine;
    const bell_bus bus = any_bus(it), other = any_bus(it);
    const bell_effect_options effect = any_effect(it);
    switch (below(it, 8)) {
    case 0:
        return bell_bus_set_parent(engine, bus, other, BELL_SMOOTH);
    case 1:
        return bell_bus_set_send(engine, bus, other, up_to(it, 1), false, BELL_SMOOTH);
    case 2:
        return bell_bus_set_volume(engine, bus, up_to(it, 1), BELL_SMOOTH);
    case 3:
        return bell_bus_set_effects(engine, bus, &effect, below(it, 2), BELL_SMOOTH);
    case 4:
        return bell_bus_remove(engine, bus);
    default:
        return describe_graph(it);
    }
}

static void edit(soak *it) {
    static bell_result (*const edits[])(soak *) = {play,  play, play,       steer,
                                                   steer, load, edit_graph, edit_graph};
    // One that is refused, such as a cycle, does not count.
    for (bell_result result; (result = edits[below(it, COUNT_OF(edits))](it)) != BELL_OK; it->refused_count++)
        if (result != BELL_ERROR_STALE && result != BELL_ERROR_CYCLE && result != BELL_ERROR_IN_USE &&
            result != BELL_ERROR_ARGUMENT)
            fail_msg("edit %zu: %s", it->edit_count, bell_last_error(it->game.engine)->message);
    it->edit_count++;
}

static void step(soak *it) {
    static float samples[2 * STEP_FRAMES];
    edit(it);
    assert_ok(bell_update(it->game.engine, STEP_FRAMES / 48000.0));
    assert_ok(bell_render(it->game.engine, samples, STEP_FRAMES));
    uint32_t finite_count = 0;
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        finite_count += fabsf(samples[i]) < INFINITY;
    assert_int_equal(finite_count, COUNT_OF(samples));
    it->sounding_count += samples[3 * BELL_BLOCK_FRAMES] != 0;
}

// Leaves nothing playing or loaded, so that one stretch's memory can be compared with another's.
static void run_stretch(soak *it, uint32_t step_count) {
    busy_game *game = &it->game;
    for (uint32_t i = 0; i < step_count; i++)
        step(it);
    DO(bell_bus_stop_voices(game->engine, bell_master_bus, 0));
    for (uint32_t i = 0; i < CLIPS; i++)
        bell_clip_release(game->engine, it->clips[i]);
    // The busy game must be heard, or its voices would all be virtual.
    bell_bus buses[5 + BUSES];
    for (size_t i = bell_list_buses(game->engine, buses, COUNT_OF(buses)); i--;)
        DO(bell_bus_set_volume(game->engine, buses[i], 1, 0));
    busy_run(game, 4);
    busy_play_all(game);
    busy_run(game, 400);
}

// A removed effect lingers for as long as its tail may, so memory rises and falls. A leak raises its floor.
static double least_of_quarter(const size_t *counts, size_t quarter) {
    double least = INFINITY;
    for (size_t i = 0; i < QUARTER; i++)
        least = fmin(least, (double)counts[quarter * QUARTER + i]);
    return least;
}

static void memory_stays_flat_and_the_output_finite(void **state) {
    const uint32_t step_count =
        (uint32_t)ceil(*(const double *)*state * 3600 * 48000 / STEP_FRAMES / STRETCH_COUNT);
    static soak it;
    counting_allocator memory;
    counting_allocator_init(&memory);
    it.random = (random_source){7};
    busy_open(&it.game, BELL_OUTPUT_OFFLINE, &memory.allocator);
    size_t bytes[STRETCH_COUNT], blocks[STRETCH_COUNT];
    for (uint32_t i = 0; i < STRETCH_COUNT; i++) {
        run_stretch(&it, step_count);
        bytes[i] = memory.live_bytes;
        blocks[i] = memory.allocation_count - memory.release_count;
        print_message("%.2f hours, %zu edits and %zu refusals: %zu bytes in %zu blocks\n",
                      (double)bell_get_frame(it.game.engine) / 48000 / 3600, it.edit_count, it.refused_count,
                      bytes[i], blocks[i]);
    }
    bell_status status = {.size = sizeof status};
    assert_ok(bell_get_status(it.game.engine, &status));
    assert_int_equal(status.fault_count + it.game.failure_event_count, 0);
    assert_at_most(it.refused_count, it.edit_count);
    print_message("%zu edits were followed by sound\n", it.sounding_count);
    assert_at_least(it.sounding_count, it.edit_count / 4.0);
    // Arrays keep the size of their busiest moment, which may come late. One block leaked in each stretch
    // would add two quarters' worth.
    assert_at_most(least_of_quarter(bytes, 3), least_of_quarter(bytes, 1) * 1.02);
    assert_at_most(least_of_quarter(blocks, 3), least_of_quarter(blocks, 1) + QUARTER);
    busy_close(&it.game);
    assert_int_equal(memory.live_bytes, 0);
}

int main(int argument_count, char **arguments) {
    double hours = argument_count > 1 ? strtod(arguments[1], NULL) : 0.05;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(memory_stays_flat_and_the_output_finite, &hours)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
