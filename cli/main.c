// The `bellcote` command: picks a subcommand.
#include "io/command.h"
#include "io/text.h"
#include "os/os.h"

#include <stdio.h>
#include <string.h>

static const command *const commands[] = {
    &info_command,  &convert_command, &render_command, &play_command,   &devices_command,
    &check_command, &cook_command,    &verify_command, &replay_command, &hrtf_command,
    NULL,
};

static void print_help(FILE *out) {
    fputs("Usage: bellcote COMMAND ...\n\n", out);
    for (const command *const *it = commands; *it; it++)
        fprintf(out, "  %-12s %s\n", (*it)->name, (*it)->summary);
    fputs("\n  -h, --help   Show this help; after a command, show that command's\n"
          "  --version    Show the version\n",
          out);
}

static exit_code dispatch(int word_count, char **words) {
    const char *name = word_count > 0 ? words[0] : "";
    for (const command *const *it = commands; *it; it++)
        if (strcmp(name, (*it)->name) == 0)
            return command_run(*it, word_count - 1, words + 1);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("bellcote %s\n", bell_version());
        return EXIT_DONE;
    }
    if (word_count > 0)
        fprintf(stderr, "bellcote: unknown %s %s\n", name[0] == '-' ? "option" : "command", name);
    print_help(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    os_start(&argc, &argv);
    const exit_code code = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)code;
    fprintf(stderr, "bellcote: cannot write to standard output: %s\n", last_reason().text);
    return EXIT_FAILED;
}
