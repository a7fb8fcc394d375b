// The "tracks" of a bank.
#include "documents/bank/markers.h"

#include "kits/music/music.h"

#define SOURCE_RULES                                                                                         \
    {"file", .kind = RULE_TEXT}, {"clip", RULE_NAME, .check = bell_check_clip_name},                         \
        {"intro", .kind = RULE_TEXT}, {                                                                      \
        "intro_clip", RULE_NAME, .check = bell_check_clip_name                                               \
    }

static bool game_has_track(const revision *from, const char *name) {
    return bell_track_exists(from->engine, name);
}

void bell_check_track_name(const field *at) {
    if (!bell_revision_knows_clip(bell_revision_of(at), bell_value_get_string(at->value)))
        bell_check_reference(at, "tracks", "track", game_has_track);
}

// A playlist's item or a bridge may be a file, as in C. Its extension tells it from a misspelt name.
static bool names_file(const field *at) {
    const revision *from = bell_revision_of(at);
    const char *name = bell_value_get_string(at->value);
    return name && strchr(name, '.') && !bell_revision_knows_clip(from, name) &&
           !bell_revision_knows(from, "tracks", name, game_has_track);
}

static void check_track_or_file(const field *at) {
    if (!names_file(at))
        bell_check_track_name(at);
}

static const char *track_or_file(const field *at) {
    return names_file(at) ? bell_field_path(at) : bell_value_get_string(at->value);
}

void bell_check_music_name(const field *at) {
    bell_succeeds(at,
                  bell_music_check_name(bell_engine_of(at), "the name", bell_value_get_string(at->value)));
}

static int source_count(const field *at) {
    return !!bell_value_get_field(at->value, "file") + !!bell_value_get_field(at->value, "clip");
}

static void check_intro(const field *at) {
    if (bell_has(at, "intro") && bell_has(at, "intro_clip"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "it has both an \"intro\" and an \"intro_clip\"");
}

static void check_stem(const field *at) {
    const char *name = bell_string_in(at->value, "name");
    check_intro(at);
    if (source_count(at) != 1)
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "it needs either a \"file\" or a \"clip\"");
    for (uint32_t i = 0; name && i < at->index && i < BELL_MAX_STEMS; i++) {
        const char *earlier = bell_string_in(bell_value_get_item(at->parent->value, i), "name");
        if (earlier && strcmp(earlier, name) == 0)
            bell_complain(at, BELL_ERROR_EXISTS, NULL, "an earlier stem is named \"%s\"", name);
    }
}

static const field_shape stem_shape = {
    "stem",
    RULES(
        {"name", RULE_NAME, .is_required = true, STORED_IN(bell_stem, name), .check = bell_check_music_name},
        SOURCE_RULES, {"gain", RULE_DOUBLE, STORED_IN(bell_stem, gain), WITHIN(GAIN_RANGE), DEFAULT(1)}, ),
    .check = check_stem,
};

static void check_other_end(const field *at) {
    if (strcmp(bell_value_get_string(at->value), "*") != 0)
        bell_check_track_name(at);
}

static void check_transition(const field *at) {
    if (bell_has(at, "to") == bell_has(at, "from"))
        bell_complain(at, BELL_ERROR_FORMAT, "The track that has it is the other end.",
                      "it needs either a \"to\" or a \"from\"");
}

static const field_shape transition_shape = {
    "transition",
    RULES({OPTIONS(bell_transition_table)}, {"to", RULE_AMEND, .check = check_other_end},
          {"from", RULE_AMEND, .check = check_other_end},
          {"bridge", RULE_AMEND, .check = check_track_or_file}, ),
    .check = check_transition,
};

static void check_track(const field *at) {
    bell_check_definition(at, "track", game_has_track);
    bell_warn_of_idle_track(at);
    check_intro(at);
    if (source_count(at) + bell_has(at, "stems") + bell_has(at, "playlist") != 1)
        bell_complain(at, BELL_ERROR_FORMAT, NULL,
                      "it needs one of \"file\", \"clip\", \"stems\" and \"playlist\"");
}

static const field_shape track_shape = {
    "track",
    RULES(SOURCE_RULES,
          {"stems", RULE_LIST, FROM(1, BELL_MAX_STEMS), OF(.kind = RULE_OBJECT, .shape = &stem_shape)},
          {"playlist", RULE_LIST, FROM(1, BELL_MAX_PLAYLIST_TRACKS),
           OF(.kind = RULE_TEXT, .check = check_track_or_file)},
          MARKERS_RULE, {"bus", RULE_NAME, .check = bell_check_bus_name},
          {"transitions", RULE_LIST, FROM(0, BELL_MAX_TRANSITIONS),
           OF(.kind = RULE_OBJECT, .shape = &transition_shape)},
          {OPTIONS(bell_track_table)}, {"storage", RULE_AMEND, .lacks_default = true}, ),
    .check = check_track,
};

// It is opened now, so that a missing file is found with the bank and a play does not wait for its head.
static void open_file(const field *file) {
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_revision_load_clip(file, bell_field_path(file), &options);
}

static void open_files(const field *object) {
    const field file = bell_field(object, "file"), intro = bell_field(object, "intro");
    open_file(&file);
    open_file(&intro);
}

static void prepare(const field *section) {
    EACH_FIELD (entry, section) {
        const field stems = bell_field(&entry, "stems"), playlist = bell_field(&entry, "playlist"),
                    transitions = bell_field(&entry, "transitions");
        open_files(&entry);
        EACH_ITEM (stem, &stems)
            open_files(&stem);
        EACH_ITEM (item, &playlist)
            if (names_file(&item))
                open_file(&item);
        EACH_ITEM (transition, &transitions) {
            const field bridge = bell_field(&transition, "bridge");
            if (names_file(&bridge))
                open_file(&bridge);
        }
    }
}

static const char *source_of(const field *object, const char *file_field, const char *clip_field) {
    const field file = bell_field(object, file_field);
    return file.value ? bell_field_path(&file) : bell_string_in(object->value, clip_field);
}

// Room for the items of a list. It is NULL if there are none, or after a failure is recorded.
static void *room_for(const field *list, size_t item_bytes, uint32_t *count) {
    const uint32_t wanted = (uint32_t)bell_value_get_count(list->value);
    void *items = wanted ? bell_field_allocate(list, wanted, item_bytes) : NULL;
    *count = items ? wanted : 0;
    return items;
}

static void read_lists(const field *entry, bell_track_options *options) {
    const field markers = bell_field(entry, "markers"), transitions = bell_field(entry, "transitions"),
                playlist = bell_field(entry, "playlist");
    bell_timed_marker *marker = room_for(&markers, sizeof *marker, &options->marker_count);
    bell_transition *transition = room_for(&transitions, sizeof *transition, &options->transition_count);
    const char **track = (const char **)room_for(&playlist, sizeof *track, &options->playlist_count);
    options->markers = marker;
    options->transitions = transition;
    options->playlist = track;
    for (uint32_t i = 0; i < options->marker_count; i++)
        bell_shape_read(bell_item(&markers, i).value, &bell_marker_shape, &marker[i]);
    for (uint32_t i = 0; i < options->transition_count; i++) {
        const field item = bell_item(&transitions, i), bridge = bell_field(&item, "bridge");
        transition[i] = bell_transition_defaults();
        bell_shape_read(item.value, &transition_shape, &transition[i]);
        transition[i].bridge = track_or_file(&bridge);
    }
    for (uint32_t i = 0; i < options->playlist_count; i++) {
        const field item = bell_item(&playlist, i);
        track[i] = track_or_file(&item);
    }
}

static bell_result declare(const field *entry) {
    const field list = bell_field(entry, "stems");
    bell_stem stems[BELL_MAX_STEMS];
    const char *intros[BELL_MAX_STEMS];
    bell_track_options options = bell_track_defaults();
    bell_shape_read(entry->value, &track_shape, &options);
    options.storage = bell_storage_at(entry, true);
    options.source = source_of(entry, "file", "clip");
    options.intro = source_of(entry, "intro", "intro_clip");
    options.stems = stems;
    options.stem_intros = intros;
    EACH_ITEM (item, &list) {
        intros[item.index] = source_of(&item, "intro", "intro_clip");
        if (intros[item.index])
            options.stem_intro_count = (uint32_t)bell_value_get_count(list.value);
        stems[item.index] = (bell_stem){.source = source_of(&item, "file", "clip"), .gain = 1};
        bell_shape_read(item.value, &stem_shape, &stems[options.stem_count++]);
    }
    read_lists(entry, &options);
    if (bell_has(entry, "bus"))
        BELL_TRY(bell_bus_find(bell_engine_of(entry), bell_string_in(entry->value, "bus"), &options.bus));
    return bell_track_declare(bell_engine_of(entry), entry->name, &options);
}

// Another bank may have taken its bus away and made it again.
static bool has_new_bus(const field *entry) {
    const bell_engine *engine = bell_engine_of(entry);
    const music_track *track = bell_track_find(engine, entry->name);
    return track &&
           track->options.bus.id != bell_kit_find_bus(engine, bell_string_in(entry->value, "bus")).id;
}

static void commit(const field *section, const field *old) {
    bell_engine *engine = bell_engine_of(section);
    EACH_FIELD (entry, section)
        if (!bell_value_equals(entry.value, bell_value_get_field(old->value, entry.name)) ||
            has_new_bus(&entry) || bell_has_new_storage(section, old))
            bell_succeeds(&entry, declare(&entry));
    EACH_FIELD (entry, old)
        if (!bell_value_get_field(section->value, entry.name) && bell_track_exists(engine, entry.name))
            bell_track_remove(engine, entry.name);
    // A track's clips, and the tracks that it names, may have changed even if it has not.
    const bool are_declared = !section->file->problem_count;
    EACH_FIELD (entry, section)
        if (are_declared && bell_track_exists(engine, entry.name))
            bell_succeeds(&entry, bell_track_try(engine, entry.name));
}

const bank_section bell_tracks_section = {
    {"tracks", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &track_shape)},
    .prepare = prepare,
    .commit = commit,
};
