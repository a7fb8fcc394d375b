// Captures in memory, and all that a replay of one gives.
#include "rig.h"

#include "base/maths.h"
#include "support/mocks/memory_files.h"

#include <stdio.h>

static void hear(const bell_replay_play *play, void *user) {
    replayed *out = user;
    if (out->play_count == sizeof out->plays / sizeof *out->plays)
        return;
    heard_play *heard = &out->plays[out->play_count++];
    heard->play = *play;
    heard->play.clip = heard->play.cue = heard->play.key = heard->play.bus = NULL;
    snprintf(heard->names, sizeof heard->names, "%s/%s/%s/%s", play->clip, play->cue, play->key, play->bus);
}

static void render_all(bell_replay *replay, uint32_t step_frames, replayed *out) {
    assert_ok(bell_replay_get_info(replay, &out->info, NULL));
    const uint32_t frame_count = (uint32_t)out->info.frame_count, channel_count = out->info.channel_count;
    out->samples = calloc((size_t)frame_count * channel_count + 1, sizeof(float));
    for (uint32_t done = 0; done < frame_count && out->result == BELL_OK; done += step_frames)
        out->result = bell_replay_render(replay, out->samples + (size_t)done * channel_count,
                                         bell_min32(step_frames, frame_count - done), &out->error);
    assert_ok(bell_replay_get_info(replay, &out->info, NULL));
    snprintf(out->warning, sizeof out->warning, "%s", out->info.warning);
    out->info.warning = out->info.library_version = NULL;
}

replayed replay_with(file_content file, bell_replay_options options, uint32_t step_frames,
                     size_t refuse_number) {
    replayed out = {.info = {.size = sizeof out.info}};
    const shelf_file shelved = {"game.bellcap", file.bytes, file.byte_count};
    file_shelf shelf;
    shelf_init(&shelf, &shelved, 1);
    counting_allocator memory;
    counting_allocator_init(&memory);
    memory.refuse_number = refuse_number;
    options.allocator = &memory.allocator;
    options.file_system = &shelf.file_system;
    options.on_play = hear;
    options.user = &out;
    bell_replay *replay;
    out.result = bell_replay_open(shelved.path, &options, &replay, &out.error);
    if (replay)
        render_all(replay, step_frames, &out);
    bell_replay_close(replay);
    assert_int_equal(memory.live_bytes + shelf.open_count, 0);
    return out;
}

replayed replay_bytes(file_content file) {
    return replay_with(file, bell_replay_defaults(), 1000, 0);
}

replayed assert_replays_as(file_content file, const stage *scene) {
    replayed out = replay_bytes(file);
    assert_string_equal(out.error.message, "");
    assert_false(out.info.has_differed);
    assert_at_most(out.info.first_frame + out.info.frame_count, scene->frame_count);
    assert_memory_equal(out.samples, scene->samples + out.info.first_frame * scene->channel_count,
                        sizeof(float) * out.info.frame_count * scene->channel_count);
    free(out.samples);
    out.samples = NULL;
    return out;
}

void assert_replay_fails(replayed out, bell_result code, const char *reason) {
    assert_result(out.result, code);
    assert_contains(out.error.message, "game.bellcap: ");
    assert_contains(out.error.message, reason);
    free(out.samples);
}

capture_record *next_record(file_content file, capture_record *previous) {
    uint8_t *next = previous ? (uint8_t *)previous + bell_record_bytes(previous->byte_count)
                             : file.bytes + sizeof(capture_header);
    return next < file.bytes + file.byte_count ? (capture_record *)next : NULL;
}
