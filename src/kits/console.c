// Commands for a developer console, from text to text.
#include "kits/common/kit.h"

#include "base/maths.h"
#include "base/text.h"
#include "options/ranges.h"

#include <bellcote/bus.h>
#include <bellcote/clip.h>
#include <bellcote/console.h>
#include <bellcote/cue.h>
#include <bellcote/dialogue.h>
#include <bellcote/engine.h>
#include <bellcote/silence.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SPACES " \t\r\n"

enum {
    MAX_LINE_BYTES = 1023,
    /// One more than any command takes, so that too many can be told.
    MAX_WORDS = 7,
    /// Kept free in a list of voices, for the line that says how many more there are.
    LAST_LINE_BYTES = 320,
};

typedef struct console_call {
    bell_engine *engine;
    char line[MAX_LINE_BYTES + 1];
    const char *words[MAX_WORDS];
    size_t word_count;
    char answer[BELL_CONSOLE_ANSWER_BYTES];
} console_call;

typedef struct command {
    const char *name, *arguments;
    size_t fewest, most; ///< Arguments.
    bell_result (*run)(console_call *console);
} command;

static bell_result read_number(const console_call *console, size_t index, const char *what, double *number) {
    if (!bell_read_number(console->words[index], number))
        return BELL_FAIL(bell_kit_error(console->engine), BELL_ERROR_ARGUMENT, NULL,
                         "%s is \"%.255s\", but must be a number", what, console->words[index]);
    return BELL_OK;
}

static bell_result set_budget(const console_call *console) {
    double budget = BELL_MAX_REAL_VOICES;
    if (strcmp(console->words[1], "inf") != 0)
        BELL_TRY(read_number(console, 1, "the budget", &budget));
    BELL_TRY(bell_check_range(bell_kit_error(console->engine), "the budget", budget, VOICE_BUDGET_RANGE));
    if (budget != floor(budget))
        return BELL_FAIL(bell_kit_error(console->engine), BELL_ERROR_ARGUMENT, NULL,
                         "the budget is %g, but must be whole", budget);
    return bell_set_voice_budget(console->engine, (uint32_t)budget);
}

static bell_result run_voices(console_call *console) {
    if (console->word_count > 1)
        BELL_TRY(set_budget(console));
    bell_status status = {.size = sizeof status};
    BELL_TRY(bell_get_status(console->engine, &status));
    char budget[16] = "inf";
    if (bell_get_voice_budget(console->engine) < BELL_MAX_REAL_VOICES)
        snprintf(budget, sizeof budget, "%u", bell_get_voice_budget(console->engine));
    snprintf(console->answer, sizeof console->answer, "budget %s, playing %u, audible %u, virtual %u", budget,
             status.playing_count, status.real_count, status.virtual_count);
    return BELL_OK;
}

static const char *state_name(const bell_voice_info *info) {
    static const char *const names[] = {[BELL_VOICE_PAUSED] = "paused",
                                        [BELL_VOICE_SCHEDULED] = "scheduled",
                                        [BELL_VOICE_WAITING] = "waiting",
                                        [BELL_VOICE_FAILED] = "failed"};
    return info->state != BELL_VOICE_PLAYING ? names[info->state] : info->is_virtual ? "virtual" : "real";
}

// A clip that the game has released plays on, but has no name any more.
static const char *clip_name(bell_engine *engine, bell_clip clip) {
    const bell_error last_error = *bell_last_error(engine);
    bell_clip_info info = {.size = sizeof info, .name = ""};
    if (bell_clip_get_info(engine, clip, &info) != BELL_OK)
        *bell_kit_error(engine) = last_error;
    return info.name;
}

// Adds a voice's line to the answer, and returns whether it fitted.
static bool add_line(console_call *console, bell_voice voice, size_t number) {
    bell_engine *engine = console->engine;
    bell_voice_info info = {.size = sizeof info};
    bell_voice_get_info(engine, voice, &info);
    const char *cue = bell_voice_get_cue(engine, voice), *key = bell_voice_get_key(engine, voice);
    char *end = console->answer + strlen(console->answer), line[BELL_CONSOLE_ANSWER_BYTES - LAST_LINE_BYTES];
    bell_format(line, sizeof line, "%s%zu: %s \"%.255s\"%s%s%s, bus \"%s\", %s%s, %.2f s, %.0f dB",
                *console->answer ? "\n" : "", number, cue ? "cue" : "clip",
                cue ? cue : clip_name(engine, info.clip), key ? ", key \"" : "", key ? key : "",
                key ? "\"" : "", bell_bus_get_name(engine, info.bus), state_name(&info),
                info.is_stopping ? ", stopping" : "", info.position_seconds,
                bell_db_from_gain(bell_maxf(info.loudness, 1e-10f)));
    const bool fits = strlen(console->answer) + strlen(line) < sizeof line;
    if (fits)
        memcpy(end, line, strlen(line) + 1);
    return fits;
}

static void write_list(console_call *console, const char *bus, const bell_voice *voices, size_t count,
                       size_t first) {
    size_t number = first;
    while (number <= count && add_line(console, voices[number - 1], number))
        number++;
    char *end = console->answer + strlen(console->answer);
    if (number <= count)
        snprintf(end, LAST_LINE_BYTES, "\nand %zu more: audio_list \"%.255s\" %zu", count - number + 1, bus,
                 number);
    else if (number == first)
        snprintf(end, LAST_LINE_BYTES, count ? "no more voices" : "no voices");
}

static bell_result run_list(console_call *console) {
    bell_engine *engine = console->engine;
    const char *name = console->word_count > 1 ? console->words[1] : "master";
    double first = 1;
    bell_bus bus;
    size_t count;
    BELL_TRY(bell_bus_find(engine, name, &bus));
    if (console->word_count > 2)
        BELL_TRY(read_number(console, 2, "the first voice", &first));
    BELL_TRY(bell_check_range(bell_kit_error(engine), "the first voice", first, 1, BELL_MAX_VOICES));
    BELL_TRY(bell_bus_list_voices(engine, bus, NULL, 0, &count));
    bell_voice *voices = bell_allocate(bell_get_allocator(engine), (count + 1) * sizeof *voices);
    if (!voices)
        return BELL_FAIL_MEMORY(bell_kit_error(engine), "a list of voices");
    bell_bus_list_voices(engine, bus, voices, count, &count);
    write_list(console, name, voices, count, (size_t)first);
    bell_free(bell_get_allocator(engine), voices);
    return BELL_OK;
}

// Gives the first reverb in a bus's chain, or a null handle and the defaults.
static bell_result find_reverb(bell_engine *engine, bell_bus bus, bell_effect *reverb,
                               bell_effect_options *options) {
    bell_effect effects[BELL_MAX_EFFECTS];
    size_t count;
    BELL_TRY(bell_bus_list_effects(engine, bus, effects, BELL_MAX_EFFECTS, &count));
    options->size = sizeof *options;
    for (uint32_t i = 0; i < count; i++) {
        *reverb = effects[i];
        BELL_TRY(bell_effect_get_options(engine, *reverb, options));
        if (options->type == BELL_EFFECT_REVERB)
            return BELL_OK;
    }
    reverb->id = 0;
    *options = bell_effect_defaults(BELL_EFFECT_REVERB);
    return BELL_OK;
}

static bell_result change_reverb(const console_call *console, bell_bus bus, bell_effect *reverb,
                                 bell_effect_options *options) {
    static const char *const names[] = {"wet", "decay", "preDelay", "damping"};
    float *const fields[] = {&options->wet, &options->decay_seconds, &options->pre_delay_seconds,
                             &options->damping};
    for (size_t i = 0; i < BELL_COUNT_OF(names) && i + 2 < console->word_count; i++) {
        double number;
        BELL_TRY(read_number(console, i + 2, names[i], &number));
        *fields[i] = (float)number;
    }
    return reverb->id ? bell_effect_set_options(console->engine, *reverb, options, BELL_SMOOTH)
                      : bell_bus_add_effect(console->engine, bus, options, reverb);
}

static bell_result run_reverb(console_call *console) {
    const char *name = console->words[1];
    bell_bus bus;
    bell_effect reverb;
    bell_effect_options options;
    BELL_TRY(bell_bus_find(console->engine, name, &bus));
    BELL_TRY(find_reverb(console->engine, bus, &reverb, &options));
    if (console->word_count == 3 && !strcmp(console->words[2], "off")) {
        if (reverb.id)
            BELL_TRY(bell_effect_remove(console->engine, reverb, BELL_SMOOTH));
        reverb.id = 0;
    } else if (console->word_count > 2) {
        BELL_TRY(change_reverb(console, bus, &reverb, &options));
    }
    if (reverb.id)
        bell_format(console->answer, sizeof console->answer,
                    "%.255s: wet %g, dry %g, decay %g, preDelay %g, damping %g", name, options.wet,
                    options.dry, options.decay_seconds, options.pre_delay_seconds, options.damping);
    else
        snprintf(console->answer, sizeof console->answer, "%.255s: no reverb", name);
    return BELL_OK;
}

static bell_result run_why(console_call *console) {
    const char *name = console->words[1];
    bell_explanation explanation = {.size = sizeof explanation};
    const bell_voice voice = bell_kit_find_voice(console->engine, name);
    if (!bell_cue_exists(console->engine, name) && voice.id)
        BELL_TRY(bell_voice_explain(console->engine, voice, &explanation));
    else
        BELL_TRY(bell_cue_explain(console->engine, name, &explanation));
    snprintf(console->answer, sizeof console->answer, "%.255s: %s: %s", name,
             bell_silence_name(explanation.reason), explanation.text);
    return BELL_OK;
}

static bell_result run_say(console_call *console) {
    bell_line_info info = {.size = sizeof info};
    BELL_TRY(bell_line_get_info(console->engine, console->words[1], &info));
    BELL_TRY(bell_say(console->engine, console->words[1], NULL, NULL));
    snprintf(console->answer, sizeof console->answer, "%.255s: %s", console->words[1],
             info.text && strlen(info.text) <= MAX_LINE_BYTES ? info.text : "queued");
    return BELL_OK;
}

static bell_result run_language(console_call *console) {
    if (console->word_count > 1)
        BELL_TRY(bell_set_language(console->engine, console->words[1]));
    const char *language = bell_get_language(console->engine);
    snprintf(console->answer, sizeof console->answer, "language %s", language ? language : "not set");
    return BELL_OK;
}

static const command commands[] = {
    {"audio_voices", "[N|inf]", 0, 1, run_voices},
    {"audio_list", "[BUS] [FIRST]", 0, 2, run_list},
    {"audio_reverb", "BUS [wet|off] [decay] [preDelay] [damping]", 1, 5, run_reverb},
    {"audio_why", "NAME", 1, 1, run_why},
    {"audio_say", "LINE", 1, 1, run_say},
    {"audio_language", "[NAME]", 0, 1, run_language},
};

static bell_result split(console_call *console, const char *line) {
    BELL_TRY(bell_check_given(bell_kit_error(console->engine), "line", line));
    BELL_TRY(bell_check_range(bell_kit_error(console->engine), "the line's length", (double)strlen(line), 0,
                              MAX_LINE_BYTES));
    char *next = memcpy(console->line, line, strlen(line) + 1);
    for (next += strspn(next, SPACES); *next && console->word_count < MAX_WORDS;
         next += strspn(next, SPACES)) {
        const bool is_quoted = *next == '"';
        next += is_quoted;
        console->words[console->word_count++] = next;
        next += strcspn(next, is_quoted ? "\"" : SPACES);
        if (is_quoted && !*next)
            return BELL_FAIL(bell_kit_error(console->engine), BELL_ERROR_ARGUMENT, NULL,
                             "a quote is not closed");
        if (*next)
            *next++ = '\0';
    }
    return BELL_OK;
}

static bell_result run(console_call *console, const char *line) {
    BELL_TRY(split(console, line));
    const char *name = console->word_count ? console->words[0] : "";
    for (const command *entry = commands; entry < commands + BELL_COUNT_OF(commands); entry++) {
        if (strcmp(name, entry->name) != 0)
            continue;
        if (console->word_count <= entry->fewest || console->word_count > entry->most + 1)
            return BELL_FAIL(bell_kit_error(console->engine), BELL_ERROR_ARGUMENT, NULL, "usage: %s %s", name,
                             entry->arguments);
        return entry->run(console);
    }
    return BELL_FAIL(
        bell_kit_error(console->engine), BELL_ERROR_NOT_FOUND, NULL,
        "there is no command \"%.255s\"; there are audio_voices, audio_list, audio_reverb, audio_why, "
        "audio_say and audio_language",
        name);
}

// Copies as many whole UTF-8 characters as fit.
static void write_answer(char *answer, size_t capacity, const char *text) {
    size_t length = strlen(text) < capacity ? strlen(text) : capacity - 1;
    while (length && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    memcpy(answer, text, length);
    answer[length] = '\0';
}

bell_result bell_console_run(bell_engine *engine, const char *line, char *answer, size_t capacity) {
    if (capacity)
        BELL_TRY(bell_check_given(bell_kit_error(engine), "answer", answer));
    console_call console = {.engine = engine};
    const bell_result result = engine ? run(&console, line) : BELL_ERROR_ARGUMENT;
    if (capacity)
        write_answer(answer, capacity, result == BELL_OK ? console.answer : bell_last_error(engine)->message);
    return result;
}
