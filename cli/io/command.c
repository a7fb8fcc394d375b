// Parses a subcommand's arguments, and words its help, errors and warnings.
#include "io/command.h"

#include "io/inputs.h"
#include "io/paths.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static int option_count(const command *chosen) {
    int count = 0;
    while (count < MAX_OPTIONS && chosen->options[count].name)
        count++;
    return count;
}

static void print_usage(const command *chosen, FILE *out) {
    fprintf(out, "Usage: bellcote %s", chosen->name);
    if (chosen->operand)
        fprintf(out, chosen->default_operand ? " [%s%s]" : " %s%s", chosen->operand,
                chosen->takes_many ? "..." : "");
    for (int i = 0; i < option_count(chosen); i++) {
        const command_option *option = &chosen->options[i];
        fprintf(out, option->is_required ? " %s%s%s" : " [%s%s%s]",
                option->alias ? option->alias : option->name, option->value ? " " : "",
                option->value ? option->value : "");
    }
    fputc('\n', out);
}

static void print_help(const command *chosen) {
    print_usage(chosen, stdout);
    printf("\n%s.\n\n", chosen->summary);
    for (int i = 0; i < option_count(chosen); i++) {
        const command_option *option = &chosen->options[i];
        char form[64];
        snprintf(form, sizeof form, "%s%s%s %s", option->alias ? option->alias : "",
                 option->alias ? ", " : "", option->name, option->value ? option->value : "");
        printf("  %-22s %s\n", form, option->help);
    }
    printf("  %-22s %s\n", "-h, --help", "Show this help");
}

exit_code report_usage(const command *chosen, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "bellcote %s: ", chosen->name);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    print_usage(chosen, stderr);
    return EXIT_USAGE;
}

exit_code report_failure(const bell_error *error) {
    fprintf(stderr, "bellcote: %s\n", error->message);
    if (error->hint[0])
        fprintf(stderr, "  %s\n", error->hint);
    return EXIT_FAILED;
}

void report_warning(const char *subject, const char *warning) {
    if (warning[0])
        fprintf(stderr, "bellcote: warning: %s: %s\n", subject, warning);
}

static bool is_named(const char *word, size_t length, const char *name) {
    return name && strlen(name) == length && strncmp(word, name, length) == 0;
}

// Takes the option at `words[*place]`, with its value from after an equals sign or from the next word.
static exit_code take_option(arguments *given, int word_count, char **words, int *place) {
    const command *chosen = given->command;
    const char *word = words[*place];
    const size_t length = strcspn(word, "=");
    for (int i = 0; i < option_count(chosen); i++) {
        const command_option *option = &chosen->options[i];
        if (!is_named(word, length, option->name) && !is_named(word, length, option->alias))
            continue;
        if (given->values[i])
            return report_usage(chosen, "%s is given twice", option->name);
        if (!option->value && word[length])
            return report_usage(chosen, "%s takes no value", option->name);
        const bool is_apart = option->value && !word[length] && *place + 1 < word_count;
        given->values[i] = is_apart ? words[++*place] : word + length + (word[length] == '=');
        if (option->value && !given->values[i][0])
            return report_usage(chosen, "%s needs a value", word);
        return EXIT_DONE;
    }
    return report_usage(chosen, "unknown option %s", word);
}

static exit_code run_if_complete(const arguments *given) {
    const command *chosen = given->command;
    const int needed_count = chosen->operand ? 1 : 0;
    if (given->operand_count < needed_count)
        return report_usage(chosen, "%s is missing", chosen->operand);
    if (given->operand_count > needed_count && !chosen->takes_many)
        return report_usage(chosen, "unexpected argument %s", given->operands[needed_count]);
    for (int i = 0; i < option_count(chosen); i++)
        if (chosen->options[i].is_required && !given->values[i])
            return report_usage(chosen, "%s is missing", chosen->options[i].name);
    for (int i = 0; i < given->operand_count; i++)
        inputs_add(given->operands[i]);
    return chosen->run(given);
}

static exit_code run_expanded(arguments given) {
    path_list paths = {0};
    for (int i = 0; i < given.operand_count; i++) {
        const size_t first = paths.count;
        os_expand(given.operands[i], path_list_add, &paths);
        path_list_sort(&paths, first);
    }
    given.operands = paths.items;
    given.operand_count = (int)paths.count;
    const exit_code code = run_if_complete(&given);
    path_list_free(&paths);
    return code;
}

exit_code command_run(const command *chosen, int word_count, char **words) {
    arguments given = {.command = chosen, .operands = words};
    bool options_ended = false;
    for (int place = 0; place < word_count; place++) {
        char *word = words[place];
        if (options_ended || word[0] != '-' || !word[1]) {
            given.operands[given.operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(chosen);
            return EXIT_DONE;
        } else if (take_option(&given, word_count, words, &place) != EXIT_DONE) {
            return EXIT_USAGE;
        }
    }
    char *default_operand = chosen->default_operand;
    if (given.operand_count == 0 && default_operand) {
        given.operands = &default_operand;
        given.operand_count = 1;
    }
    return run_expanded(given);
}

bool read_isa(const arguments *given, int option, bell_isa *isa) {
    const char *name = given->values[option];
    for (*isa = BELL_ISA_BEST; bell_isa_name(*isa); ++*isa)
        if (!name || strcmp(bell_isa_name(*isa), name) == 0)
            return true;
    report_usage(given->command, "--isa is %s, but must be scalar, sse2, avx2, avx512 or neon", name);
    return false;
}
