// The "clips" of a bank, and the "pack" that some come from. A revision has a hold on each clip, so a clip
// goes with the last revision that names it.
#include "documents/bank/markers.h"

typedef struct held_clip {
    bell_clip clip;
    struct held_clip *next;
} held_clip;

static bool game_has_clip(const revision *from, const char *name) {
    return bell_clip_exists(from->engine, name);
}

bool bell_revision_knows_clip(const revision *from, const char *name) {
    return bell_revision_knows(from, "clips", name, game_has_clip);
}

void bell_check_clip_name(const field *at) {
    bell_check_reference(at, "clips", "clip", game_has_clip);
}

static void check_guid(const field *at) {
    bell_guid guid;
    bell_error error;
    if (bell_guid_parse(bell_value_get_string(at->value), &guid, &error) != BELL_OK)
        bell_complain_of(at, &error);
    else if (!bell_value_get_field(bell_revision_of(at)->root.value, "pack"))
        bell_complain(at, BELL_ERROR_NOT_FOUND, NULL, "the bank names no \"pack\" to find it in");
}

static void check_clip(const field *at) {
    bell_check_definition(at, "clip", game_has_clip);
    const bool has_guid = bell_value_get_field(at->value, "guid"),
               has_file = bell_value_get_field(at->value, "file"),
               has_recipe = bell_value_get_field(at->value, "recipe");
    if (has_guid + has_file + has_recipe != 1)
        bell_complain(at, BELL_ERROR_FORMAT, NULL,
                      "it needs either a \"file\" or a \"guid\" or a \"recipe\"");
    else if (has_recipe && bell_value_get_field(at->value, "stream"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"stream\" is for a file");
    else if (has_recipe && bell_value_get_field(at->value, "background"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"background\" is for a file");
    else if (has_guid && bell_value_get_field(at->value, "stream"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"stream\" is for a file: a pack says what it streams");
}

static const field_shape clip_shape = {
    "clip",
    RULES({"file", .kind = RULE_TEXT}, {"guid", RULE_TEXT, .check = check_guid},
          {"recipe", RULE_OBJECT, .shape = &bell_recipe_shape}, {OPTIONS(bell_clip_table)},
          {"on_demand", RULE_AMEND, .lacks_default = true}, {"storage", RULE_AMEND, .lacks_default = true},
          {"head", RULE_AMEND, .lacks_default = true}, MARKERS_RULE, ),
    .check = check_clip,
};

// Takes over the hold of a load, if that succeeded.
static bell_clip hold(const field *at, bell_result loaded, const bell_clip *clip) {
    revision *bank = bell_revision_of(at);
    if (bank->is_rehearsal ? loaded != BELL_OK : !bell_succeeds(at, loaded))
        return (bell_clip){0};
    held_clip *held = bell_field_allocate(at, 1, sizeof *held);
    if (!held) {
        bell_clip_release(bank->engine, *clip);
        return (bell_clip){0};
    }
    *held = (held_clip){*clip, bank->held_clips};
    bank->held_clips = held;
    bell_clip_info info = {.size = sizeof info};
    if (bell_clip_get_info(bank->engine, *clip, &info) == BELL_OK && info.warning[0])
        bell_complain(at, BELL_OK, NULL, "%s: %s", info.name, info.warning);
    return *clip;
}

static bell_clip_options options_for(const field *at, const bell_clip_options *wanted) {
    bell_clip_options options = wanted ? *wanted : bell_clip_defaults();
    options.background = options.background && !bell_revision_of(at)->store->is_for_scene;
    return options;
}

static bell_clip_options options_for_file(const field *at, const bell_clip_options *wanted, bool is_stream) {
    bell_clip_options options = options_for(at, wanted);
    const bool is_response =
        at->parent->name && bell_revision_has_response(bell_revision_of(at), at->parent->name);
    options.storage = bell_storage_at(at, is_stream || is_response);
    return options;
}

bell_clip bell_revision_load_clip(const field *at, const char *path, const bell_clip_options *wanted) {
    const bell_clip_options options = options_for_file(at, wanted, wanted && wanted->stream);
    bell_clip clip = {0};
    return path ? hold(at, bell_clip_load(bell_engine_of(at), path, &options, &clip), &clip) : clip;
}

bell_clip bell_revision_load_asset(const field *guid, const bell_clip_options *wanted) {
    const revision *bank = bell_revision_of(guid);
    const char *text = bell_value_get_string(guid->value);
    const bell_clip_options options =
        options_for_file(guid, wanted, bell_kit_pack_streams(bank->engine, bank->pack, text));
    bell_clip clip = {0};
    return hold(guid, bell_pack_load(bank->engine, bank->pack, text, &options, &clip), &clip);
}

// The check has already listed what is wrong with a recipe that cannot be measured.
bell_clip bell_revision_load_recipe(const field *at, bell_recipe_form form, const bell_clip_options *wanted) {
    bell_recipe recipe;
    bell_clip clip = {0};
    if (!bell_read_recipe(at, &recipe) || bell_recipe_measure(&recipe, form, NULL, NULL) != BELL_OK)
        return clip;
    bell_clip_options options = options_for(at, wanted);
    options.stream = options.background = false;
    return hold(at, bell_kit_load_recipe(bell_engine_of(at), &recipe, form, &options, &clip), &clip);
}

void bell_revision_reread_clips(revision *bank) {
    const bell_error last_error = *bell_last_error(bank->engine);
    for (const held_clip *held = bank->held_clips; held; held = held->next) {
        bell_clip_info info = {.size = sizeof info};
        if (bell_clip_get_info(bank->engine, held->clip, &info) == BELL_OK &&
            info.state == BELL_CLIP_UNOPENED)
            continue;
        // A recipe has no file to read.
        const bell_result result = bell_clip_reload(bank->engine, held->clip, false);
        if (result != BELL_OK && result != BELL_ERROR_STATE)
            bell_complain(&bank->root, BELL_OK, NULL, "%s; the old samples stay",
                          bell_last_error(bank->engine)->message);
    }
    *bell_kit_error(bank->engine) = last_error;
}

void bell_revision_release_clips(revision *old) {
    for (const held_clip *held = old->held_clips; held; held = held->next)
        bell_clip_release(old->engine, held->clip);
    if (old->pack.id)
        bell_pack_close(old->engine, old->pack);
}

static bool is_stream(const field *entry) {
    return bell_value_get_flag(bell_value_get_field(entry->value, "stream"));
}

// A few streams are music and ambience, which are worth opening now: a bad file then fails the bank, and a
// play waits for no headers. Thousands are dialogue, of which a game plays few.
static bool has_many_streams(const field *section) {
    uint32_t count = 0;
    EACH_FIELD (entry, section)
        count += is_stream(&entry);
    return count > BELL_MAX_OPENED_STREAMS;
}

static void load(const field *entry, const char *name) {
    const revision *bank = bell_revision_of(entry);
    const field file = bell_field(entry, "file"), guid = bell_field(entry, "guid"),
                recipe = bell_field(entry, "recipe");
    bell_clip_options options = bell_clip_defaults();
    options.on_demand = bank->has_many_streams && is_stream(entry);
    bell_shape_read(entry->value, &clip_shape, &options);
    options.name = name;
    bell_guid parsed;
    if (recipe.value)
        bell_revision_load_recipe(&recipe, BELL_RECIPE_ONE_SHOT, &options);
    else if (!guid.value)
        bell_revision_load_clip(&file, bell_field_path(&file), &options);
    else if (bank->pack.id && bell_guid_parse(bell_value_get_string(guid.value), &parsed, NULL) == BELL_OK)
        bell_revision_load_asset(&guid, &options);
}

// The same GUID may stand for other samples in a pack that was cooked again.
static bool is_unchanged(const field *entry, const field *old) {
    return bell_value_equals(entry->value, bell_value_get_field(old->value, entry->name)) &&
           !bell_value_get_field(entry->value, "guid") && !bell_has_new_storage(entry->parent, old) &&
           bell_revision_has_response(bell_revision_of(entry), entry->name) ==
               bell_revision_has_response(bell_revision_of(old), entry->name);
}

// A load under a name that is taken would replace the samples, so that is left to the commit. Here they are
// only decoded, and the commit finds them in the cache.
static void prepare(const field *section) {
    revision *next = bell_revision_of(section);
    next->has_many_streams = has_many_streams(section);
    bell_revision_find_responses(next);
    const field old = bell_field(&next->replaces->root, section->name);
    EACH_FIELD (entry, section) {
        const bool takes_name =
            next->is_rehearsal || !game_has_clip(next, entry.name) || is_unchanged(&entry, &old);
        load(&entry, takes_name ? entry.name : NULL);
    }
}

static void commit(const field *section, const field *old) {
    EACH_FIELD (entry, section)
        if (bell_value_get_field(old->value, entry.name) && !is_unchanged(&entry, old))
            load(&entry, entry.name);
    bell_commit_clip_markers(section, old);
}

const bank_section bell_clips_section = {
    {"clips", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &clip_shape), .is_checked_ahead = true},
    .prepare = prepare,
    .commit = commit,
};

static void open_pack(const field *section) {
    revision *bank = bell_revision_of(section);
    const char *folder = bell_field_path(section);
    if (folder)
        bell_succeeds(section, bell_pack_open(bank->engine, folder, &bank->pack));
}

const bank_section bell_pack_section = {{"pack", .kind = RULE_TEXT}, .prepare = open_pack};
