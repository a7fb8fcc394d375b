// Opens banks and scenes for the subcommands, and prints their problems.
#include "io/bank_file.h"

#include <bellcote/bellcote.h>

#include <stdio.h>
#include <stdlib.h>

static void print_problem(const bell_error *problem, void *user) {
    problem_printer *printer = user;
    if (problem->code == BELL_OK)
        fprintf(stderr, "bellcote: warning: %s\n", problem->message);
    else if (printer->count++ < printer->limit)
        report_failure(problem);
}

exit_code report_problems(problem_printer *printer, const bell_error *error) {
    if (!printer->count)
        report_failure(error);
    else if (printer->count > printer->limit)
        fprintf(stderr, "bellcote: and %u more, which `bellcote check` lists\n",
                printer->count - printer->limit);
    printer->count = 0;
    return EXIT_FAILED;
}

bool is_scene_file(const char *path) {
    bell_document *document;
    bell_document_load(path, NULL, NULL, &document, NULL);
    const bell_value *root = bell_document_get_root(document);
    const bool is_scene = bell_value_get_field(root, "seconds") || bell_value_get_field(root, "timeline");
    bell_document_close(document);
    return is_scene;
}

// In a build without HTTP this fails, and a load of a URL then says so.
static void enable_http(bell_engine *engine, void *user) {
    (void)user;
    bell_enable_http(engine, NULL);
}

bell_scene *open_scene(const char *path, bell_isa isa, problem_printer *printer) {
    bell_scene_options options = bell_scene_defaults();
    options.isa = isa;
    options.on_engine = enable_http;
    options.on_problem = print_problem;
    options.user = printer;
    bell_scene *scene;
    bell_error error;
    if (bell_scene_open(path, &options, &scene, &error) != BELL_OK)
        report_problems(printer, &error);
    return scene;
}

bell_engine *open_engine(bell_engine_options options) {
    bell_engine *engine;
    bell_error error;
    if (bell_open(&options, &engine, &error) == BELL_OK)
        enable_http(engine, NULL);
    else
        report_failure(&error);
    return engine;
}

// A clip that loads in the background may yet fail, and its bank would not say so.
static bool wait_for_clips(bell_engine *engine, bool opens_all, problem_printer *printer) {
    const size_t count = bell_list_clips(engine, NULL, 0);
    bell_clip *clips = calloc(count + 1, sizeof *clips);
    if (!clips) {
        print_problem(&(bell_error){.code = BELL_ERROR_MEMORY, .message = "no memory to list the clips"},
                      printer);
        return false;
    }
    bell_list_clips(engine, clips, count);
    bool are_ready = true;
    for (size_t i = 0; i < count; i++) {
        bell_clip_info info = {.size = sizeof info};
        bell_clip_get_info(engine, clips[i], &info);
        const bool was_ready = info.state == BELL_CLIP_READY;
        if (info.state == BELL_CLIP_UNOPENED && !opens_all)
            continue;
        if (bell_clips_wait(engine, &clips[i], 1) != BELL_OK) {
            print_problem(bell_last_error(engine), printer);
            are_ready = false;
        } else if (!was_ready && bell_clip_get_info(engine, clips[i], &info) == BELL_OK && info.warning[0]) {
            report_warning(info.name, info.warning);
        }
    }
    free(clips);
    return are_ready;
}

bool check_unopened_files(bell_engine *engine, problem_printer *printer) {
    const bool are_clips_good = wait_for_clips(engine, true, printer);
    return bell_lines_check(engine, print_problem, printer) == BELL_OK && are_clips_good;
}

bell_bank load_bank(bell_engine *engine, const char *path, problem_printer *printer) {
    bell_bank_options options = bell_bank_defaults();
    options.reread_audio = true;
    options.on_problem = print_problem;
    options.user = printer;
    bell_bank bank;
    if (bell_bank_load(engine, path, &options, &bank) == BELL_OK && wait_for_clips(engine, false, printer))
        return bank;
    report_problems(printer, bell_last_error(engine));
    return (bell_bank){0};
}
