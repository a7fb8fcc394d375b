// `bellcote check`: lists every problem in banks and scenes.
#include "io/bank_file.h"

#include <stdio.h>

enum {
    WITH
};

static bool is_valid(const char *path, const char *other_bank) {
    problem_printer printer = {.limit = UINT32_MAX};
    if (is_scene_file(path)) {
        bell_scene *scene = open_scene(path, BELL_ISA_BEST, &printer);
        const bool is_open = scene;
        bell_scene_close(scene);
        return is_open;
    }
    bell_engine *engine = open_engine(BELL_OUTPUT_OFFLINE, 48000, 2);
    const bool is_loaded = engine && (!other_bank || load_bank(engine, other_bank, &printer).id) &&
                           load_bank(engine, path, &printer).id;
    bell_close(engine);
    return is_loaded;
}

static exit_code run(const arguments *given) {
    exit_code code = EXIT_DONE;
    for (int i = 0; i < given->operand_count; i++) {
        if (is_valid(given->operands[i], given->values[WITH]))
            printf("%s: no problems\n", given->operands[i]);
        else
            code = EXIT_FAILED;
    }
    return code;
}

const command check_command = {
    .name = "check",
    .summary = "List every problem in banks and scenes, and in the files that they name",
    .operand = "BANK|SCENE",
    .takes_many = true,
    .options = {[WITH] = {"--with", NULL, "BANK",
                          "Load this bank first, for the names that a bank takes from it", false}},
    .run = run,
};
