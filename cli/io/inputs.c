// Keeps the list of the files that the command reads.
#include "io/inputs.h"

#include "io/text.h"

#include <bellcote/bellcote.h>

#include <stdlib.h>
#include <string.h>

static os_identity *inputs;
static size_t input_count, input_capacity;

bool inputs_include(os_facts file) {
    for (size_t i = 0; file.kind == OS_FILE && i < input_count; i++)
        if (memcmp(&inputs[i], &file.identity, sizeof file.identity) == 0)
            return true;
    return false;
}

void inputs_add(const char *path) {
    const os_facts file = os_examine(path);
    if (file.kind != OS_FILE)
        return;
    if (input_count == input_capacity)
        inputs = or_exit(realloc(inputs, sizeof *inputs * (input_capacity = 2 * input_capacity + 16)));
    inputs[input_count++] = file.identity;
}

static void add_pack(const char *folder) {
    inputs_add(path_within(folder, BELL_PACK_INDEX).text);
    const path_text artifacts = path_within(folder, "artifacts");
    path_list names = {0};
    path_list_add_names(&names, artifacts.text);
    for (size_t i = 0; i < names.count; i++)
        inputs_add(path_within(artifacts.text, names.items[i]).text);
    path_list_free(&names);
}

// A document's paths start from its folder, and may have either slash.
static path_text path_in(const char *document, const bell_value *value) {
    const char *written = bell_value_get_string(value);
    path_text path = path_format("%s", written ? written : "");
    for (char *slash = path.text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return os_root_bytes(path.text) ? path : path_format("%s%s", path_folder(document).text, path.text);
}

static void add_files(const char *document, const bell_value *value) {
    if (bell_value_get_field(value, "file"))
        inputs_add(path_in(document, bell_value_get_field(value, "file")).text);
    for (const char *name = NULL; (name = bell_value_next_name(value, name));)
        add_files(document, bell_value_get_field(value, name));
    for (size_t i = 0; bell_value_get_item(value, i); i++)
        add_files(document, bell_value_get_item(value, i));
}

static void add_document(const char *path, bool is_scene) {
    bell_document *document;
    inputs_add(path);
    if (bell_document_load(path, NULL, NULL, &document, NULL) != BELL_OK)
        return;
    const bell_value *root = bell_document_get_root(document), *banks = bell_value_get_field(root, "banks");
    add_files(path, root);
    inputs_add(path_in(path, bell_value_get_field(root, "hrtf")).text);
    if (bell_value_get_field(root, "pack"))
        add_pack(path_in(path, bell_value_get_field(root, "pack")).text);
    for (size_t i = 0; is_scene && bell_value_get_item(banks, i); i++)
        add_document(path_in(path, bell_value_get_item(banks, i)).text, false);
    bell_document_close(document);
}

void inputs_add_scene(const char *path, bell_engine *engine) {
    add_document(path, true);
    // A take goes by its path.
    const size_t count = bell_list_clips(engine, NULL, 0);
    bell_clip *clips = or_exit(calloc(count + 1, sizeof *clips));
    bell_list_clips(engine, clips, count);
    for (size_t i = 0; i < count; i++) {
        bell_clip_info info = {.size = sizeof info};
        if (bell_clip_get_info(engine, clips[i], &info) == BELL_OK)
            inputs_add(info.name);
    }
    free(clips);
}
