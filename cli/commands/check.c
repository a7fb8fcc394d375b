// `bellcote check`: lists every problem in banks and scenes.
#include "io/bank_file.h"

#include <bellcote/dialogue.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    WITH,
    CHANNELS,
    RATE,
    MAX_CLIPS,
    CLIP_BUDGET,
    EFFECT_BUDGET,
    LANGUAGE,
};

// Leaves `*value` as it is if the option is absent. Reports wrong usage, and returns false.
static bool read_number(const arguments *given, int option, uint64_t unit, uint64_t *value) {
    const char *text = given->values[option];
    if (!text)
        return true;
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > 1 << 20) {
        report_usage(given->command, "%s is %s, but must be a whole number from 1 to %d",
                     given->command->options[option].name, text, 1 << 20);
        return false;
    }
    *value = (uint64_t)number * unit;
    return true;
}

// What effects take of their budget depends on the output's format. The engine judges what that may be.
static bool read_format(const arguments *given, bell_engine_options *options) {
    uint64_t channel_count = options->channel_count, rate = options->sample_rate;
    if (!read_number(given, CHANNELS, 1, &channel_count) || !read_number(given, RATE, 1, &rate))
        return false;
    options->channel_count = (uint32_t)channel_count;
    options->sample_rate = (uint32_t)rate;
    bell_engine *engine = NULL;
    bell_error error;
    const bool is_wrong = bell_open(options, &engine, &error) == BELL_ERROR_ARGUMENT;
    bell_close(engine);
    if (is_wrong)
        report_usage(given->command, "%s", error.message);
    return !is_wrong;
}

static bool has_good_files(bell_engine *engine, const char *language, problem_printer *printer) {
    if (bell_set_language(engine, language) == BELL_OK)
        return check_unopened_files(engine, printer);
    report_failure(bell_last_error(engine));
    return false;
}

static bool is_valid(const char *path, const arguments *given, bell_engine_options options) {
    const char *other_bank = given->values[WITH], *language = given->values[LANGUAGE];
    problem_printer printer = {.limit = UINT32_MAX};
    if (is_scene_file(path)) {
        bell_scene *scene = open_scene(path, BELL_ISA_BEST, &printer);
        const bool is_good = scene && has_good_files(bell_scene_get_engine(scene), language, &printer);
        bell_scene_close(scene);
        return is_good;
    }
    bell_engine *engine = open_engine(options);
    const bool is_loaded = engine && (!other_bank || load_bank(engine, other_bank, &printer).id) &&
                           load_bank(engine, path, &printer).id && has_good_files(engine, language, &printer);
    bell_close(engine);
    return is_loaded;
}

static exit_code run(const arguments *given) {
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    uint64_t max_clips = options.max_clips;
    if (!read_format(given, &options) || !read_number(given, MAX_CLIPS, 1, &max_clips) ||
        !read_number(given, CLIP_BUDGET, 1 << 20, &options.max_clip_bytes) ||
        !read_number(given, EFFECT_BUDGET, 1 << 20, &options.max_effect_bytes))
        return EXIT_USAGE;
    options.max_clips = (uint32_t)max_clips;
    exit_code code = EXIT_DONE;
    for (int i = 0; i < given->operand_count; i++) {
        if (is_valid(given->operands[i], given, options))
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
    .options =
        {[WITH] = {"--with", NULL, "BANK", "Load this bank first, for the names that a bank takes from it",
                   false},
         [CHANNELS] = {"--channels", NULL, "N", "The game's channel_count, if it is not the default", false},
         [RATE] = {"--rate", NULL, "HZ", "Likewise its sample_rate", false},
         [MAX_CLIPS] = {"--max-clips", NULL, "N", "Likewise its max_clips", false},
         [CLIP_BUDGET] = {"--clip-budget-mib", NULL, "N", "Likewise its max_clip_bytes, in MiB", false},
         [EFFECT_BUDGET] = {"--effect-budget-mib", NULL, "N", "Likewise its max_effect_bytes, in MiB", false},
         [LANGUAGE] = {"--language", NULL, "NAME", "Look for the lines' files in this language", false}},
    .run = run,
};
