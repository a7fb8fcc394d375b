// `bellcote devices`: lists the outputs and microphones.
#include "io/command.h"

#include <bellcote/device.h>
#include <bellcote/engine.h>

#include <jansson.h>
#include <stdio.h>

enum {
    JSON
};

static void append(const bell_device_info *device, void *list) {
    json_array_append_new(list, json_pack("{sssssisisb}", "id", device->id, "name", device->name, "rate",
                                          (int)device->sample_rate, "channels", (int)device->channel_count,
                                          "default", (int)device->is_default));
}

// A name is quoted as JSON, so that control characters in it cannot reach the terminal.
static void print_list(const char *heading, const json_t *list) {
    printf("%s:%s\n", heading, json_array_size(list) ? "" : " none");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *device = json_array_get(list, i);
        const int rate = (int)json_integer_value(json_object_get(device, "rate"));
        const int channel_count = (int)json_integer_value(json_object_get(device, "channels"));
        printf("  %s  ", json_string_value(json_object_get(device, "id")));
        json_dumpf(json_object_get(device, "name"), stdout, JSON_ENCODE_ANY);
        if (rate)
            printf(", %d Hz", rate);
        if (channel_count)
            printf(", %d channel%s", channel_count, channel_count == 1 ? "" : "s");
        puts(json_is_true(json_object_get(device, "default")) ? ", default" : "");
    }
}

static exit_code run(const arguments *given) {
    bell_engine *engine;
    bell_error error;
    if (bell_open(NULL, &engine, &error) != BELL_OK)
        return report_failure(&error);
    json_t *outputs = json_array(), *inputs = json_array();
    json_t *root = json_pack("{soso}", "outputs", outputs, "inputs", inputs);
    exit_code code = EXIT_DONE;
    if (bell_list_devices(engine, BELL_DEVICE_OUTPUT, append, outputs) != BELL_OK ||
        bell_list_devices(engine, BELL_DEVICE_INPUT, append, inputs) != BELL_OK) {
        code = report_failure(bell_last_error(engine));
    } else if (given->values[JSON]) {
        json_dumpf(root, stdout, 0);
        putchar('\n');
    } else {
        print_list("Outputs", outputs);
        print_list("Inputs", inputs);
    }
    json_decref(root);
    bell_close(engine);
    return code;
}

const command devices_command = {
    .name = "devices",
    .summary = "List the sound devices, with the ids to choose them by",
    .options = {[JSON] = {"--json", NULL, NULL, "Print one JSON object", false}},
    .run = run,
};
