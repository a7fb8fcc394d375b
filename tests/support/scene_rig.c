// Banks and scenes written out as text in a test.
#include "support/scene_rig.h"

#include "support/mocks/mock_files.h"

#include <stdio.h>

void write_level(const char *folder, const char *name, float level, uint32_t frame_count) {
    const mock_file file = {.frame_count = frame_count, .channel_count = 1, .level = level};
    size_t byte_count;
    void *bytes = mock_bytes(&file, &byte_count);
    const test_path path = path_join(folder, name);
    file_write(path.text, bytes, byte_count);
    free(bytes);
}

void write_clips(const char *folder) {
    write_level(folder, "stairs.wav", 0, RATE);
    write_level(folder, "short.wav", 0, RATE / 10);
    write_level(folder, "half.wav", 0.5f, RATE);
    write_level(folder, "quarter.wav", 0.25f, RATE);
}

test_path write_json(const char *folder, const char *name, const char *text) {
    const test_path path = path_join(folder, name);
    char *json = strdup(text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    file_write(path.text, json, strlen(json));
    free(json);
    return path;
}

stage *render_file(const char *path, uint32_t block_frames, bell_isa isa) {
    stage *out = calloc(1, sizeof *out);
    counting_allocator_init(&out->memory);
    bell_scene_options options = bell_scene_defaults();
    options.allocator = &out->memory.allocator;
    options.isa = isa;
    bell_scene *scene;
    bell_error error;
    if (bell_scene_open(path, &options, &scene, &error) != BELL_OK)
        fail_msg("%s", error.message);
    bell_status status = {.size = sizeof status};
    assert_ok(bell_get_status(bell_scene_get_engine(scene), &status));
    out->rate = status.sample_rate;
    out->channel_count = status.channel_count;
    out->frame_count = (uint32_t)bell_scene_get_frame_count(scene);
    out->samples = calloc((size_t)out->frame_count + block_frames, sizeof(float) * out->channel_count);
    for (size_t done = 0; done < out->frame_count; done += block_frames)
        if (bell_scene_render(scene, out->samples + done * out->channel_count, block_frames, &error) !=
            BELL_OK)
            fail_msg("%s", error.message);
    bell_scene_close(scene);
    return out;
}

stage *render_fields(const char *folder, const char *fields) {
    char text[8192];
    snprintf(text, sizeof text, "{'version': 1, " RIG_CLIPS ", %s}", fields);
    write_clips(folder);
    const test_path path = write_json(folder, "scene.json", text);
    return render_file(path.text, 1000, BELL_ISA_BEST);
}

void list_problem(const bell_error *problem, void *list) {
    problem_list *problems = list;
    const size_t used = strlen(problems->text);
    snprintf(problems->text + used, sizeof problems->text - used, "%s%s\n",
             problem->code ? "" : "warning: ", problem->message);
    problems->count++;
    assert_true(problem->code == BELL_OK || problem->hint[0]);
}
