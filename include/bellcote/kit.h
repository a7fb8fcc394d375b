// Kits: features, such as music, dials and regions, that are built on an engine's public calls. A game can
// write its own.
//
// A kit attaches its state to the engine on first use, does its work in a handler of BELL_EVENT_UPDATE, and
// reports a failure with bell_kit_fail. Its look-ups use the bell_kit_find calls, which leave the game's last
// error alone.
//
// A kit should not overwrite what the game or another kit has set, so it has layers of its own: factors on a
// voice's gain and rate, overrides that stand in for a setting's value as dials do, and underlays that blend
// in as regions do. <bellcote/snapshot.h> gives their order.
//
// Threads: call these on the game's thread. Any thread may call those that take no engine.
#ifndef BELLCOTE_KIT_H
#define BELLCOTE_KIT_H

#include <bellcote/clip.h>
#include <bellcote/event.h>
#include <bellcote/pack.h>
#include <bellcote/recipe.h>
#include <bellcote/snapshot.h>
#include <bellcote/tree.h>

/// A kind of state. Its address is its identity, so make it a static constant.
typedef struct bell_kit {
    uint32_t size;
    uint32_t state_bytes;
    /// Readies a state that is all zero. If it fails, it must have undone its own work. May be NULL.
    bell_result (*open)(bell_engine *engine, void *state);
    /// Frees what the state holds. It runs after BELL_EVENT_CLOSING, while the engine still works, and for
    /// the newest kit first. May be NULL.
    void (*close)(bell_engine *engine, void *state);
} bell_kit;

/// Gives the engine's one state of this kit, and makes it if there is none. It never moves.
BELL_API bell_result bell_kit_attach(bell_engine *engine, const bell_kit *kit, void **state);

/// The engine's state of this kit, or NULL if it has none.
BELL_API void *bell_kit_find(const bell_engine *engine, const bell_kit *kit);

/// The engine's allocator, which lasts as long as the engine, or NULL for a NULL engine.
BELL_API const bell_allocator *bell_get_allocator(const bell_engine *engine);

/// The engine's file system, likewise. With `single_threaded_files`, call it only on the game's thread.
BELL_API const bell_file_system *bell_get_file_system(const bell_engine *engine);

/// The seed of bell_set_cue_seed, for a kit's own random choices, or 0 for a NULL engine.
BELL_API uint64_t bell_kit_get_seed(const bell_engine *engine);

/// Where to record a failure for bell_last_error, or NULL for a NULL engine.
BELL_API bell_error *bell_kit_error(bell_engine *engine);

/// Records a failure in `error`, which may be NULL. A NULL `hint` gives the code's usual one. The arguments
/// may point into `error`.
BELL_API BELL_PRINTF(4) void bell_kit_fail(bell_error *error, bell_result code, const char *hint,
                                           const char *format, ...);

/// The bus of that name, or a null handle. Unlike bell_bus_find, it leaves bell_last_error alone.
BELL_API bell_bus bell_kit_find_bus(const bell_engine *engine, const char *name);

/// The effect of that name on a bus, or a null handle. It leaves bell_last_error alone.
BELL_API bell_effect bell_kit_find_effect(const bell_engine *engine, bell_bus bus, const char *name);

/// The snapshot of that name, or a null handle. It leaves bell_last_error alone.
BELL_API bell_snapshot bell_kit_find_snapshot(const bell_engine *engine, const char *name);

/// The voice that bell_voice_find would give for a key, or a null handle. It leaves bell_last_error alone.
BELL_API bell_voice bell_kit_find_voice(const bell_engine *engine, const char *key);

/// Whether bell_get_listener would succeed. It leaves bell_last_error alone.
BELL_API bool bell_kit_has_listener(const bell_engine *engine);

/// Whether bell_bus_remove would succeed. It leaves bell_last_error alone.
BELL_API bool bell_kit_can_remove_bus(const bell_engine *engine, bell_bus bus);

/// Calls the subscribers of an event, whose size the caller has set. They may call the engine. Fire events
/// only from a handler, where a bell_close is put off.
BELL_API bell_result bell_kit_fire(bell_engine *engine, const bell_event *event);

/// Changes to make together. Returns whether they are to stay.
typedef bool bell_kit_attempt(bell_engine *engine, void *user);

/// Runs `attempt`. A cue that it replaces or removes is set aside, and its loop stops only once `attempt` has
/// returned true. After false, every cue is back as it was. Inside an attempt it fails with BELL_ERROR_STATE.
BELL_API bell_result bell_kit_try_cues(bell_engine *engine, bell_kit_attempt *attempt, void *user);

/// Checks options as bell_play would, or with `for_cue` as bell_cue_play would, all but how they fit the
/// sound.
BELL_API bell_result bell_play_check(bell_engine *engine, const bell_play_options *options, bool for_cue);

/// Sets the factors by which one owner multiplies a voice's gain and rate. The voice's own ramps run on
/// beneath them, and the factors of different owners multiply, so none disturbs another.
///
/// `owner` is any address that the caller has to itself, such as that of its bell_kit or its state. It is
/// never read. `gain` is from 0 to BELL_MAX_GAIN and `rate` from 0.001 to 64, and the products over all
/// owners are held to the same ranges. Factors of 1 take the owner's part away, exactly. A change glides
/// until the next update. It may allocate when an owner first scales a voice.
BELL_API bell_result bell_kit_scale_voice(bell_engine *engine, bell_voice voice, const void *owner,
                                          float gain, float rate);

/// Sets the game's own factors on a voice's gain and rate: bell_kit_scale_voice with a NULL owner. Dials and
/// other kits leave them alone.
BELL_API bell_result bell_voice_set_scale(bell_engine *engine, bell_voice voice, float gain, float rate);

/// A kit's value for one setting, in the layer of the dials.
typedef struct bell_override {
    uint64_t id;
} bell_override;

/// Makes an override of the setting that `setting` names, which must exist. Its `value` is not read: the
/// override does nothing until it is first set.
///
/// Of the overrides of one setting, the one whose `owner` is latest in byte order counts, and of one owner's
/// the newest. A dial's owner is its name. If the setting is removed later, the override does nothing until
/// another has its names. The strings are copied.
BELL_API bell_result bell_kit_add_override(bell_engine *engine, const char *owner,
                                           const bell_snapshot_value *setting, bell_override *handle);

/// Moves an override to `value` over `seconds`. It is cheap enough for every frame, and the value that it
/// already has changes nothing. It allocates only to raise a delay's `max_time_seconds`.
BELL_API bell_result bell_kit_set_override(bell_engine *engine, bell_override handle, float value,
                                           float seconds);

/// Removes an override. Over `seconds`, its setting goes to the next override or to the value that the game
/// last set.
BELL_API bell_result bell_kit_remove_override(bell_engine *engine, bell_override handle, float seconds);

/// Declares a dial's value, states and source, as bell_dial_declare does, and passes over its drives. With
/// NULL options it removes them.
BELL_API bell_result bell_kit_declare_dial(bell_engine *engine, const char *name,
                                           const bell_dial_options *options);

/// A dial's value for a voice, or with a null voice for a setting, to glide to until the next update. It is 0
/// for an unknown dial, and leaves bell_last_error alone.
BELL_API double bell_kit_read_dial(bell_engine *engine, const char *name, bell_voice voice);

/// Whether the last update read a dial that time moves, so that the next should not be long in coming.
BELL_API bool bell_kit_has_moving_dials(const bell_engine *engine);

/// A tree of switches and cues that belongs to no cue, for choosing which cue to play.
typedef struct bell_chooser bell_chooser;

/// Copies such a tree. Its dials need not be declared.
BELL_API bell_result bell_kit_make_chooser(bell_engine *engine, const bell_node_options *root,
                                           bell_chooser **chooser);

/// Frees one. NULL is allowed.
BELL_API void bell_kit_free_chooser(bell_engine *engine, bell_chooser *chooser);

/// Gives the name of the cue that these states lead to, which lasts as long as the chooser. If a switch has
/// no child for its state, it fails with BELL_ERROR_NOT_FOUND and names the nearest.
BELL_API bell_result bell_kit_choose_cue(bell_engine *engine, bell_chooser *chooser,
                                         const bell_dial_value *states, size_t count, const char **cue);

/// Makes a snapshot in the layer of the regions, whose priority is 0. It lies beneath all of the game's
/// snapshots, and bell_list_snapshots leaves it out. The other calls on snapshots work on it.
BELL_API bell_result bell_kit_create_underlay(bell_engine *engine, const bell_snapshot_options *options,
                                              bell_snapshot *snapshot);

/// Makes a snapshot as bell_snapshot_create does, but that one of the same name blends out and hands it its
/// handle.
BELL_API bell_result bell_kit_declare_snapshot(bell_engine *engine, const bell_snapshot_options *options);

/// Loads a file as a stream. In a live engine it does not wait for a server that fails for the moment, or is
/// silent for 1 s: the load then goes on as with `background`.
BELL_API bell_result bell_kit_load_stream(bell_engine *engine, const char *path, bool background,
                                          bell_clip *clip);

/// Whether a pack has an asset with this GUID, and would stream it. It leaves bell_last_error alone.
BELL_API bool bell_kit_pack_streams(bell_engine *engine, bell_pack pack, const char *guid);

/// Renders a recipe into a clip, at the engine's rate unless it names one. Equal recipes share their samples.
BELL_API bell_result bell_kit_load_recipe(bell_engine *engine, const bell_recipe *recipe,
                                          bell_recipe_form form, const bell_clip_options *options,
                                          bell_clip *clip);

/// Turns a play's gain and rate into those that this voice would have had from them, with its cue's values,
/// its take and its jitter, for bell_voice_set_gain and bell_voice_set_rate. A plain clip's stay as they are.
BELL_API bell_result bell_cue_combine(bell_engine *engine, bell_voice voice, bool local, float *gain,
                                      float *rate);

/// Limits a voice's time as a play with this `max_seconds` and `start_frame` would have, with its cue's fade.
/// A limit of 0, or one past its cue's own, changes nothing.
BELL_API bell_result bell_kit_limit_voice(bell_engine *engine, bell_voice voice, uint64_t start_frame,
                                          float max_seconds);

/// Has a voice fire no more BELL_EVENT_MARKER, as for one that is fading away after its end has been told.
BELL_API bell_result bell_kit_mute_markers(bell_engine *engine, bell_voice voice);

/// The tick of a bus's clock at a frame of bell_get_frame's, if its rate holds and it is not paused from now
/// on. A kit that plans in ticks follows the bus through pauses and slow motion. For a stale bus it is
/// `frame`.
BELL_API uint64_t bell_kit_tick_at(const bell_engine *engine, bell_bus bus, uint64_t frame);

/// The other way round. It is right for a tick that passed since the update before the last.
BELL_API uint64_t bell_kit_frame_at(const bell_engine *engine, bell_bus bus, uint64_t tick);

/// bell_bus_set_paused, for a caller that keeps time to the frame. `frame` lies in the next block to be
/// mixed. The clock then loses just the frames from the pause's `frame` to the resume's, by running a little
/// fast or slow under the resume's fade. It loses whole blocks instead if the pause had no fade of
/// BELL_SMOOTH or no sound to fade, or if the bus or anything under it has effects.
BELL_API bell_result bell_kit_set_bus_paused(bell_engine *engine, bell_bus bus, bool paused, float seconds,
                                             uint64_t frame);

/// bell_voice_start_at, at a tick of the clock of the voice's bus. It must not be waiting for its clip.
///
/// A voice that `is_seamless` starts on the very fraction of the tick, and keeps the ringing of the resampler
/// before its first frame and after its last. If one starts where another ends, they sum to what one clip of
/// both would give. A clip lasts for its seconds, times the engine's sample rate, over the voice's rate. A
/// pushed clip is never seamless.
BELL_API bell_result bell_kit_start_voice(bell_engine *engine, bell_voice voice, double tick,
                                          bool is_seamless);

/// Gives a voice that has yet to start a fade in of `seconds`, of which `elapsed_ticks` have passed. If any
/// have, it goes on from another voice, and so a stop that begins before its start goes on fading it too.
/// Call bell_kit_start_voice afterwards.
BELL_API bell_result bell_kit_set_voice_fade(bell_engine *engine, bell_voice voice, float seconds,
                                             uint64_t elapsed_ticks);

/// bell_voice_stop_at, at a tick of the clock of the voice's bus.
BELL_API bell_result bell_kit_stop_voice(bell_engine *engine, bell_voice voice, uint64_t tick, float seconds);

/// Whether a voice will be within half a frame of its clip's end by `frame`, if nothing changes. It is false
/// for a loop and for a stale handle, and leaves bell_last_error alone.
BELL_API bool bell_kit_voice_ends_by(const bell_engine *engine, bell_voice voice, uint64_t frame);

/// Whether a voice that has had a key was given a seek since this was last asked, and if so that seek's
/// arguments. It is false for a stale handle, and leaves bell_last_error alone.
BELL_API bool bell_kit_take_seek(bell_engine *engine, bell_voice voice, double *position_seconds,
                                 float *seconds);

/// The frame on which a paused voice stands still: bell_get_frame, or later while it fades out. It is
/// UINT64_MAX for a voice that is not paused and for a stale handle, and leaves bell_last_error alone.
BELL_API uint64_t bell_kit_get_pause_frame(const bell_engine *engine, bell_voice voice);

/// How long the game was stuck before the last update, if that frame was over 0.1 s longer than its usual
/// one, and otherwise 0. What the game started in that frame is heard only from the update, so a timer in
/// game time should leave these seconds out.
///
/// After eight long frames in a row their length is the usual one, up to 0.25 s. Offline there is no such
/// bound, only time that was rendered counts, and a long first frame is the usual one from then on.
BELL_API double bell_kit_get_hitch_seconds(const bell_engine *engine);

/// The body of a defaults function: copies as much of `defaults` as fits in `size` bytes.
BELL_API void bell_kit_init_options(void *options, size_t size, const void *defaults);

/// Lays a caller's `given`, which may be NULL or older and smaller, over `options`, which holds the defaults.
/// An error names `type`.
BELL_API bell_result bell_kit_read_options(void *options, const void *given, const char *type,
                                           bell_error *error);

/// Copies as much of `info` as fits in the caller's `out`, whose size the caller has set.
BELL_API bell_result bell_kit_write_info(void *out, const void *info, const char *type, bell_error *error);

#endif
