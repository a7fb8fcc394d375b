// The "tracks" of a bank.
#include "documents/bank/revision.h"

#include "kits/music/music.h"

#define SOURCE_RULES                                                                                         \
    {"file", .kind = RULE_TEXT}, {                                                                           \
        "clip", RULE_NAME, .check = bell_check_clip_name                                                     \
    }

static bool game_has_track(const revision *from, const char *name) {
    const music_state *music = bell_music_find(from->engine);
    return music && bell_name_map_get(&music->tracks, name);
}

void bell_check_track_name(const field *at) {
    if (!bell_revision_knows_clip(bell_revision_of(at), bell_value_get_string(at->value)))
        bell_check_reference(at, "tracks", "track", game_has_track);
}

void bell_check_music_name(const field *at) {
    bell_succeeds(at,
                  bell_music_check_name(bell_engine_of(at), "the name", bell_value_get_string(at->value)));
}

static int source_count(const field *at) {
    return !!bell_value_get_field(at->value, "file") + !!bell_value_get_field(at->value, "clip");
}

static void check_stem(const field *at) {
    const char *name = bell_string_in(at->value, "name");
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

static void check_track(const field *at) {
    bell_check_definition(at, "track", game_has_track);
    bell_warn_of_idle_track(at);
    if (source_count(at) + !!bell_value_get_field(at->value, "stems") != 1)
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "it needs one of \"file\", \"clip\" and \"stems\"");
}

static const field_shape track_shape = {
    "track",
    RULES(SOURCE_RULES,
          {"stems", RULE_LIST, FROM(1, BELL_MAX_STEMS), OF(.kind = RULE_OBJECT, .shape = &stem_shape)},
          {OPTIONS(bell_track_table)}, ),
    .check = check_track,
};

// The headers are read now, so that a missing file is found with the bank and a play does not wait for them.
static void open_file(const field *object) {
    const field file = bell_field(object, "file");
    bell_clip_options options = bell_clip_defaults();
    options.stream = true;
    bell_revision_load_clip(&file, bell_field_path(&file), &options);
}

static void prepare(const field *section) {
    EACH_FIELD (entry, section) {
        const field stems = bell_field(&entry, "stems");
        open_file(&entry);
        EACH_ITEM (stem, &stems)
            open_file(&stem);
    }
}

static const char *source_of(const field *object) {
    const field file = bell_field(object, "file");
    return file.value ? bell_field_path(&file) : bell_string_in(object->value, "clip");
}

// Whether its loop and its stems fit its clips, which may have changed even if the track has not.
static bell_result dry_run(bell_engine *engine, const char *name) {
    const bell_music_options options = bell_music_defaults();
    performance *piece;
    BELL_TRY(bell_performance_make(engine, bell_name_map_get(&bell_music_find(engine)->tracks, name),
                                   &options, &piece));
    bell_performance_remove(engine, &piece, 0);
    return BELL_OK;
}

static bell_result declare(const field *entry) {
    const field list = bell_field(entry, "stems");
    bell_stem stems[BELL_MAX_STEMS];
    bell_track_options options = bell_track_defaults();
    bell_shape_read(entry->value, &track_shape, &options);
    options.source = source_of(entry);
    options.stems = stems;
    EACH_ITEM (item, &list) {
        stems[options.stem_count] = (bell_stem){.source = source_of(&item), .gain = 1};
        bell_shape_read(item.value, &stem_shape, &stems[options.stem_count++]);
    }
    return bell_track_declare(bell_engine_of(entry), entry->name, &options);
}

static void commit(const field *section, const field *old) {
    bell_engine *engine = bell_engine_of(section);
    EACH_FIELD (entry, section)
        if (bell_value_equals(entry.value, bell_value_get_field(old->value, entry.name)) ||
            bell_succeeds(&entry, declare(&entry)))
            bell_succeeds(&entry, dry_run(engine, entry.name));
    EACH_FIELD (entry, old)
        if (!bell_value_get_field(section->value, entry.name) && bell_track_exists(engine, entry.name))
            bell_track_remove(engine, entry.name);
}

const bank_section bell_tracks_section = {
    {"tracks", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &track_shape)},
    .prepare = prepare,
    .commit = commit,
};
