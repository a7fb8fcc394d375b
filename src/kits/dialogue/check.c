// Opens the files of all the lines, to find those that a player would miss.
#include "kits/dialogue/dialogue.h"

#include <string.h>

typedef struct line_check {
    dialogue_kit *kit;
    bell_problem_handler *on_problem;
    void *user;
    bell_error first_problem;
} line_check;

static void report(line_check *check, const bell_error *problem) {
    if (check->first_problem.code == BELL_OK && problem->code != BELL_OK)
        check->first_problem = *problem;
    if (check->on_problem)
        check->on_problem(problem, check->user);
}

// Writes what is wrong with a recording's file, as an error or a warning. Returns whether there was anything.
static bool has_flaw(const dialogue_kit *kit, const recording *take, bell_error *problem) {
    bell_engine *engine = kit->engine;
    bell_clip clip = {0};
    bell_clip_info info = {.size = sizeof info, .warning = ""};
    if (!take->source || !take->source->options.file)
        return false;
    const bool opens = bell_recording_load(kit, take, &clip) == BELL_OK &&
                       bell_clips_wait(engine, &clip, 1) == BELL_OK &&
                       bell_clip_get_info(engine, clip, &info) == BELL_OK;
    const bell_error *error = bell_last_error(engine);
    const bool is_flawed = !opens || info.warning[0];
    if (!opens)
        bell_kit_fail(problem, error->code, error->hint, "line \"%s\": %s", take->source->name,
                      error->message);
    else if (is_flawed)
        bell_kit_fail(problem, BELL_OK, "", "line \"%s\": its file in \"%s\": %s", take->source->name,
                      take->language.text, info.warning);
    if (clip.id)
        bell_clip_release(engine, clip);
    return is_flawed;
}

static void check_line(line_check *check, const char *name, const language_name *language) {
    const dialogue_kit *kit = check->kit;
    const recording first = bell_line_recording(kit, name, language, RECORDING_IN_LANGUAGE),
                    second = bell_line_recording(kit, name, language, RECORDING_IN_FALLBACK);
    bell_error problem;
    // The fallback's recordings have a turn of their own, if it is a language.
    if (!first.source && !kit->fallback.text[0] && language == bell_dialogue_language(kit) &&
        has_flaw(kit, &second, &problem))
        report(check, &problem);
    if (!has_flaw(kit, &first, &problem))
        return;
    if (problem.code != BELL_OK && second.source)
        bell_kit_fail(&problem, BELL_OK, "", "%s; the fallback stands in", problem.message);
    report(check, &problem);
}

static void check_language(line_check *check, const language_name *language) {
    dialogue_kit *kit = check->kit;
    language_record *record = bell_name_map_get(&kit->languages, language->text);
    for (uint32_t i = 0; i < kit->lines.count; i++)
        check_line(check, kit->lines.items[i].name, language);
    if (record)
        bell_name_map_sort(&record->lines);
    for (uint32_t i = 0; record && i < record->lines.count; i++)
        if (!bell_name_map_get(&kit->lines, record->lines.items[i].name))
            check_line(check, record->lines.items[i].name, language);
}

bell_result bell_lines_check(bell_engine *engine, bell_problem_handler *on_problem, void *user) {
    line_check check = {.on_problem = on_problem, .user = user};
    BELL_TRY(bell_dialogue_attach(engine, &check.kit));
    dialogue_kit *kit = check.kit;
    const bell_error last_error = *bell_last_error(engine);
    const language_name *present = bell_dialogue_language(kit);
    bell_name_map_sort(&kit->lines);
    bell_name_map_sort(&kit->languages);
    check_language(&check, present);
    if (kit->fallback.text[0] && strcmp(kit->fallback.text, present->text) != 0)
        check_language(&check, &kit->fallback);
    for (uint32_t i = 0; i < kit->languages.count; i++) {
        const language_record *record = kit->languages.items[i].item;
        if (record->lines.count && strcmp(record->name.text, present->text) != 0 &&
            strcmp(record->name.text, kit->fallback.text) != 0)
            check_language(&check, &record->name);
    }
    *bell_kit_error(engine) = check.first_problem.code == BELL_OK ? last_error : check.first_problem;
    return check.first_problem.code;
}
