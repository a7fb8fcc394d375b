// `bellcote hrtf`: cooks a SOFA file into an HRTF file that every build loads at once.
#include "io/command.h"
#include "io/output_file.h"

#include <bellcote/bellcote.h>

enum {
    OUTPUT
};

static exit_code write_hrtf(const char *path, const void *bytes, size_t byte_count) {
    output_file file;
    bell_error error;
    if (!output_open(&file, path, &error))
        return report_failure(&error);
    if (output_write(&file, bytes, byte_count, &error))
        return output_commit(&file, &error) ? EXIT_DONE : report_failure(&error);
    output_discard(&file);
    return report_failure(&error);
}

static exit_code run(const arguments *given) {
    bell_engine_options options = bell_engine_defaults();
    options.output = BELL_OUTPUT_OFFLINE;
    bell_engine *engine;
    bell_error error;
    if (bell_open(&options, &engine, &error) != BELL_OK)
        return report_failure(&error);
    char bytes[BELL_MAX_COOKED_HRTF_BYTES];
    size_t byte_count;
    const exit_code code =
        bell_cook_hrtf(engine, given->operands[0], bytes, sizeof bytes, &byte_count) == BELL_OK
            ? write_hrtf(given->values[OUTPUT], bytes, byte_count)
            : report_failure(bell_last_error(engine));
    bell_close(engine);
    return code;
}

const command hrtf_command = {
    .name = "hrtf",
    .summary = "Cook a SOFA file into a head that loads at once, in a browser too",
    .operand = "FILE.sofa",
    .options = {[OUTPUT] = {"--output", "-o", "OUT.bellhrtf", "Where to write; - for standard output", true}},
    .run = run,
};
