// What the subcommands that read banks and scenes share.
#ifndef BELL_CLI_IO_BANK_FILE_H
#define BELL_CLI_IO_BANK_FILE_H

#include "io/command.h"

#include <bellcote/engine.h>
#include <bellcote/scene.h>

/// Prints problems and warnings to standard error as they are found.
typedef struct problem_printer {
    uint32_t limit; ///< The most problems to print.
    uint32_t count;
} problem_printer;

/// How many problems to print when the user did not ask for the full list.
#define FEW_PROBLEMS 10

/// Ends a load that failed: prints `error` unless it has been printed, and starts the count again.
exit_code report_problems(problem_printer *printer, const bell_error *error);

/// Whether the file is JSON with a length or a timeline.
bool is_scene_file(const char *path);

/// Opens a scene, or says why not and gives NULL. The printer must last as long as the scene.
bell_scene *open_scene(const char *path, bell_isa isa, problem_printer *printer);

/// Opens an engine that can read URLs, or says why not and gives NULL.
bell_engine *open_engine(bell_engine_options options);

/// Loads a bank, or says why not and gives null. The printer must last as long as the bank.
bell_bank load_bank(bell_engine *engine, const char *path, problem_printer *printer);

/// Opens the files that loading leaves alone: those of lines, and of clips that load on demand. Prints their
/// problems, and returns whether there were none.
bool check_unopened_files(bell_engine *engine, problem_printer *printer);

#endif
