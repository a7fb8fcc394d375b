// Recording a stage to a disk in memory.
#include "disk.h"

#include "support/mocks/mock_files.h"

static bool write_to_disk(const void *bytes, size_t byte_count, void *user) {
    disk *self = user;
    AWAIT(!self->is_stalled);
    const bool fits = !self->limit_bytes || self->file.byte_count + byte_count <= self->limit_bytes;
    const size_t kept = fits ? byte_count : self->limit_bytes - self->file.byte_count;
    uint8_t *grown = realloc(self->file.bytes, self->file.byte_count + kept);
    assert_non_null(grown);
    memcpy(grown + self->file.byte_count, bytes, kept);
    self->file = (file_content){grown, self->file.byte_count + kept};
    return fits;
}

static void count_failure(bell_engine *engine, const bell_event *event, void *user) {
    (void)engine;
    disk *self = user;
    self->failure_count++;
    self->failure = *event->error;
}

void record(stage *scene, disk *to, bell_capture_options options) {
    options.write = write_to_disk;
    options.user = to;
    assert_ok(bell_capture_start(scene->engine, NULL, &options));
    assert_ok(bell_subscribe(scene->engine, BELL_EVENT_CAPTURE_FAILED, count_failure, to));
}

void record_anew(stage *scene, disk *to) {
    assert_ok(bell_capture_stop(scene->engine));
    const replayed out = assert_replays_as(to->file, scene);
    assert_int_equal(out.info.matched_frames, out.info.frame_count);
    assert_at_least(out.info.frame_count, BELL_BLOCK_FRAMES);
    free(to->file.bytes);
    to->file = (file_content){0};
    bell_capture_options options = bell_capture_defaults();
    options.write = write_to_disk;
    options.user = to;
    options.buffer_bytes = 4 << 20;
    assert_ok(bell_capture_start(scene->engine, NULL, &options));
}

bell_engine_options live_options(void) {
    bell_engine_options options = stage_defaults();
    options.output = BELL_OUTPUT_CALLBACK;
    return options;
}

// Every start leaves the live sound as it is, too.
bell_clip open_ring(stage *scene) {
    bell_clip clip;
    assert_ok(bell_push_create(scene->engine, NULL, &clip));
    stage_play(scene, clip, NULL);
    return clip;
}

void push_and_run(stage *scene, bell_clip clip, float value, uint32_t tick_count) {
    float samples[8 * TICK];
    for (size_t i = 0; i < 8 * TICK; i++)
        samples[i] = value;
    for (uint32_t tick = 0; tick < tick_count; tick += 8) {
        assert_ok(bell_push_write(scene->engine, clip, samples, 8 * TICK));
        stage_run(scene, 8 * TICK);
    }
}
