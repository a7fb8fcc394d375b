// Opens a scene: its engine, its banks and its settings.
#include "documents/scene/state.h"

#define AT(member) STORED_IN(scene_settings, member)

// A scene is rendered offline, so its clips may take more memory than a game's.
#define SCENE_CLIP_MEBIBYTES 2048

typedef struct scene_settings {
    bell_engine_options engine;
    bell_listener listener;
    uint32_t panning, voice_budget, seed, clip_mebibytes, effect_mebibytes;
} scene_settings;

static bool is_layout(double channel_count) {
    return channel_count != 3 && channel_count != 5 && channel_count != 7;
}

static void check_channels(const field *at) {
    if (!is_layout(bell_value_get_number(at->value)))
        bell_complain(at, BELL_ERROR_ARGUMENT, NULL, "is %g, but must be 1, 2, 4, 6 or 8",
                      bell_value_get_number(at->value));
}

const field_shape bell_scene_shape = {
    "scene",
    RULES(
        {.kind = RULE_INCLUDE, .shape = &bell_bank_shape},
        {"seconds", RULE_DOUBLE, .is_required = true, FROM(0, BELL_MAX_SCENE_SECONDS)},
        {OPTIONS(bell_engine_table), AT(engine)}, {"channels", RULE_AMEND, .check = check_channels},
        {"banks", RULE_LIST, OF(.kind = RULE_TEXT)},
        {"listener", RULE_OBJECT, AT(listener), .shape = &bell_listener_shape},
        {"profile", RULE_NAME, .check = bell_check_profile_name},
        {"panning", RULE_CHOICE, AT(panning), .choices = bell_panning_names + 1}, {"hrtf", .kind = RULE_TEXT},
        {"voice_budget", RULE_WHOLE, AT(voice_budget), WITHIN(VOICE_BUDGET_RANGE)},
        {"clip_budget_mib", RULE_WHOLE, AT(clip_mebibytes), FROM(1, MEBIBYTE), DEFAULT(SCENE_CLIP_MEBIBYTES)},
        {"effect_budget_mib", RULE_WHOLE, AT(effect_mebibytes), FROM(1, MEBIBYTE),
         DEFAULT(DEFAULT_EFFECT_MEBIBYTES)},
        {"seed", RULE_WHOLE, AT(seed), WITHIN(UINT32_RANGE), DEFAULT(0)},
        {"timeline", RULE_LIST, OF(.kind = RULE_OBJECT, .shape = &bell_action_shape)}, ),
};

void bell_scene_options_init(bell_scene_options *options, size_t size) {
    bell_options_fill(&bell_scene_table, options, size);
}

// Wrong values are passed over here and reported by the check, which needs an engine.
static scene_settings read_settings(const bell_value *root, const bell_scene_options *options) {
    scene_settings settings = {bell_engine_defaults(), bell_listener_defaults(),
                               .clip_mebibytes = SCENE_CLIP_MEBIBYTES,
                               .effect_mebibytes = DEFAULT_EFFECT_MEBIBYTES};
    bell_shape_read(root, &bell_scene_shape, &settings);
    bell_engine_options *engine = &settings.engine;
    engine->channel_count = is_layout(engine->channel_count) ? engine->channel_count : 2;
    engine->output = BELL_OUTPUT_OFFLINE;
    engine->isa = options->isa;
    engine->allocator = options->allocator;
    engine->file_system = options->file_system;
    engine->max_clip_bytes = (uint64_t)settings.clip_mebibytes * MEBIBYTE;
    engine->max_effect_bytes = (uint64_t)settings.effect_mebibytes * MEBIBYTE;
    return settings;
}

static void pass_on_problem(const bell_error *problem, void *file) {
    bell_reading_record(file, problem);
}

static void load_banks(revision *bank) {
    const field list = bell_field(&bank->root, "banks");
    bell_bank_options options = bell_bank_defaults();
    options.on_problem = pass_on_problem;
    options.user = &bank->file;
    EACH_ITEM (item, &list) {
        const char *path = bell_field_path(&item);
        const bell_result result = path ? bell_bank_load(bank->engine, path, &options, NULL) : BELL_OK;
        if (!bank->file.problem_count)
            bell_succeeds(&item, result);
    }
}

static void apply_settings(bell_scene *scene, const scene_settings *settings) {
    const field *root = &scene->bank->root;
    const field hrtf = bell_field(root, "hrtf"), profile_name = bell_field(root, "profile");
    const char *hrtf_path = bell_field_path(&hrtf);
    if (hrtf_path)
        bell_succeeds(&hrtf, bell_load_hrtf(scene->engine, hrtf_path));
    if (scene->bank->file.problem_count)
        return;
    const bell_listener *listener = &settings->listener;
    scene->listener =
        bell_pose_still(listener->position, listener->forward, listener->up, listener->velocity);
    bell_set_listener(scene->engine, listener);
    bell_profile profile;
    bell_set_default_profile(scene->engine, bell_read_profile(&profile_name, &profile));
    bell_set_panning(scene->engine, BELL_PANNING_HRTF + settings->panning);
    bell_set_cue_seed(scene->engine, settings->seed);
    if (bell_value_get_field(root->value, "voice_budget"))
        bell_set_voice_budget(scene->engine, settings->voice_budget);
    scene->frame_count = bell_scene_frame_at(scene, bell_number_in(root->value, "seconds", 0));
}

// A render with a hole in it must not pass for a good one.
static void fail_with_stream(bell_engine *engine, const bell_event *event, void *file) {
    (void)engine;
    bell_reading_record(file, event->error);
}

static void prepare(revision *bank, const scene_settings *settings) {
    bell_scene *scene = bank->scene = bell_field_allocate(&bank->root, 1, sizeof *scene);
    if (!scene || !bell_revision_check_version(bank))
        return;
    const uint32_t rate = settings->engine.sample_rate, smooth_frames = (rate + 50) / 100;
    *scene = (bell_scene){.engine = bank->engine,
                          .bank = bank,
                          .rate = rate,
                          .channel_count = settings->engine.channel_count,
                          .timeline = bell_field(&bank->root, "timeline"),
                          .glide_frames = (smooth_frames + BELL_BLOCK_FRAMES - 1) / BELL_BLOCK_FRAMES *
                                          BELL_BLOCK_FRAMES};
    bank->store->is_for_scene = true;
    bell_succeeds(&bank->root,
                  bell_subscribe(bank->engine, BELL_EVENT_STREAM_FAILED, fail_with_stream, &bank->file));
    load_banks(bank);
    // Without its banks, most names in the scene would be reported as unknown.
    if (!bank->file.problem_count)
        bell_keys_collect(scene);
    if (bank->file.problem_count)
        return;
    bell_revision_prepare(bank, &bell_scene_shape);
    const field listener = bell_field(&bank->root, "listener");
    bell_succeeds(&listener, bell_set_listener(scene->engine, &settings->listener));
    bell_timeline_sort(scene);
    apply_settings(scene, settings);
}

// It takes over the document.
static bell_result load(bell_engine *engine, const char *path, bell_document *document,
                        const bell_scene_options *options, const scene_settings *settings,
                        bell_scene **scene) {
    if (options->on_engine)
        options->on_engine(engine, options->user);
    revision *bank;
    BELL_TRY(bell_revision_open(engine, path, document, options->on_problem, options->user, &bank));
    prepare(bank, settings);
    BELL_TRY(bell_revision_commit(bank));
    *scene = bank->scene;
    return BELL_OK;
}

bell_result bell_scene_open(const char *path, const bell_scene_options *given, bell_scene **scene,
                            bell_error *error) {
    if (!scene) {
        bell_kit_fail(error, BELL_ERROR_ARGUMENT, NULL, "scene is NULL");
        return BELL_ERROR_ARGUMENT;
    }
    *scene = NULL;
    bell_scene_options options;
    BELL_TRY(bell_options_read(&bell_scene_table, &options, given, error));
    bell_error own_error;
    error = error ? error : &own_error;
    bell_document *document;
    if (bell_document_load(path, options.allocator, options.file_system, &document, error) != BELL_OK) {
        if (options.on_problem)
            options.on_problem(error, options.user);
        return error->code;
    }
    const scene_settings settings = read_settings(bell_document_get_root(document), &options);
    bell_engine *engine;
    if (bell_open(&settings.engine, &engine, error) != BELL_OK) {
        bell_document_close(document);
        return error->code;
    }
    if (load(engine, path, document, &options, &settings, scene) == BELL_OK)
        return BELL_OK;
    *error = *bell_last_error(engine);
    bell_close(engine);
    return error->code;
}

void bell_scene_close(bell_scene *scene) {
    if (scene)
        bell_close(scene->engine);
}

bell_engine *bell_scene_get_engine(const bell_scene *scene) {
    return scene ? scene->engine : NULL;
}

uint64_t bell_scene_get_frame_count(const bell_scene *scene) {
    return scene ? scene->frame_count : 0;
}
