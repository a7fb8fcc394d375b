// The clips of a bank's trees. Each is loaded or found once, however many nodes play it.
#include "documents/bank/groundwork.h"
#include "documents/bank/trees.h"

static bell_clip number_of(const field *at, source_kind kind) {
    groundwork *work = bell_groundwork_of(at);
    if (!work)
        return (bell_clip){0};
    const char *text = bell_value_get_string(at->value);
    id_table *numbers = kind == SOURCE_RECIPE ? NULL : &work->source_numbers[kind];
    const uint64_t number = numbers ? bell_table_get(numbers, BELL_NAME_KEY(text)) : 0;
    if (number)
        return (bell_clip){number};
    const field *place = bell_field_keep(at, &work->memory);
    if (!place || !BELL_RESERVE(work->memory.allocator, work->sources, work->sources.count + 1) ||
        (numbers && !bell_table_reserve(numbers, work->memory.allocator, 1))) {
        bell_complain(at, BELL_ERROR_MEMORY, NULL, "no memory to read it");
        return (bell_clip){0};
    }
    work->sources.items[work->sources.count++] = (tree_source){kind, place};
    if (numbers)
        bell_table_put(numbers, BELL_NAME_KEY(text), work->sources.count);
    return (bell_clip){work->sources.count};
}

static bool node_says(const field *member, const char *flag) {
    return bell_value_get_flag(bell_value_get_field(member->parent->value, flag));
}

bell_clip bell_number_tree_file(const field *file) {
    const bool is_stream = node_says(file, "stream");
    return number_of(
        file, (source_kind)((is_stream ? SOURCE_STREAM : SOURCE_FILE) + bell_storage_at(file, is_stream)));
}

bell_clip bell_number_tree_clip(const field *name) {
    return number_of(name, SOURCE_NAME);
}

void bell_note_tree_file(const field *file) {
    bell_number_tree_file(file);
}

void bell_note_tree_recipe(const field *recipe) {
    number_of(recipe, SOURCE_RECIPE);
}

static field place_of(const tree_source *source, const field *cues) {
    field place = *source->place;
    place.file = cues->file;
    return place;
}

// The engine renders a node's recipe itself, so only a rehearsal asks for it.
void bell_prepare_trees(const field *cues) {
    revision *bank = bell_revision_of(cues);
    const uint32_t count = bank->work ? bank->work->sources.count : 0;
    bank->tree_clips = count ? bell_field_allocate(cues, count, sizeof *bank->tree_clips) : NULL;
    bell_clip_options options = bell_clip_defaults();
    for (uint32_t i = 0; bank->tree_clips && i < count; i++) {
        const tree_source *source = &bank->work->sources.items[i];
        const field at = place_of(source, cues);
        options.stream = source->kind >= SOURCE_STREAM;
        if (source->kind < SOURCE_NAME)
            bank->tree_clips[i] = bell_revision_load_clip(&at, bell_field_path(&at), &options);
        else if (source->kind == SOURCE_RECIPE && bank->is_rehearsal)
            bell_revision_load_recipe(&at, node_says(&at, "loop") ? BELL_RECIPE_DRONE : BELL_RECIPE_ONE_SHOT,
                                      NULL);
    }
}

void bell_declare_with_trees(const field *cues, const bell_cue_declaration *list, size_t count) {
    const revision *bank = bell_revision_of(cues);
    const uint32_t clip_count = bank->work ? bank->work->sources.count : 0;
    for (uint32_t i = 0; i < clip_count; i++) {
        const tree_source *source = &bank->work->sources.items[i];
        if (source->kind != SOURCE_NAME)
            continue;
        const field name = place_of(source, cues);
        if (!bell_succeeds(
                &name, bell_clip_find(bank->engine, bell_value_get_string(name.value), &bank->tree_clips[i])))
            return;
    }
    bell_succeeds(cues, bell_kit_declare_drafts(bank->engine, list, bank->work ? bank->work->drafts : NULL,
                                                count, bank->tree_clips, clip_count));
}
