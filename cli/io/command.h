// What a subcommand is: its name, the arguments it takes, and how it ends.
#ifndef BELL_CLI_IO_COMMAND_H
#define BELL_CLI_IO_COMMAND_H

#include <bellcote/base.h>

typedef enum exit_code {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
} exit_code;

#define MAX_OPTIONS 12

typedef struct command_option {
    const char *name;  ///< Such as "--output".
    const char *alias; ///< Such as "-o", or NULL.
    const char *value; ///< What the help calls its value, or NULL if it takes none.
    const char *help;
    bool is_required;
} command_option;

typedef struct command command;

/// A command line that fits its command.
typedef struct arguments {
    const command *command;
    char **operands;
    int operand_count;
    const char *values[MAX_OPTIONS]; ///< By the option's place: NULL if it is absent, "" for a bare flag.
} arguments;

struct command {
    const char *name, *summary;
    const char *operand;   ///< What the help calls it. One is required, unless this is NULL.
    char *default_operand; ///< Stands in if none is given, or is NULL.
    bool takes_many;       ///< More than one operand is allowed.
    command_option options[MAX_OPTIONS];
    exit_code (*run)(const arguments *given);
};

extern const command info_command, convert_command, render_command, play_command, devices_command,
    check_command;

extern const command cook_command, verify_command, replay_command, hrtf_command;

/// Runs a command on the words after its name, or shows its help, or says what is wrong with them.
exit_code command_run(const command *chosen, int word_count, char **words);

/// Says what is wrong with the command line and how it should look, and returns EXIT_USAGE.
BELL_PRINTF(2) exit_code report_usage(const command *chosen, const char *format, ...);

/// Reads the option that names an instruction set, if it is given. Reports wrong usage, and returns false.
bool read_isa(const arguments *given, int option, bell_isa *isa);

/// Prints an error and its hint, and returns EXIT_FAILED.
exit_code report_failure(const bell_error *error);

/// Prints a warning about `subject`, unless it is empty.
void report_warning(const char *subject, const char *warning);

#endif
