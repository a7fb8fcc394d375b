// Eight times as many things take about eight times the work to make, to miss by name and to remove one by
// one.
//
// Work is counted, not timed: the linker wraps the calls that a search or a shuffle of an array would make.
// `growth_test COUNT` prints the processor time for each thing instead.
#include "support/scene_rig.h"

#include "base/table.h"

#include <time.h>

static _Atomic uint64_t work;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chooses these names
#define COUNTED(type, name, parameters, cost, ...)                                                           \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters;                                                                           \
    type __wrap_##name parameters {                                                                          \
        atomic_store_explicit(&work, work + (cost), memory_order_relaxed);                                   \
        return __real_##name(__VA_ARGS__);                                                                   \
    }

// clang-format off
COUNTED(size_t, strlen, (const char *text), 1, text)
COUNTED(int, strcmp, (const char *a, const char *b), 1, a, b)
COUNTED(void *, memmove, (void *to, const void *from, size_t count), 1 + count / 64, to, from, count)
COUNTED(uint64_t, bell_table_get, (const id_table *table, const void *key, size_t count), 1, table, key, count)
COUNTED(const bell_value *, bell_value_get_field, (const bell_value *object, const char *name), 1, object, name)
// clang-format on
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

enum {
    FEW = 500,
    MOST = BELL_MAX_REGIONS
};

static bell_engine *engine;
static bell_clip tone;
static uint64_t handles[MOST];
static const bell_snapshot_value quieter = {"sfx", .setting = BELL_SETTING_VOLUME, .value = 0.5};

static const char *name_of(uint32_t i) {
    static char name[64];
    snprintf(name, sizeof name, "characters/soldier/line_%u_shout", i);
    return name;
}

// Any path is a bank of one cue of that name. The token is how much has been read.
static char bank_text[256];

static bell_result open_bank(void *user, const char *path, void **token, uint64_t *byte_count) {
    *byte_count =
        (uint64_t)snprintf(bank_text, sizeof bank_text, "{\"version\": 1, \"cues\": {\"%s\": {}}}", path);
    *(size_t *)(*token = user) = 0;
    return BELL_OK;
}

static int64_t read_bank(void *user, void *token, void *bytes, size_t byte_count) {
    (void)user;
    memcpy(bytes, bank_text + *(size_t *)token, byte_count);
    *(size_t *)token += byte_count;
    return (int64_t)byte_count;
}

static bool seek_bank(void *user, void *token, uint64_t offset) {
    (void)user;
    *(size_t *)token = (size_t)offset;
    return true;
}

static void close_bank(void *user, void *token) {
    (void)user, (void)token;
}

static void add_cue(uint32_t i) {
    bell_cue_options options = bell_cue_defaults();
    options.takes = &tone;
    options.take_count = 1;
    assert_ok(bell_cue_declare(engine, name_of(i), &options));
}

static bell_result remove_cue(uint32_t i) {
    return bell_cue_remove(engine, name_of(i));
}

static void add_clip(uint32_t i) {
    bell_clip_options options = bell_clip_defaults();
    options.name = name_of(i);
    assert_ok(bell_clip_load_pcm(engine, &(float){(float)i / MOST}, 1, 1, RATE, &options, &(bell_clip){0}));
}

static bell_result remove_clip(uint32_t i) {
    bell_clip clip;
    return bell_clip_find(engine, name_of(i), &clip) ? BELL_ERROR_NOT_FOUND : bell_clip_release(engine, clip);
}

static void add_snapshot(uint32_t i) {
    bell_snapshot_options options = bell_snapshot_defaults();
    options.name = name_of(i);
    options.priority = (int32_t)i;
    options.values = &quieter;
    options.value_count = 1;
    bell_snapshot snapshot;
    assert_ok(bell_snapshot_create(engine, &options, &snapshot));
    assert_ok(bell_snapshot_set_weight(engine, snapshot, 0.5f, 0));
}

static bell_result remove_snapshot(uint32_t i) {
    bell_snapshot snapshot;
    return bell_snapshot_find(engine, name_of(i), &snapshot) ? BELL_ERROR_NOT_FOUND
                                                             : bell_snapshot_remove(engine, snapshot, 0);
}

static void add_dial(uint32_t i) {
    const bell_curve_point point = {0, 1};
    const bell_drive drives[] = {{"sfx", .points = &point, .point_count = 1, .kind = BELL_DRIVE_BUS_VOLUME},
                                 {"hum", .points = &point, .point_count = 1, .kind = BELL_DRIVE_KEY_GAIN}};
    bell_dial_options options = bell_dial_defaults();
    options.drives = drives;
    options.drive_count = 2;
    assert_ok(bell_dial_declare(engine, name_of(i), &options));
}

static bell_result remove_dial(uint32_t i) {
    return bell_dial_remove(engine, name_of(i));
}

// They all lie around the voice and the listener.
static void add_region(uint32_t i) {
    bell_region_options options = bell_region_defaults();
    options.bus = "ui";
    options.values = &quieter;
    options.value_count = 1;
    assert_ok(bell_region_declare(engine, name_of(i), &options));
}

static bell_result remove_region(uint32_t i) {
    return bell_region_remove(engine, name_of(i));
}

static void add_track(uint32_t i) {
    bell_track_options options = bell_track_defaults();
    options.source = "theme.ogg";
    assert_ok(bell_track_declare(engine, name_of(i), &options));
}

static bell_result remove_track(uint32_t i) {
    return bell_track_remove(engine, name_of(i));
}

static void add_entity(uint32_t i) {
    bell_entity_options options = bell_entity_defaults();
    options.clip = tone;
    options.playing = options.listener = true;
    assert_ok(bell_entity_attach(engine, i, &options));
}

static bell_result remove_entity(uint32_t i) {
    return bell_entity_detach(engine, i);
}

// Each has a key and a profile of its own, and waits for the lock.
static void add_voice(uint32_t i) {
    bell_profile profile = bell_profile_defaults();
    profile.reference_distance = (float)(i + 1);
    bell_play_options options = bell_play_defaults();
    options.key = name_of(i);
    options.profile = &profile;
    options.loop = true;
    assert_ok(bell_set_locked(engine, true));
    assert_ok(bell_play(engine, tone, &options, NULL));
}

static bell_result remove_voice(uint32_t i) {
    bell_voice voice;
    assert_ok(bell_voice_find(engine, name_of(i), &voice));
    assert_ok(bell_voice_get_info(engine, voice, &(bell_voice_info){.size = sizeof(bell_voice_info)}));
    return bell_voice_stop(engine, voice, 0);
}

static void add_bank(uint32_t i) {
    bell_bank bank;
    assert_ok(bell_bank_load(engine, name_of(i), NULL, &bank));
    handles[i] = bank.id;
}

static bell_result remove_bank(uint32_t i) {
    return bell_bank_unload(engine, (bell_bank){handles[i]});
}

typedef struct kind {
    const char *name;
    void (*add)(uint32_t i);
    bell_result (*remove)(uint32_t i);
    bool suggests;
} kind;

static const kind kinds[] = {
    {"cues", add_cue, remove_cue, true},
    {"clips", add_clip, remove_clip, true},
    {"snapshots", add_snapshot, remove_snapshot, true},
    {"dials", add_dial, remove_dial, true},
    {"regions", add_region, remove_region, true},
    {"tracks", add_track, remove_track, true},
    {"entities", add_entity, remove_entity, false},
    {"voices", add_voice, remove_voice, false},
    {"banks", add_bank, remove_bank, false},
};

static void open_engine(void) {
    static size_t offset;
    const bell_file_system files = {open_bank, read_bank, seek_bank, close_bank, &offset};
    bell_engine_options options = stage_defaults();
    options.file_system = &files;
    assert_ok(bell_open(&options, &engine, NULL));
    assert_ok(bell_clip_load_pcm(engine, (float[64]){0}, 64, 1, RATE, NULL, &tone));
    const bell_listener listener = bell_listener_defaults();
    assert_ok(bell_set_listener(engine, &listener));
    bell_play_options hum = bell_play_defaults();
    hum.key = "hum";
    hum.loop = true;
    hum.placement = BELL_PLACEMENT_WORLD;
    assert_ok(bell_play(engine, tone, &hum, NULL));
}

static void run_frames(void) {
    static float samples[2 * TICK];
    for (int i = 0; i < 3; i++) {
        assert_ok(bell_update(engine, (double)TICK / RATE));
        assert_ok(bell_render(engine, samples, TICK));
    }
}

typedef enum order {
    FORWARDS,
    BACKWARDS,
    SCATTERED,
    ORDER_COUNT
} order;

static uint32_t nth(order way, uint32_t i, uint32_t count) {
    return way == FORWARDS ? i : way == BACKWARDS ? count - 1 - i : (uint32_t)((uint64_t)i * 104729 % count);
}

static void add_all(const kind *things, uint32_t count, order way) {
    for (uint32_t i = 0; i < count; i++)
        things->add(nth(way, i, count));
    run_frames();
}

static void remove_all(const kind *things, uint32_t count, order way) {
    for (uint32_t i = 0; i < count; i++)
        assert_ok(things->remove(nth(way, i, count)));
    run_frames();
}

static uint64_t work_of_a_life(const kind *things, uint32_t count, order way) {
    open_engine();
    work = 0;
    add_all(things, count, way == SCATTERED ? SCATTERED : FORWARDS);
    remove_all(things, count, way);
    bell_close(engine);
    return work;
}

// Sorting adds a logarithm.
static void assert_linear(const char *what, uint64_t for_few, uint64_t for_many) {
    if (!for_few || for_many > 12 * for_few)
        fail_msg("%s: the work grew from %.0f to %.0f", what, (double)for_few, (double)for_many);
}

static void things_come_and_go_in_linear_time_in_any_order(void **state) {
    (void)state;
    for (const kind *things = kinds; things < kinds + sizeof kinds / sizeof *kinds; things++)
        for (order way = 0; way < ORDER_COUNT; way++)
            assert_linear(things->name, work_of_a_life(things, FEW, way),
                          work_of_a_life(things, 8 * FEW, way));
}

static uint64_t work_of_a_miss(const kind *things, uint32_t i) {
    work = 0;
    assert_result(things->remove(i), BELL_ERROR_NOT_FOUND);
    const uint64_t done = work;
    assert_contains(bell_last_error(engine)->message, "the nearest is \"characters/soldier/line_");
    return done;
}

static void a_miss_compares_few_names_and_a_repeated_one_none(void **state) {
    (void)state;
    for (const kind *things = kinds; things->suggests; things++) {
        open_engine();
        add_all(things, 8 * FEW, FORWARDS);
        work_of_a_miss(things, MOST);
        assert_ok(things->remove(0));
        assert_at_most(work_of_a_miss(things, 0), 300);
        assert_at_most(work_of_a_miss(things, 0), 20);
        bell_close(engine);
    }
}

static void count_near_miss(const char *cue, const char *path, const bell_error *near_miss, void *user) {
    *(uint32_t *)user += near_miss && strtoul(cue + 5, NULL, 10) == strtoul(path + 5, NULL, 10);
}

// Each cue has a take, a typo and a stray file.
static uint64_t work_of_matching(uint32_t count) {
    static char texts[4 * MOST][32];
    static const char *names[4 * MOST];
    static const char *const forms[] = {"line_%u_shout", "line_%u_shout_2.ogg", "lnie_%u_shout.ogg",
                                        "line_%u_whisper.ogg"};
    for (uint32_t i = 0; i < 4 * count; i++) {
        snprintf(texts[i], sizeof texts[i], forms[i / count], i % count);
        names[i] = texts[i];
    }
    bell_take_options options = bell_take_defaults();
    options.files = names + count;
    options.file_count = 3 * count;
    uint32_t near_miss_count = 0;
    open_engine();
    work = 0;
    assert_ok(bell_takes_find(engine, &options, names, count, count_near_miss, &near_miss_count));
    assert_int_equal(near_miss_count, count);
    bell_close(engine);
    return work;
}

static void takes_are_matched_in_linear_time(void **state) {
    (void)state;
    assert_linear("takes", work_of_matching(2 * FEW), work_of_matching(16 * FEW));
}

static void print_lap(uint32_t count) {
    static clock_t last;
    if (count)
        printf(" %9.2f", 1e6 * (double)(clock() - last) / CLOCKS_PER_SEC / count);
    last = clock();
}

static void print_times(uint32_t count) {
    puts("microseconds    to add  new miss  repeated to remove");
    for (const kind *things = kinds; things < kinds + sizeof kinds / sizeof *kinds; things++) {
        printf("%-12s", things->name);
        open_engine();
        print_lap(0);
        add_all(things, count, SCATTERED);
        print_lap(count);
        for (uint32_t repeats = 0; repeats < 2; repeats++) {
            for (uint32_t i = 0; things->suggests && i < 200; i++)
                things->remove(MOST + (repeats ? 0 : i));
            print_lap(200);
        }
        remove_all(things, count, FORWARDS);
        print_lap(count);
        bell_close(engine);
        puts("");
    }
    printf("%-12s", "take files");
    print_lap(0);
    work_of_matching(count);
    print_lap(3 * count);
    puts("");
}

int main(int argument_count, char **arguments) {
    if (argument_count > 1) {
        print_times((uint32_t)fmax(1, fmin(strtod(arguments[1], NULL), MOST - 1)));
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(things_come_and_go_in_linear_time_in_any_order),
        cmocka_unit_test(a_miss_compares_few_names_and_a_repeated_one_none),
        cmocka_unit_test(takes_are_matched_in_linear_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
