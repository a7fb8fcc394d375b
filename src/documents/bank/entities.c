// Components in JSON: the "entities" of a bank, and bell_entity_load.
#include "documents/bank/world.h"

#include "documents/bank/trees.h"
#include "kits/entities/entity.h"

#define AT(member) STORED_IN(entity_draft, member)

/// An entity's description, with what it points to.
typedef struct entity_draft {
    bell_entity_options options;
    bell_play_options play;
    bell_clip_options clip;
    bell_profile profile;
    bell_send sends[BELL_MAX_VOICE_SENDS];
    bell_dial_value dials[BELL_MAX_PLAY_DIALS];
    float transform[16];
    bell_vec3 velocity;
} entity_draft;

static void check_source(const field *at) {
    static const char *const sounds[] = {"file", "guid", "clip", "cue"};
    size_t count = 0;
    for (size_t i = 0; i < BELL_COUNT_OF(sounds); i++)
        count += bell_value_get_field(at->value, sounds[i]) != NULL;
    const bell_value *spatial = bell_value_get_field(at->value, "spatial");
    if (count != 1)
        bell_complain(at, BELL_ERROR_FORMAT, NULL,
                      "it needs exactly one of \"file\", \"guid\", \"clip\" and \"cue\"");
    if (bell_value_get_field(at->value, "stream") && !bell_value_get_field(at->value, "file"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"stream\" is for a \"file\"");
    if (bell_has(at, "background") && !bell_has(at, "file") && !bell_has(at, "guid"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "\"background\" is for a \"file\" or a \"guid\"");
    if (bell_value_get_field(at->value, "pan") && (!spatial || bell_value_get_flag(spatial)))
        bell_complain(at, BELL_ERROR_ARGUMENT, "Set \"spatial\" to false.",
                      "a source in the world has no \"pan\"");
    if (bell_value_get_field(at->value, "profile") && bell_value_get_field(at->value, "own_profile"))
        bell_complain(at, BELL_ERROR_FORMAT, NULL, "it has both \"profile\" and \"own_profile\"");
    bell_check_loop_points(at);
    bell_warn_of_idle_source(at);
}

static const field_shape source_shape = {
    "source",
    RULES({"file", .kind = RULE_TEXT}, {"guid", .kind = RULE_TEXT},
          {"clip", RULE_NAME, .check = bell_check_clip_name},
          {OPTIONS(bell_clip_table), AT(clip), WITHOUT("on_demand")},
          {"background", RULE_AMEND, .lacks_default = true}, {"storage", RULE_AMEND, .lacks_default = true},
          {"head", RULE_AMEND, .lacks_default = true},
          {OPTIONS(bell_entity_table), AT(options), WITHOUT("listener")},
          {"cue", RULE_AMEND, .check = bell_check_cue_name},
          {"own_profile", RULE_OBJECT, .shape = &bell_profile_shape},
          // The entity supplies these itself.
          {OPTIONS(bell_play_table), AT(play),
           WITHOUT("key", "position", "direction", "velocity", "restart", "crossfade", "wait")},
          {.kind = RULE_INCLUDE, .shape = &bell_voice_shape}, ),
    .check = check_source,
};

static const field_shape entity_shape = {
    "entity",
    RULES({"source", RULE_OBJECT, .shape = &source_shape, .is_stored = true},
          {OPTIONS(bell_entity_table), AT(options), ONLY("listener")},
          {"velocity", RULE_VECTOR, AT(velocity), WITHIN(COORDINATE_RANGE)},
          {.kind = RULE_INCLUDE, .shape = &bell_place_shape}, ),
    .check = bell_check_place,
};

// The revision has a hold on a clip that is loaded here. A failure is recorded and gives null.
static bell_clip load_clip(const field *source, const bell_clip_options *options) {
    const field file = bell_field(source, "file"), guid = bell_field(source, "guid");
    if (!bell_value_get_string(guid.value))
        return bell_revision_load_clip(&file, bell_field_path(&file), options);
    if (bell_revision_of(source)->pack.id)
        return bell_revision_load_asset(&guid, options);
    bell_complain(&guid, BELL_ERROR_NOT_FOUND, NULL, "there is no pack to find it in");
    return (bell_clip){0};
}

static void read_entity(const field *entity, bool background, entity_draft *draft) {
    const field source = bell_field(entity, "source");
    *draft = (entity_draft){
        .options = bell_entity_defaults(), .play = bell_play_defaults(), .clip = bell_clip_defaults()};
    draft->clip.background = background;
    bell_shape_read(entity->value, &entity_shape, draft);
    draft->options.velocity = bell_has(entity, "velocity") ? &draft->velocity : NULL;
    draft->options.clip = load_clip(&source, &draft->clip);
    draft->options.transform = bell_read_place(entity->value, NULL, draft->transform);
}

static bell_result attach(const field *entity, uint64_t id, entity_draft *draft) {
    bell_engine *engine = bell_engine_of(entity);
    const field source = bell_field(entity, "source"), profile = bell_field(&source, "profile");
    const char *clip = bell_string_in(source.value, "clip"), *bus = bell_string_in(source.value, "bus");
    const bell_value *own_profile = bell_value_get_field(source.value, "own_profile");
    if (clip)
        BELL_TRY(bell_clip_find(engine, clip, &draft->options.clip));
    if (bus)
        BELL_TRY(bell_bus_find(engine, bus, &draft->play.bus));
    draft->profile = bell_profile_from(own_profile);
    draft->play.profile = own_profile ? &draft->profile : bell_read_profile(&profile, &draft->profile);
    draft->play.placement =
        bell_value_get_field(source.value, "pan") ? BELL_PLACEMENT_PANNED : BELL_PLACEMENT_DIRECT;
    draft->play.sends = draft->sends;
    draft->play.send_count = bell_read_sends(source.value, draft->sends);
    draft->play.dials = draft->dials;
    draft->play.dial_count = bell_read_dial_values(&source, draft->dials);
    draft->options.play = &draft->play;
    return bell_entity_attach(engine, id, &draft->options);
}

void bell_entity_load_options_init(bell_entity_load_options *options, size_t size) {
    bell_options_fill(&bell_entity_load_table, options, size);
}

// The components are read as if they were a bank, so that they can use the names that banks define.
bell_result bell_entity_load(bell_engine *engine, uint64_t entity, const bell_value *components,
                             const bell_entity_load_options *given) {
    if (!engine)
        return BELL_ERROR_ARGUMENT;
    bell_entity_load_options options;
    BELL_TRY(bell_options_read(&bell_entity_load_table, &options, given, bell_kit_error(engine)));
    revision *context;
    BELL_TRY(
        bell_revision_open(engine, options.path ? options.path : "components", NULL, NULL, NULL, &context));
    context->root.value = components;
    context->pack = options.pack;
    entity_draft draft;
    bell_field_check(&context->root, &(field_rule){.kind = RULE_OBJECT, .shape = &entity_shape});
    if (!context->file.problem_count)
        read_entity(&context->root, options.background, &draft);
    if (!context->file.problem_count) {
        draft.options.transform = options.transform ? options.transform : draft.options.transform;
        if (draft.options.velocity && !draft.options.transform)
            bell_complain(&context->root, BELL_ERROR_FORMAT,
                          "Give it a \"position\", or the call a transform.",
                          "a \"velocity\" needs a place to go with");
        else
            bell_succeeds(&context->root, attach(&context->root, entity, &draft));
    }
    const bell_error problem = context->file.first_problem;
    context->pack.id = 0;
    bell_revision_close(context);
    if (problem.code != BELL_OK)
        *bell_kit_error(engine) = problem;
    return problem.code;
}

// An id is a name because a JSON number cannot hold 64 bits. Each has one spelling, so none can come twice.
static bool read_id(const char *name, uint64_t *id) {
    *id = 0;
    for (const char *digit = name; *digit; digit++) {
        const uint64_t value = (uint64_t)(*digit - '0');
        if (value > 9 || *id > (UINT64_MAX - value) / 10)
            return false;
        *id = *id * 10 + value;
    }
    return name[0] != '0' || name[1] == 0;
}

static bool game_has_entity(const revision *from, const char *name) {
    uint64_t id;
    return read_id(name, &id) && bell_entity_exists(from->engine, id);
}

static void check_entity(const field *at) {
    uint64_t id;
    if (read_id(at->name, &id))
        bell_check_definition(at, "entity", game_has_entity);
    else
        bell_complain(at, BELL_ERROR_FORMAT, NULL,
                      "an entity's name must be its id: a 64-bit number in decimal");
}

// Null for a clip that this revision changes, since its name stands for the old samples until the commit.
static bell_clip find_settled_clip(const revision *next, const char *name) {
    const bell_value *before =
        bell_value_get_field(bell_value_get_field(next->replaces->root.value, "clips"), name);
    bell_clip clip = {0};
    if (bell_clip_exists(next->engine, name) &&
        (!before || bell_value_equals(before, bell_revision_look_up(next, "clips", name))))
        bell_clip_find(next->engine, name, &clip);
    return clip;
}

// A source that loops its cue needs the drones of that cue's recipes, which would otherwise be rendered as it
// starts.
static void rehearse_drones(const field *sound, uint32_t depth) {
    static const char *const lists[] = {"layers", "random", "switch"};
    if (!sound->value || depth > BELL_MAX_TREE_DEPTH)
        return;
    const field recipe = bell_field(sound, "recipe"), root = bell_field(sound, "sound");
    bell_revision_load_recipe(&recipe, BELL_RECIPE_DRONE, NULL);
    rehearse_drones(&root, depth + 1);
    for (size_t i = 0; i < BELL_COUNT_OF(lists); i++) {
        const field children = bell_field(sound, lists[i]);
        EACH_ITEM (child, &children)
            rehearse_drones(&child, depth + 1);
    }
}

static void prepare(const field *section) {
    entity_draft draft;
    EACH_FIELD (entity, section) {
        const field source = bell_field(&entity, "source");
        const char *clip = bell_string_in(source.value, "clip");
        read_entity(&entity, false, &draft);
        field cue = bell_field(&source, "cue");
        cue.value =
            bell_revision_look_up(bell_revision_of(section), "cues", bell_value_get_string(cue.value));
        if (draft.play.loop && bell_revision_of(section)->is_rehearsal)
            rehearse_drones(&cue, 0);
        if (bell_has(&source, "loop_start"))
            bell_check_loop_start(&source, clip ? find_settled_clip(bell_revision_of(section), clip)
                                                : draft.options.clip);
    }
}

// An entity stays where the game has moved it unless its place is edited, and stays detached unless it is.
static void commit_entity(const field *entity, const bell_value *before) {
    const uint32_t problem_count = entity->file->problem_count;
    uint64_t id;
    entity_draft draft;
    float old_place[16];
    read_id(entity->name, &id);
    const bool is_attached = bell_entity_exists(bell_engine_of(entity), id);
    if (!is_attached && bell_value_equals(entity->value, before))
        return;
    read_entity(entity, false, &draft);
    bell_read_place(before, NULL, old_place);
    const bell_value *velocity = bell_value_get_field(entity->value, "velocity"),
                     *old_velocity = bell_value_get_field(before, "velocity");
    bool has_moved =
        !is_attached || ((velocity || old_velocity) && !bell_value_equals(velocity, old_velocity));
    for (int i = 0; i < 16; i++)
        has_moved |= old_place[i] != draft.transform[i];
    draft.options.transform = has_moved ? draft.transform : NULL;
    if (entity->file->problem_count == problem_count)
        bell_succeeds(entity, attach(entity, id, &draft));
}

// New entities go first, so that a refused one has not cost an old one its voice.
static void commit(const field *section, const field *old) {
    const uint32_t problem_count = section->file->problem_count;
    const name_list names = bell_names_of(section);
    for (int takes_old = 0; takes_old < 2 && section->file->problem_count == problem_count; takes_old++) {
        for (uint32_t i = 0; i < names.count; i++) {
            const field entity = bell_field(section, names.names[i]);
            const bell_value *before = bell_value_get_field(old->value, entity.name);
            if ((before != NULL) == takes_old)
                commit_entity(&entity, before);
        }
    }
}

static void finish(const field *section, const field *old) {
    uint64_t id;
    EACH_FIELD (entity, old)
        if (!bell_value_get_field(section->value, entity.name) && read_id(entity.name, &id) &&
            bell_entity_exists(bell_engine_of(section), id))
            bell_entity_detach(bell_engine_of(section), id);
}

const bank_section bell_entities_section = {
    {"entities", RULE_MAP, OF(.kind = RULE_OBJECT, .shape = &entity_shape, .check = check_entity)},
    .prepare = prepare,
    .commit = commit,
    .finish = finish,
};
