// The "dialogue", "lines" and "translations" of a bank. None of them opens a file.
#include "documents/bank/dialogue.h"

#include "documents/bank/markers.h"
#include "kits/dialogue/dialogue.h"

static void check_language_named(const field *at, const char *name) {
    bell_succeeds(at, bell_language_read(bell_engine_of(at), name, &(language_name){{0}}));
}

void bell_check_language(const field *at) {
    check_language_named(at, bell_value_get_string(at->value));
}

static const field_shape dialogue_shape = {
    "dialogue",
    RULES({OPTIONS(bell_dialogue_table)}, {"language", RULE_AMEND, .check = bell_check_language},
          {"fallback", RULE_AMEND, .check = bell_check_language},
          {"bus", RULE_AMEND, .check = bell_check_bus_name},
          {"profile", RULE_NAME, .check = bell_check_profile_name}, ),
    .check = bell_check_sole_section,
};

static void commit_dialogue(const field *section, const field *old) {
    (void)old;
    const field profile_name = bell_field(section, "profile");
    bell_profile profile;
    bell_dialogue_options options = bell_dialogue_defaults();
    bell_shape_read(section->value, &dialogue_shape, &options);
    options.profile = bell_read_profile(&profile_name, &profile);
    bell_succeeds(section, bell_dialogue_declare(bell_engine_of(section), &options));
}

const bank_section bell_dialogue_section = {{"dialogue", RULE_OBJECT, .shape = &dialogue_shape},
                                            .commit = commit_dialogue};

static bool game_has_line(const revision *from, const char *name) {
    return bell_line_exists(from->engine, name, NULL);
}

static bool is_translated(const revision *from, const char *name) {
    const field translations = bell_field(&from->root, "translations");
    EACH_FIELD (language, &translations)
        if (bell_has(&language, name))
            return true;
    const dialogue_kit *kit = bell_dialogue_find(from->engine);
    for (uint32_t i = 0; kit && i < kit->languages.count; i++)
        if (bell_line_exists(from->engine, name, kit->languages.items[i].name))
            return true;
    return false;
}

void bell_check_line_name(const field *at) {
    if (!is_translated(bell_revision_of(at), bell_value_get_string(at->value)))
        bell_check_reference(at, "lines", "line", game_has_line);
}

static void check_sound(const field *at) {
    const revision *bank = bell_revision_of(at);
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    if (bell_has(at->parent, "file"))
        bell_complain(at->parent, BELL_ERROR_FORMAT, NULL, "it has both a \"file\" and a \"sound\"");
    else if (bell_has(at->parent, "markers"))
        bell_complain(at->parent, BELL_ERROR_FORMAT, "Give them to the clip.",
                      "\"markers\" is for a \"file\"");
    if (bell_revision_knows_cue(bank, search.unknown) || bell_revision_knows_clip(bank, search.unknown))
        return;
    bell_revision_suggest(bank, "cues", &search);
    bell_revision_suggest(bank, "clips", &search);
    bell_complain_unknown(at, "cue or clip", &search);
}

// Anything else in braces is more likely a slip than a folder's name.
static void check_file(const field *at) {
    const char *path = bell_value_get_string(at->value);
    if (strchr(path, '{') && !strstr(path, "{language}"))
        bell_complain(at, BELL_OK, NULL, "only \"{language}\" is replaced in a path");
}

static const field_shape recording_shape = {
    RULES({"file", RULE_TEXT, .check = check_file}, {"text", RULE_TEXT, STORED_IN(bell_line_options, text)},
          MARKERS_RULE, {"sound", RULE_AMEND, .check = check_sound},
          {"storage", RULE_AMEND, .lacks_default = true}, ),
};

static void check_line(const field *at) {
    bell_check_definition(at, "line", game_has_line);
}

static const field_shape line_shape = {
    "line",
    RULES({OPTIONS(bell_line_table)}, {.kind = RULE_INCLUDE, .shape = &recording_shape},
          {"bus", RULE_AMEND, .check = bell_check_bus_name}, {"expiry", RULE_AMEND, .lacks_default = true}, ),
    .check = check_line,
};

static void check_translation(const field *at) {
    const revision *bank = bell_revision_of(at);
    const char *language = at->parent->name;
    if (bell_line_exists(bank->engine, at->name, language) &&
        !bell_value_get_field(bell_revision_look_back(bank, "translations", language), at->name))
        bell_complain(at, BELL_ERROR_EXISTS, "Translate it in one place only.",
                      "another bank or the game already has this line in \"%s\"", language);
}

static const field_shape translation_shape = {
    "translation",
    RULES({OPTIONS(bell_line_table), ONLY("sound", "speaker", "storage")},
          {.kind = RULE_INCLUDE, .shape = &recording_shape}, ),
    .check = check_translation,
};

static void declare(const field *entry, const char *language) {
    const field file = bell_field(entry, "file");
    arena memory = {.allocator = entry->file->memory.allocator};
    bell_line_options options = bell_line_defaults();
    bell_shape_read(entry->value, language ? &translation_shape : &line_shape, &options);
    options.language = language;
    options.storage = bell_storage_at(entry, true);
    options.file = bell_field_path(&file);
    if ((options.file || !file.value) &&
        bell_read_markers(entry, &memory, &options.markers, &options.marker_count))
        bell_succeeds(entry, bell_line_declare(bell_engine_of(entry), entry->name, &options));
    bell_arena_free(&memory);
}

static void commit_language(const field *lines, const field *old, const char *language) {
    bell_engine *engine = bell_engine_of(lines);
    const bool has_new_storage = bell_has_new_storage(lines, old);
    EACH_FIELD (entry, lines)
        if (has_new_storage ||
            !bell_value_equals(entry.value, bell_value_get_field(old->value, entry.name)) ||
            !bell_line_exists(engine, entry.name, language))
            declare(&entry, language);
    EACH_FIELD (entry, old)
        if (!bell_has(lines, entry.name) && bell_line_exists(engine, entry.name, language))
            bell_line_remove(engine, entry.name, language);
}

static void commit_lines(const field *section, const field *old) {
    commit_language(section, old, NULL);
}

const bank_section bell_lines_section = {
    {"lines", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &line_shape), .is_checked_ahead = true},
    .commit = commit_lines};

static void check_translations(const field *language) {
    check_language_named(language, language->name);
}

static void commit_translations(const field *section, const field *old) {
    EACH_FIELD (lines, section) {
        const field old_lines = bell_field(old, lines.name);
        commit_language(&lines, &old_lines, lines.name);
    }
    EACH_FIELD (old_lines, old) {
        const field lines = bell_field(section, old_lines.name);
        if (!lines.value)
            commit_language(&lines, &old_lines, lines.name);
    }
}

const bank_section bell_translations_section = {
    {"translations", RULE_MAP,
     OF(.kind = RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &translation_shape), .check = check_translations)},
    .commit = commit_translations,
};
