// The dialogue kit's settings and languages.
#include "kits/dialogue/dialogue.h"

#include "options/tables.h"

#include <string.h>

void bell_dialogue_options_init(bell_dialogue_options *options, size_t size) {
    bell_options_fill(&bell_dialogue_table, options, size);
}

static bell_result open_kit(bell_engine *engine, void *state) {
    dialogue_kit *kit = state;
    bell_status status = {.size = sizeof status};
    BELL_TRY(bell_get_status(engine, &status));
    kit->engine = engine;
    kit->rate = status.sample_rate;
    kit->options = bell_dialogue_defaults();
    kit->retired_end = &kit->retired;
    BELL_TRY(bell_subscribe(engine, BELL_EVENT_UPDATE, bell_dialogue_on_update, kit));
    const bell_result result =
        bell_subscribe(engine, BELL_EVENT_VOICE_ENDED, bell_dialogue_on_voice_ended, kit);
    if (result != BELL_OK)
        bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_dialogue_on_update, kit);
    return result;
}

static void close_kit(bell_engine *engine, void *state) {
    bell_unsubscribe(engine, BELL_EVENT_UPDATE, bell_dialogue_on_update, state);
    bell_unsubscribe(engine, BELL_EVENT_VOICE_ENDED, bell_dialogue_on_voice_ended, state);
    bell_queues_close(state);
    bell_lines_close(state);
}

static const bell_kit dialogue = {sizeof dialogue, sizeof(dialogue_kit), open_kit, close_kit};

bell_result bell_dialogue_attach(bell_engine *engine, dialogue_kit **kit) {
    void *state;
    BELL_TRY(bell_kit_attach(engine, &dialogue, &state));
    *kit = state;
    return BELL_OK;
}

dialogue_kit *bell_dialogue_find(const bell_engine *engine) {
    return bell_kit_find(engine, &dialogue);
}

// The name goes into paths and URLs, in which no other character of ASCII is sure to be plain text.
static bool is_plain(unsigned char byte) {
    const unsigned char lower = byte | 0x20;
    return byte >= 0x80 || (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9') || byte == '-' ||
           byte == '_';
}

bell_result bell_language_read(bell_engine *engine, const char *given, language_name *name) {
    if (given)
        BELL_TRY(
            bell_check_short_name(bell_kit_error(engine), "the language", given, BELL_MAX_LANGUAGE_BYTES));
    language_name copy = {{0}};
    for (size_t i = 0; given && given[i]; i++) {
        if (!is_plain((unsigned char)given[i]))
            return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_ARGUMENT, "Use a tag such as \"pt-BR\".",
                             "the language is \"%s\", but may have only letters, digits, \"-\" and \"_\"",
                             given);
        copy.text[i] = given[i];
    }
    *name = copy;
    return BELL_OK;
}

const language_name *bell_dialogue_language(const dialogue_kit *kit) {
    return kit->chosen_language.text[0]  ? &kit->chosen_language
           : kit->first_language.text[0] ? &kit->first_language
                                         : &kit->fallback;
}

const bell_profile *bell_dialogue_copy_profile(bell_profile *copy, const bell_profile *given) {
    return given && bell_options_complete(&bell_profile_table, copy, given, NULL) == BELL_OK ? copy : NULL;
}

bell_result bell_dialogue_declare(bell_engine *engine, const bell_dialogue_options *given) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    bell_dialogue_options options;
    language_name first_language, fallback;
    BELL_TRY(bell_options_read(&bell_dialogue_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(bell_language_read(engine, options.language, &first_language));
    BELL_TRY(bell_language_read(engine, options.fallback, &fallback));
    bell_play_options play = bell_play_defaults();
    play.profile = options.profile;
    if (options.bus)
        BELL_TRY(bell_bus_find(engine, options.bus, &play.bus));
    BELL_TRY(bell_play_check(engine, &play, false));

    kit->first_language = first_language;
    kit->fallback = fallback;
    options.language = kit->first_language.text;
    options.fallback = kit->fallback.text;
    options.bus = options.bus ? bell_kit_pack_text(&(char *){kit->bus}, options.bus) : NULL;
    options.profile = bell_dialogue_copy_profile(&kit->profile, options.profile);
    kit->options = options;
    return BELL_OK;
}

bell_result bell_set_language(bell_engine *engine, const char *language) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    const language_name before = *bell_dialogue_language(kit);
    BELL_TRY(bell_language_read(engine, language, &kit->chosen_language));
    if (strcmp(before.text, bell_dialogue_language(kit)->text) != 0)
        bell_queues_reopen(kit);
    return BELL_OK;
}

bell_result bell_set_subtitle_language(bell_engine *engine, const char *language) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    return bell_language_read(engine, language, &kit->subtitle_language);
}

const char *bell_get_language(const bell_engine *engine) {
    const dialogue_kit *kit = bell_dialogue_find(engine);
    return kit && bell_dialogue_language(kit)->text[0] ? bell_dialogue_language(kit)->text : NULL;
}
