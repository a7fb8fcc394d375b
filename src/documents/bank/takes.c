// The takes of a bank's cues: clips that they name, a file of their own, and files that are named after them.
#include "documents/bank/revision.h"

typedef struct loaded_take {
    bell_clip clip;
    struct loaded_take *next;
} loaded_take;

/// The takes that were loaded for each cue, last first.
typedef struct cue_takes {
    name_list cues;
    loaded_take *lists[];
} cue_takes;

static void load_take(const field *at, const char *cue, const char *path, const bell_clip_options *options) {
    cue_takes *takes = bell_revision_of(at)->cue_takes;
    loaded_take *take = path ? bell_field_allocate(at, 1, sizeof *take) : NULL;
    if (!take)
        return;
    loaded_take **list = &takes->lists[bell_names_find(&takes->cues, cue)];
    *take = (loaded_take){bell_revision_load_clip(at, path, options), *list};
    *list = take;
}

static void check_takes(const field *section) {
    if (!bell_value_get_field(section->value, "folder") == !bell_value_get_field(section->value, "files"))
        bell_complain(section, BELL_ERROR_FORMAT, NULL,
                      "it needs either a \"folder\" or a list of \"files\"");
}

static const field_shape takes_shape = {
    "takes",
    RULES({"folder", .kind = RULE_TEXT}, {"files", RULE_LIST, OF(.kind = RULE_TEXT)},
          {OPTIONS(bell_take_table)}, {"background", RULE_AMEND, DEFAULT(false)},
          {"storage", RULE_AMEND, .lacks_default = true}, ),
    .check = check_takes,
};

// A bank's takes load with it unless it says otherwise, so that a bad file is among the bank's problems.
static bell_take_options read_options(const field *section) {
    bell_take_options options = bell_take_defaults();
    options.background = false;
    bell_shape_read(section->value, &takes_shape, &options);
    return options;
}

static void take_found(const char *cue, const char *path, const bell_error *near_miss, void *user) {
    const field *section = user;
    const bell_take_options takes = read_options(section);
    bell_clip_options options = bell_clip_defaults();
    options.background = takes.background;
    options.edit = takes.clean ? bell_take_clean : NULL;
    if (bell_value_get_field(bell_revision_look_up(bell_revision_of(section), "cues", cue), "sound"))
        return;
    if (near_miss)
        bell_complain(section, BELL_OK, near_miss->hint, "%s", near_miss->message);
    else
        load_take(section, cue, path, &options);
}

static void find_takes(field *section, const name_list *cues) {
    const field folder = bell_field(section, "folder"), files = bell_field(section, "files");
    const char **paths =
        (const char **)bell_field_allocate(&files, bell_value_get_count(files.value), sizeof *paths);
    if (!paths)
        return;
    bell_take_options options = read_options(section);
    EACH_ITEM (file, &files) {
        paths[options.file_count] = bell_field_path(&file);
        options.file_count += paths[options.file_count] != NULL;
    }
    options.files = files.value ? paths : NULL;
    options.folder = files.value ? NULL : bell_field_path(&folder);
    if (options.files || options.folder)
        bell_succeeds(section, bell_takes_find(bell_engine_of(section), &options, cues->names, cues->count,
                                               take_found, section));
}

const bank_section bell_takes_section = {.rule = {"takes", RULE_OBJECT, .shape = &takes_shape}};

void bell_prepare_takes(const field *cues) {
    const name_list names = bell_names_of(cues);
    cue_takes *takes = bell_field_allocate(cues, 1, sizeof *takes + names.count * sizeof(loaded_take *));
    if (!names.names || !takes)
        return;
    takes->cues = names;
    bell_revision_of(cues)->cue_takes = takes;
    EACH_FIELD (cue, cues) {
        const field file = bell_field(&cue, "file"), recipe = bell_field(&cue, "recipe");
        load_take(&file, cue.name, bell_field_path(&file), NULL);
        if (recipe.value && bell_revision_of(cues)->is_rehearsal)
            bell_revision_load_recipe(&recipe,
                                      bell_value_get_flag(bell_field(&cue, "loop").value)
                                          ? BELL_RECIPE_DRONE
                                          : BELL_RECIPE_ONE_SHOT,
                                      NULL);
    }
    field section = bell_field(cues->parent, "takes");
    if (section.value)
        find_takes(&section, &takes->cues);
    // The game may yet give it takes, so this is only a warning.
    EACH_FIELD (cue, cues)
        if (!cues->file->problem_count && !bell_has(&cue, "recipe") && !bell_has(&cue, "sound") &&
            !bell_value_get_count(bell_field(&cue, "takes").value) &&
            !takes->lists[bell_names_find(&names, cue.name)])
            bell_complain(&cue, BELL_OK, NULL, "it is silent: it has no recipe, and no file or take");
}

const bell_clip *bell_read_takes(const field *cue, uint32_t *count) {
    static const bell_clip none = {0};
    *count = 0;
    if (bell_has(cue, "sound"))
        return &none;
    const cue_takes *takes = bell_revision_of(cue)->cue_takes;
    const loaded_take *loaded = takes->lists[bell_names_find(&takes->cues, cue->name)];
    const field names = bell_field(cue, "takes");
    *count = bell_value_get_count(names.value);
    for (const loaded_take *take = loaded; take; take = take->next)
        ++*count;
    bell_clip *clips = bell_field_allocate(cue, *count, sizeof *clips);
    if (!clips)
        return NULL;
    for (uint32_t place = *count; loaded; loaded = loaded->next)
        clips[--place] = loaded->clip;
    EACH_ITEM (name, &names)
        if (!bell_succeeds(&name, bell_clip_find(bell_engine_of(cue), bell_value_get_string(name.value),
                                                 &clips[name.index])))
            return NULL;
    return clips;
}
