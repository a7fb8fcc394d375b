// Breaks a healthy engine's state in one way after another, and expects the validator to name each.
#include "control/effects/effect.h"
#include "control/engine.h"
#include "control/validate/validate.h"
#include "control/voices/sends.h"
#include "support/program.h"
#include "support/test.h"

#include <bellcote/bellcote.h>

#include <signal.h>

/// An engine with one of everything, and its records.
typedef struct scene {
    bell_engine *engine;
    voice_record *real, *far, *streamed, *cued, *ended;
    clip_entry *clip;
    bus_record *room;
    cue_record *cue;
    chain_record *chain;
    tap_record *tap;
} scene;

static void run(bell_engine *engine, int update_count) {
    float samples[2 * 512];
    for (int i = 0; i < update_count; i++) {
        assert_ok(bell_update(engine, 512 / 48000.0));
        assert_ok(bell_render(engine, samples, 512));
    }
}

static voice_record *play(bell_engine *engine, bell_clip clip, const bell_play_options *options) {
    bell_voice voice;
    assert_ok(bell_play(engine, clip, options, &voice));
    return bell_voice_get(&engine->voices, voice);
}

static void add_mixing(scene *it) {
    bell_engine *engine = it->engine;
    bell_bus room, gone;
    bell_effect echo;
    bell_tap tap;
    const bell_effect_options delay = bell_effect_defaults(BELL_EFFECT_DELAY);
    assert_ok(bell_bus_create(engine, "room", bell_sfx_bus, &room));
    assert_ok(bell_bus_create(engine, "gone", bell_sfx_bus, &gone));
    assert_ok(bell_bus_remove(engine, gone));
    assert_ok(bell_bus_add_effect(engine, room, &delay, &echo));
    assert_ok(bell_bus_add_effect(engine, room, &delay, NULL));
    assert_ok(bell_bus_add_tap(engine, room, NULL, &tap));
    const bell_snapshot_value value = {"room", .setting = BELL_SETTING_VOLUME, .value = 0.25};
    const bell_snapshot_options dive = {sizeof dive, .values = &value, .value_count = 1, .weight = 0.5f};
    assert_ok(bell_snapshot_create(engine, &dive, &(bell_snapshot){0}));
    run(engine, 1);
    assert_ok(bell_effect_remove(engine, echo, 1));
    it->room = bell_bus_named(&engine->buses, "room");
    it->chain = it->room->inserts.chain;
    assert_ok(bell_tap_resolve(engine, tap, &it->tap));
}

static void add_sounds(scene *it) {
    static const float silence[48000];
    bell_engine *engine = it->engine;
    bell_clip clip, stream;
    bell_clip_options load = bell_clip_defaults();
    load.name = "tone";
    assert_ok(bell_clip_load_pcm(engine, silence, 48000, 1, 48000, &load, &clip));
    load = (bell_clip_options){sizeof load, .stream = true};
    assert_ok(bell_clip_load(engine, TEST_DATA "/audio-files/wav/s16.wav", &load, &stream));
    it->clip = bell_clip_named(engine, "tone");

    bell_cue_options cue = bell_cue_defaults();
    cue.takes = &clip;
    cue.take_count = 1;
    bell_voice cued;
    assert_ok(bell_cue_declare(engine, "step", &cue));
    assert_ok(bell_cue_play(engine, "step", NULL, &cued));
    it->cue = bell_cue_get(engine, "step");
    it->cued = bell_voice_get(&engine->voices, cued);

    const bell_listener listener = bell_listener_defaults();
    const bell_profile profile = bell_profile_defaults();
    bell_play_options options = bell_play_defaults();
    options.loop = true;
    assert_ok(bell_set_listener(engine, &listener));
    assert_ok(bell_set_voice_budget(engine, 3));
    it->streamed = play(engine, stream, &options);
    options.key = "wind";
    options.sends = &(bell_send){"ui", 0.5f, false};
    options.send_count = 1;
    it->real = play(engine, clip, &options);
    options = bell_play_defaults();
    options.placement = BELL_PLACEMENT_WORLD;
    options.source.position.x = 100;
    options.profile = &profile;
    it->far = play(engine, clip, &options);
    it->ended = play(engine, clip, NULL);
    voice_record *other = play(engine, clip, NULL);
    assert_ok(bell_voice_stop(engine, bell_voice_handle(it->ended), 0));
    assert_ok(bell_voice_stop(engine, bell_voice_handle(other), 0));
}

static int open_scene(void **state) {
    static scene it;
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    assert_ok(bell_open(&options, &it.engine, NULL));
    add_mixing(&it);
    add_sounds(&it);
    run(it.engine, 20);
    *state = &it;
    return 0;
}

static int close_scene(void **state) {
    bell_close(((scene *)*state)->engine);
    return 0;
}

static const char *verdict(const bell_engine *engine) {
    const char *violation = bell_validate(engine);
    return violation ? violation : "valid";
}

// Gives a field a wrong value for as long as it takes to be told of it.
#define EXPECT(field, wrong_value, invariant)                                                                \
    do {                                                                                                     \
        assert_string_equal(verdict(it->engine), "valid");                                                   \
        const __typeof__(field) right_value = (field);                                                       \
        (field) = (wrong_value);                                                                             \
        const char *found = verdict(it->engine);                                                             \
        (field) = right_value;                                                                               \
        assert_string_equal(found, invariant);                                                               \
    } while (0)

#define EXPECT_ONE_MORE(field, invariant) EXPECT(field, (field) + 1, invariant)

static void it_finds_broken_pools_and_tables(void **state) {
    const scene *it = *state;
    bus_graph *graph = &it->engine->buses;
    EXPECT_ONE_MORE(graph->pool.live_count, "a pool counts its items");
    EXPECT(graph->pool.first_free, 0, "a pool's free list has only free entries");
    EXPECT_ONE_MORE(graph->names.count, "a table counts its keys");
    EXPECT(it->clip->name[0], 'z', "a table finds each of its keys");
    EXPECT(it->clip->owns_name, false, "each clip's name has a clip");
    EXPECT_ONE_MORE(it->cue->id, "a cue's name leads to it");
}

static void it_finds_broken_voices_and_slots(void **state) {
    const scene *it = *state;
    voice_store *store = &it->engine->voices;
    slot_store *slots = &it->engine->slots;
    EXPECT_ONE_MORE(store->tallies[TALLY_REAL], "the tallies count the voices");
    EXPECT(it->far->tally, TALLY_REAL, "a voice is in the tally that its state calls for");
    EXPECT_ONE_MORE(store->free_count, "the store counts its free voices");
    EXPECT(bell_voice_at(store, store->first_free)->next_free, store->first_free,
           "the voices' free list has each free record once");
    EXPECT(it->real->extras->holds_key, false, "each key has a voice");
    voice_sends *sends = bell_voice_sends(it->real);
    EXPECT(sends->fading_count, WIRE_MAX_SENDS, "a voice's sends fit their list");
    EXPECT_ONE_MORE(sends->frames_left, "a voice's sends glide together");
    EXPECT(sends->items[0].to, bell_music_bus, "the bus of a voice's send knows where the sound comes from");
    EXPECT(it->real->extras->scale.rate, 2, "a voice's scale is the product of its factors");
    EXPECT(it->far->slot, it->real->slot, "a voice's slot points back to it");
    EXPECT(it->real->motion.loop.end, 48001, "a voice's loop lies within its clip");
    EXPECT(it->real->motion.loop.mode, BELL_LOOP_AUTO, "only a loop turns round");
    EXPECT(it->real->motion.clock_frames, 0, "a voice's clock follows its pause");
    EXPECT_ONE_MORE(slots->used_count, "the store counts the slots in use");
    EXPECT(slots->first_free, 10, "no slot below the first free one is free");
    EXPECT_ONE_MORE(it->engine->streams.totals.stream_count,
                    "the totals count the streams and their buffers");
}

static void it_finds_bounds_that_would_hide_a_voice(void **state) {
    const scene *it = *state;
    voice_page *page = bell_voice_page(&it->engine->voices, 0);
    const uint32_t i = it->far->index;
    EXPECT(page->carry[i], page->carry[i] * 0.99f, "a virtual voice is no louder than its bounds");
    EXPECT(page->range[i], 99, "a virtual voice is no louder than its bounds");
    EXPECT(page->x[i], 90, "a page's summary covers each of its virtual voices");
    EXPECT_ONE_MORE(page->priority[i], "a page's summary covers each of its virtual voices");
    EXPECT(page->gain[it->real->index], 1, "the scan sees only virtual voices");
    EXPECT_ONE_MORE(page->due_frame[i], "a virtual voice is due by the end of its clip");
    EXPECT(page->first_due_frame, BELL_NEVER, "a page is due when its first voice is");
    EXPECT(it->far->changes, CHANGED_PAUSE, "a virtual voice that has changed is marked for the ranking");
}

static void it_finds_wrong_counts_of_users(void **state) {
    const scene *it = *state;
    EXPECT_ONE_MORE(it->clip->record->reference_count, "a clip counts its voices");
    EXPECT_ONE_MORE(it->clip->record->content->reference_count, "content counts the clips that share it");
    EXPECT_ONE_MORE(it->streamed->clip->content->origin->reference_count,
                    "a file counts its contents, jobs and streams");
    EXPECT_ONE_MORE(it->clip->record->content->byte_count,
                    "the budget counts the bytes of samples, files and buffers");
    EXPECT(it->clip->is_awaited, true, "each clip that is owed an event is listed once");
    EXPECT_ONE_MORE(it->far->profile->reference_count, "a profile counts its voices");
    EXPECT_ONE_MORE(it->room->user_count, "a bus counts its voices");
    EXPECT(it->room->user_volume, 0.5f, "a bus's user volume is kept under its name");
    EXPECT_ONE_MORE(it->cue->reference_count, "a cue counts its references");
    EXPECT_ONE_MORE(it->cue->voice_count, "a cue counts its instances");
    EXPECT(bell_cue_link_of(it->cued)->is_one_shot, false, "the mix limits count the cues' one-shots");
}

static void it_finds_a_broken_graph(void **state) {
    const scene *it = *state;
    bus_graph *graph = &it->engine->buses;
    EXPECT(it->room->rank, 1, "a bus knows its place in the order");
    EXPECT(bell_bus_named(graph, "sfx")->outlets.items[0].to, it->room,
           "a bus comes after all that it feeds");
    EXPECT(it->room->parent, graph->order[0], "a bus has one open outlet to a parent, its own");
    EXPECT(it->room->values[BUS_VOLUME].changed_bits, 1, "a bus with a moving level is busy");
    EXPECT(it->room->is_busy, true, "each busy bus is listed once");
    EXPECT(graph->audibility[bell_handle_index(it->room->handle.id)], 0,
           "a bus's audibility follows its levels");
}

static void it_finds_broken_effects_and_taps(void **state) {
    const scene *it = *state;
    chain_member *leaving = it->chain->members.items;
    EXPECT(it->chain->holder, NULL, "a chain knows its holder");
    EXPECT_ONE_MORE(leaving->effect->member_count, "an effect counts its members, which lie together");
    EXPECT_ONE_MORE(it->engine->effects.leaving_count, "the store counts the members that are leaving");
    EXPECT_ONE_MORE(leaving->byte_count, "the budget counts the bytes of every effect");
    EXPECT(leaving->type, BELL_EFFECT_CUSTOM, "a custom effect has a lease");
    EXPECT_ONE_MORE(it->engine->taps.report_bytes, "a report has room for every tap");
    EXPECT(it->tap->next, it->tap, "each tap is in one group");
    EXPECT(leaving->leaving.due_frame, UINT64_MAX - 1, "a countdown runs from when render has its packet");
}

static void it_finds_a_setting_that_does_not_follow_its_claims(void **state) {
    const scene *it = *state;
    snapshot_record *snapshot = it->engine->snapshots.first;
    EXPECT(snapshot->claims[0].value, 0.5f, "a setting's overlay is the blend of its claims");
    EXPECT(it->room->values[BUS_TRIM].is_overridden, true, "a setting follows its top override");
    EXPECT(snapshot->claims[0].next, snapshot->claims, "each claim is on its own setting once");
    EXPECT(snapshot->weight.frames_left, 1, "the store is busy while a snapshot fades or is yet to be freed");
}

static void it_finds_lost_and_shared_resources(void **state) {
    const scene *it = *state;
    resource_store *store = &it->engine->resources;
    EXPECT(it->room->resource, it->tap->group->resource, "a resource is of the kind that its owner expects");
    EXPECT(it->tap->history->resource, it->room->resource,
           "a resource has one owner, and none once it is retired");
    EXPECT(store->records.items[it->chain->resource].unbind_sequence, 1,
           "a resource that has an owner is still lent");
    EXPECT_ONE_MORE(store->records.count, "a resource has an owner until it is retired");
    it->real->has_follower = true;
    assert_string_equal(bell_validate(it->engine), "a voice has one follower at most");
    it->real->has_follower = false;
    EXPECT_ONE_MORE(it->engine->events.depth, "no event or update outlasts its call");
}

enum {
    ABORTED = 99
};

static const char *own_path;

static void leave_as_aborted(int signal_number) {
    (void)signal_number;
    _Exit(ABORTED);
}

// What a second run of this program does.
static int update_with_a_wrong_count(void) {
    signal(SIGABRT, leave_as_aborted);
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    bell_engine *engine;
    if (bell_open(&options, &engine, NULL) != BELL_OK)
        return 1;
    bell_bus_named(&engine->buses, "sfx")->user_count++;
    _Exit(bell_update(engine, 0));
}

static void only_a_build_that_asks_for_it_validates_each_update(void **state) {
    (void)state;
    const program_result result = run_program(own_path, "--wrong-count");
#ifdef BELL_VALIDATE
    assert_int_equal(result.exit_code, ABORTED);
    assert_contains(result.errors, "a bus counts its voices");
#else
    assert_int_equal(result.exit_code, 0);
    assert_string_equal(result.errors, "");
#endif
}

int main(int word_count, char **words) {
    if (word_count > 1)
        return update_with_a_wrong_count();
    own_path = words[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_broken_pools_and_tables),
        cmocka_unit_test(it_finds_broken_voices_and_slots),
        cmocka_unit_test(it_finds_bounds_that_would_hide_a_voice),
        cmocka_unit_test(it_finds_wrong_counts_of_users),
        cmocka_unit_test(it_finds_a_broken_graph),
        cmocka_unit_test(it_finds_broken_effects_and_taps),
        cmocka_unit_test(it_finds_a_setting_that_does_not_follow_its_claims),
        cmocka_unit_test(it_finds_lost_and_shared_resources),
        cmocka_unit_test(only_a_build_that_asks_for_it_validates_each_update),
    };
    return cmocka_run_group_tests(tests, open_scene, close_scene);
}
