// A game's file system of WAV files that are made up as they are read.
#include "support/mocks/mock_files.h"

#include "host/host.h"
#include "host/os/thread.h"

enum {
    HEADER_BYTES = 44,
    MOST_NAPS = 200000
};

typedef struct open_file {
    mock_file *file;
    uint64_t position;
} open_file;

static void nap(void) {
    bell_thread_sleep(0.0002);
}

void mock_nap(uint32_t nap_count) {
    assert_true(nap_count < MOST_NAPS);
    nap();
}

static uint64_t length_of(const mock_file *file) {
    return HEADER_BYTES + (uint64_t)sizeof(float) * file->frame_count * file->channel_count;
}

static void make_bytes(const mock_file *file, uint64_t offset, uint8_t *bytes, size_t byte_count) {
    const uint32_t channel_count = file->channel_count, frame_bytes = sizeof(float) * channel_count;
    const uint32_t data_bytes = (uint32_t)(length_of(file) - HEADER_BYTES);
    uint32_t header[] = {0,
                         data_bytes + 36,
                         0,
                         0,
                         16,
                         3 | channel_count << 16,
                         RATE,
                         RATE * frame_bytes,
                         frame_bytes | 32 << 16,
                         0,
                         data_bytes};
    memcpy(&header[0], "RIFF", sizeof *header);
    memcpy(&header[2], "WAVEfmt ", 2 * sizeof *header);
    memcpy(&header[9], "data", sizeof *header);
    const float level = file->level;
    for (size_t done = 0; done < byte_count;) {
        const uint64_t at = offset + done;
        const float sample = level != 0 ? level : (float)STAIR((at - HEADER_BYTES) / frame_bytes % (1 << 20));
        const uint8_t *word = at < HEADER_BYTES ? (uint8_t *)&header[at / 4] : (const uint8_t *)&sample;
        for (size_t i = at % 4; i < 4 && done < byte_count; i++)
            bytes[done++] = word[i];
    }
}

void *mock_bytes(const mock_file *file, size_t *byte_count) {
    uint8_t *bytes = malloc(*byte_count = length_of(file));
    make_bytes(file, 0, bytes, *byte_count);
    return bytes;
}

static bool count_down(atomic_uint *count) {
    unsigned left = *count;
    while (left && !atomic_compare_exchange_weak(count, &left, left - 1))
        continue;
    return left;
}

static bell_result open_mock(void *user, const char *path, void **token, uint64_t *byte_count) {
    mock_stage *mock = user;
    for (mock_file *file = mock->files; file < mock->files + mock->file_count; file++) {
        if (strcmp(file->path, path) != 0 || file->is_missing)
            continue;
        if (count_down(&file->failing_open_count))
            return BELL_ERROR_IO;
        open_file *opened = *token = malloc(sizeof *opened);
        *opened = (open_file){file, 0};
        *byte_count = length_of(file);
        file->open_count++;
        return BELL_OK;
    }
    return BELL_ERROR_NOT_FOUND;
}

static int64_t read_mock(void *user, void *token, void *bytes, size_t byte_count) {
    (void)user;
    open_file *opened = token;
    mock_file *file = opened->file;
    const unsigned number = ++file->read_count, period = file->good_read_period;
    if (file->is_stalled) {
        for (file->waiting_count++; file->is_stalled;)
            nap();
        file->waiting_count--;
    }
    if (count_down(&file->failing_read_count) || (period && number % period))
        return -1;
    const uint64_t bad = HEADER_BYTES + (uint64_t)sizeof(float) * file->first_bad * file->channel_count;
    if (bad > HEADER_BYTES && bad >= opened->position && bad < opened->position + byte_count)
        return -1;
    make_bytes(file, opened->position, bytes, byte_count);
    opened->position += byte_count;
    return (int64_t)byte_count;
}

static bool seek_mock(void *user, void *token, uint64_t offset) {
    (void)user;
    ((open_file *)token)->position = offset;
    return true;
}

static void close_mock(void *user, void *token) {
    (void)user;
    ((open_file *)token)->file->close_count++;
    free(token);
}

static const bell_event_kind counted_kinds[] = {BELL_EVENT_VOICE_ENDED, BELL_EVENT_CLIP_LOADED,
                                                BELL_EVENT_CLIP_FAILED, BELL_EVENT_STREAM_FAILED};

static void count_event(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    mock_stage *mock = user;
    mock->event_counts[event->kind]++;
    if (event->error)
        mock->last_error = *event->error;
}

mock_stage *mock_open(bell_engine_options options) {
    mock_stage *mock = calloc(1, sizeof *mock);
    const bell_file_system files = {open_mock, read_mock, seek_mock, close_mock, mock};
    options.file_system = &files;
    mock->scene = stage_open_with(options);
    mock->engine = mock->scene->engine;
    for (size_t i = 0; i < sizeof counted_kinds / sizeof *counted_kinds; i++)
        assert_ok(bell_subscribe(mock->engine, counted_kinds[i], count_event, mock));
    return mock;
}

uint32_t mock_close(mock_stage *mock) {
    memset(mock->event_counts, 0, sizeof mock->event_counts);
    for (uint32_t i = 0; i < mock->file_count; i++)
        mock->files[i].is_stalled = false;
    stage_close(mock->scene);
    for (uint32_t i = 0; i < mock->file_count; i++)
        assert_int_equal(mock->files[i].close_count, mock->files[i].open_count);
    uint32_t event_count = 0;
    for (size_t i = 0; i < sizeof counted_kinds / sizeof *counted_kinds; i++)
        event_count += mock->event_counts[counted_kinds[i]];
    free(mock);
    return event_count;
}

int mock_setup(void **state) {
    *state = mock_open(stage_defaults());
    return 0;
}

int mock_teardown(void **state) {
    mock_close(*state);
    return 0;
}

mock_file *mock_add(mock_stage *mock, const char *path, uint32_t frame_count, float level) {
    mock_file *file = &mock->files[mock->file_count];
    *file = (mock_file){.path = path, .frame_count = frame_count, .channel_count = 1, .level = level};
    mock->file_count++;
    return file;
}

bell_clip mock_load(mock_stage *mock, const char *path, bell_clip_options options) {
    bell_clip clip;
    if (bell_clip_load(mock->engine, path, &options, &clip) != BELL_OK)
        fail_msg("%s", bell_last_error(mock->engine)->message);
    return clip;
}

bell_clip_info stage_clip(stage *scene, bell_clip clip) {
    bell_clip_info info = {.size = sizeof info};
    assert_ok(bell_clip_get_info(scene->engine, clip, &info));
    return info;
}

float stage_hear(stage *scene, bell_clip clip) {
    const bell_voice voice = stage_play(scene, clip, NULL);
    const uint32_t first = stage_run(scene, BELL_BLOCK_FRAMES);
    (void)bell_voice_stop(scene->engine, voice, 0);
    stage_run(scene, BELL_BLOCK_FRAMES);
    return stage_at(scene, first, LEFT);
}

bool mock_feeders_are_idle(mock_stage *mock) {
    worker_pool *pool = &mock->engine->host->workers;
    bell_monitor_enter(&pool->monitor);
    bool is_idle = !pool->turns.taken_count;
    for (uint32_t i = 0; i < pool->readers.count; i++)
        is_idle &= !pool->readers.items[i]->is_dropped && !bell_reader_next(pool->readers.items[i]).ticket;
    bell_monitor_leave(&pool->monitor);
    return is_idle;
}
