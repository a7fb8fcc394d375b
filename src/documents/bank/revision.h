// A revision is one reading of a bank's file. A section is one of its top-level fields.
//
// A new revision goes through four steps, each for every section in turn:
//
//     check    finds every problem, and changes nothing
//     prepare  gets what is slow or may fail, such as clips, but changes no sound
//     commit   makes the engine follow this revision in place of another
//     finish   does what cannot be undone, and cannot fail
//
// If a commit fails, the old revision is committed again in place of the new one. To unload is to commit a
// revision that has no document. Whichever revision loses is then closed.
//
// A load in the background takes the same four steps, all in one update. But first it **rehearses**: it runs
// every `prepare` on a revision that is then thrown away, to learn what is slow, and has loading threads do
// that. So a section loads in the background with no work of its own, as long as its `prepare` keeps to this:
//
// - It gets its sounds with bell_revision_load_clip and the functions beside it. In a rehearsal they give
//   null and record no problem, so it must go on to the rest after a null.
// - It changes nothing outside its revision. It may run many times, also on a file that failed its check.
// - It asks for all that `commit` will load. Anything else blocks the game, or in a browser starts the load
//   over.
//
// A section may assume that it always runs on the game's thread, that nobody hears what it complains of in a
// rehearsal, and that the engine does not change between the real check and the finish.
//
// The members of a section whose rule `is_checked_ahead` are checked over the updates before that, and not
// again: see groundwork.h. Their checks may ask the engine only which names it has, and only through
// bell_revision_knows and the checks beside it.
//
// To add a section, write its file and add its row to the table in revision.c.
#ifndef BELL_DOCUMENTS_BANK_REVISION_H
#define BELL_DOCUMENTS_BANK_REVISION_H

#include "base/table.h"
#include "documents/schema/rule.h"
#include "kits/common/kit.h"
#include "options/tables.h"

#include <bellcote/bellcote.h>

#include <stdio.h>
#include <string.h>

// In a browser nothing can block. There the page takes a load's steps, through bell_bank_wait, since it must
// have each load's own files at hand, and since a load must end even if the game makes no updates.
#ifdef BELL_NPM_MODULE
#define IS_IN_PAGE true
#else
#define IS_IN_PAGE false
#endif

typedef struct revision revision;

enum {
    BANK_SECTION_COUNT = 16
};

/// Who defines each name of one section, among the revisions in force.
typedef struct section_index {
    const char *section; ///< NULL until the first commit.
    id_table owners;     ///< From a name to the id of its bank.
} section_index;

/// All the banks of one engine.
typedef struct bank_store {
    bell_engine *engine;
    id_table revisions; ///< From a bank's id to the address of its revision in force.
    section_index indexes[BANK_SECTION_COUNT];
    uint64_t last_id;
    struct bank_load *loads; ///< Those in the background, oldest first.
    bool is_committing;      ///< The events of cues may fire meanwhile.
    bool is_for_scene;       ///< Then no clip loads in the background, so that every run sounds the same.
    bell_bus leaving[BELL_MAX_BUSES]; ///< Buses that no bank has any more, but that are still in use.
    uint32_t leaving_count;
    /// What a load in the background has finished with, for the next updates to free. Either may be NULL.
    struct groundwork *spent_work;
    bell_document *spent_document;
} bank_store;

struct revision {
    reading file; ///< First, so that a field leads to its revision. The revision lies in this memory.
    bell_engine *engine;
    bank_store *store;
    bell_document *document;
    field root;
    uint64_t id;                   ///< Of its bank.
    const revision *replaces;      ///< While it is checked and prepared: the one in force. Never NULL then.
    bool reread_audio, background; ///< The bank's options.
    bool is_rehearsal, is_checking_ahead;
    bool has_many_streams;  ///< So many that they are opened on demand.
    size_t committed_count; ///< The sections whose commit has begun.
    bell_pack pack;
    struct held_clip *held_clips;
    struct response_name *responses; ///< Listed only if the bank's "storage" is "encoded".
    struct cue_takes *cue_takes;
    struct groundwork *work;  ///< Until it is committed. May be NULL.
    bell_clip *tree_clips;    ///< For each of the groundwork's sources.
    name_list stems;          ///< Of all its tracks, once a dial has asked.
    struct bell_scene *scene; ///< NULL for a bank.
};

typedef struct bank_section {
    field_rule rule; ///< Its name and form. The rule's checks are the section's.
    /// Optional. It runs even if there are problems, so that its own are listed with them.
    void (*prepare)(const field *section);
    /// Optional. Either value may be missing, and `old` may have been committed only in part. It does nothing
    /// for what is the same in both. A failure is recorded as a problem.
    void (*commit)(const field *section, const field *old);
    /// Optional. It runs once every section has been committed.
    void (*finish)(const field *section, const field *old);
} bank_section;

extern const bank_section bell_profiles_section, bell_pack_section, bell_takes_section, bell_clips_section,
    bell_buses_section, bell_snapshots_section, bell_rules_section, bell_cues_section, bell_tracks_section,
    bell_dials_section;

extern const bank_section bell_regions_section, bell_footsteps_section, bell_entities_section;

extern const bank_section bell_dialogue_section, bell_lines_section, bell_translations_section;

/// The version and the sections.
extern const field_shape bell_bank_shape;

/// The revision in force of a bank, or NULL.
static inline revision *bell_revision_in_force(const bank_store *store, uint64_t id) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the table's ids are addresses
    return (revision *)(uintptr_t)bell_table_get(&store->revisions, &id, sizeof id);
}

/// The revision at a place below `revisions.capacity`, or NULL.
static inline revision *bell_revision_at(const bank_store *store, uint32_t place) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): likewise
    return (revision *)(uintptr_t)store->revisions.entries[place].id;
}

/// The revision that a field belongs to.
static inline revision *bell_revision_of(const field *at) {
    return (revision *)at->file;
}

/// The engine that a field is meant for.
static inline bell_engine *bell_engine_of(const field *at) {
    return bell_revision_of(at)->engine;
}

/// Whether a call on the engine succeeded. If not, its error is recorded as a problem at this place.
static inline bool bell_succeeds(const field *at, bell_result result) {
    if (result != BELL_OK)
        bell_complain_of(at, bell_last_error(bell_engine_of(at)));
    return result == BELL_OK;
}

/// Its state is the engine's bank_store.
extern const bell_kit bell_bank_kit;

/// Makes a revision of a document, which it closes even if it fails, and gives it the id of a new bank. Fails
/// in the engine's last error.
bell_result bell_revision_open(bell_engine *engine, const char *path, bell_document *document,
                               bell_problem_handler *on_problem, void *user, revision **opened);

/// Checks that the file is an object of a version that can be read. If not, nothing else is worth checking.
bool bell_revision_check_version(revision *next);

/// Checks the file against `shape`, and prepares each section.
void bell_revision_prepare(revision *next, const field_shape *shape);

/// Checks the next slice of the sections that are checked ahead, and returns whether that was the last. It
/// must have groundwork.
bool bell_revision_check_ahead(revision *next);

/// Runs each section's `prepare` as a rehearsal.
void bell_revision_rehearse(revision *next, bell_preload *preload);

/// If there has been no problem, puts the revision in force and closes the one that it replaces. Otherwise,
/// or if that fails, closes it and leaves its first problem as the engine's last error.
bell_result bell_revision_commit(revision *next);

/// Gives up all that a revision holds, and frees it.
void bell_revision_close(revision *old);

/// Leaves groundwork, which may be NULL, for a later update to free.
void bell_bank_store_discard(bank_store *store, struct groundwork *work);

/// Frees one thing that was left so. Returns false if there was none.
bool bell_bank_store_sweep(bank_store *store);

/// What a name in a section stands for, in this revision or else in another bank. NULL if none defines it.
const bell_value *bell_revision_look_up(const revision *from, const char *section, const char *name);

/// The same in the revision that `from` is to replace.
const bell_value *bell_revision_look_back(const revision *from, const char *section, const char *name);

/// Offers all the names that bell_revision_look_up would find.
void bell_revision_suggest(const revision *from, const char *section, suggestion *search);

/// Whether the game has made a thing of this name by its own calls.
typedef bool game_has(const revision *from, const char *name);

/// Whether a name may be used: a bank defines it, or the game made it. `has` may be NULL.
bool bell_revision_knows(const revision *from, const char *section, const char *name, game_has *has);

/// For a string that refers to a section: records a problem unless the name may be used.
void bell_check_reference(const field *at, const char *section, const char *noun, game_has *has);

/// For a member of a section: records a problem if another bank or the game has its name. `has` may be NULL.
void bell_check_definition(const field *member, const char *noun, game_has *has);

/// For a section that only one bank may have: records a problem if another has it.
void bell_check_sole_section(const field *section);

// What the sections offer to each other, and to scenes.

/// Checks for a rule whose string names a profile, a clip, a cue, a bus or a snapshot.
void bell_check_profile_name(const field *at);
void bell_check_clip_name(const field *at);
void bell_check_cue_name(const field *at);
void bell_check_bus_name(const field *at);
void bell_check_snapshot_name(const field *at);

/// Checks for a rule whose string names a track or a clip, names a dial, or could name a channel or a stem.
void bell_check_track_name(const field *at);
void bell_check_dial_name(const field *at);
void bell_check_music_name(const field *at);

/// bell_check_bus_name for a name that is not the field's string.
void bell_check_bus_named(const field *at, const char *name);

/// Whether a name may be used as that of a clip, or of a cue.
bool bell_revision_knows_clip(const revision *from, const char *name);
bool bell_revision_knows_cue(const revision *from, const char *name);

/// Reads the profile that a string names into `profile`, and returns that. NULL if the field is missing.
const bell_profile *bell_read_profile(const field *name, bell_profile *profile);

/// A profile's fields, and the profile that they describe.
extern const field_shape bell_profile_shape;
bell_profile bell_profile_from(const bell_value *object);

/// Each warns of the settings of one such object that would do nothing.
void bell_warn_of_idle_profile(const field *at, const bell_profile *profile);
void bell_warn_of_idle_cue(const field *at);
void bell_warn_of_idle_dial(const field *at);
void bell_warn_of_idle_source(const field *at);
void bell_warn_of_idle_layer(const field *at, const bell_layer *layer);
void bell_warn_of_idle_change(const field *at);
void bell_warn_of_idle_region(const field *at);
void bell_warn_of_idle_track(const field *at);

/// The "bus", "profile", "sends" and "dials" of a voice, which need code to read and so are not stored with
/// its options.
extern const field_shape bell_voice_shape;

/// For the fields of a voice: records a problem if its loop is empty, or begins past the end of `clip`.
void bell_check_loop_points(const field *voice);
void bell_check_loop_start(const field *voice, bell_clip clip);

/// What a snapshot sets on one bus.
extern const field_shape bell_bus_values_shape;

/// Reads a map from buses to such values. A failure is recorded and gives NULL.
const bell_snapshot_value *bell_read_bus_values(const field *buses, uint32_t *count);

/// A "storage" that holds for all the files within its object.
#define STORAGE_RULE                                                                                         \
    { "storage", RULE_CHOICE, .choices = bell_storage_names }

/// The "storage" of the nearest object that has one, from `at` outward. If that is the bank's and is
/// "encoded", it does not reach a sound that `resists`, such as a stream.
bell_storage bell_storage_at(const field *at, bool resists);

/// Whether the banks of two sections differ in their "storage".
bool bell_has_new_storage(const field *section, const field *old);

/// Lists the clips that the revision's effects have as their responses.
void bell_revision_find_responses(revision *bank);

/// Whether a clip is among them.
bool bell_revision_has_response(const revision *bank, const char *name);

/// Loads a clip, on which the revision has a hold until it is closed. A failure is recorded and gives null.
bell_clip bell_revision_load_clip(const field *at, const char *path, const bell_clip_options *wanted);

/// The same for the GUID in a string, from the revision's pack.
bell_clip bell_revision_load_asset(const field *guid, const bell_clip_options *wanted);

/// The same for a recipe, if it is there and has passed its check. A cue that is declared with an equal
/// recipe shares the samples, so a rehearsal should ask for those too.
bell_clip bell_revision_load_recipe(const field *at, bell_recipe_form form, const bell_clip_options *wanted);

/// Decodes the files of a revision's clips again. One that fails keeps its old samples, with a warning.
void bell_revision_reread_clips(revision *bank);

/// Gives up a revision's holds, and its pack.
void bell_revision_release_clips(revision *old);

/// Loads the files of the cues' takes.
void bell_prepare_takes(const field *cues);

/// All the takes of a cue. A failure is recorded and gives NULL.
const bell_clip *bell_read_takes(const field *cue, uint32_t *count);

/// A recipe's fields.
extern const field_shape bell_recipe_shape;

/// Reads a recipe into `recipe`, and returns that. NULL if it is missing, or after a failure is recorded.
const bell_recipe *bell_read_recipe(const field *at, bell_recipe *recipe);

/// Removes those of the store's leaving buses that nothing uses any more.
void bell_bank_store_remove_buses(bank_store *store);

/// A send, which is stored as a bell_send.
extern const field_shape bell_send_shape;

/// Checks a list of sends for a bus that comes twice.
void bell_check_sends(const field *list);

/// Reads the checked "sends" of a bus, a cue or a voice, and returns how many there are.
uint32_t bell_read_sends(const bell_value *sender, bell_send *sends);

/// The "sends" of a voice or a cue.
extern const field_shape bell_voice_sends_shape;

/// One effect, with its type; and any parameters that are numbers, of any type.
extern const field_shape bell_effect_shape, bell_parameters_shape;

/// Checks a list of effects for a name that comes twice.
void bell_check_chain(const field *list);

/// Reads a list of effects into `memory`. A failure is recorded and gives NULL.
bell_effect_options *bell_read_chain(const field *list, arena *memory);

/// The same without their responses, which exist only once the clips have been prepared.
bell_effect_options *bell_read_chain_settings(const field *list, arena *memory);

/// In a rehearsal, has those of a bus's effects that are slow to build built ahead.
void bell_rehearse_chain(const field *list);

/// The parameter that is a number and has this name, or -1.
int32_t bell_parameter_named(const char *name);

/// The effect of that name in a list, or NULL.
const bell_value *bell_effect_named(const bell_value *list, const char *name);

/// Records a problem for each parameter in `values` that `effect` lacks or, if they `must_ramp`, cannot ramp.
void bell_check_parameters(const field *values, const bell_value *effect, bool must_ramp);

/// The same for an effect on a bus, given by their names. It passes over one that the game has added.
void bell_check_bus_effect(const field *values, const char *bus, const char *name, bool must_ramp);

/// Complains if a bank defines the bus, and neither it nor the game has given it a send to the bus `name`.
void bell_check_bus_send(const field *at, const char *bus_name, const char *name);

#endif
