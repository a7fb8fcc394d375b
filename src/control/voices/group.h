// Groups: voices whose sound is that of other voices, their parts. A playing tree is one.
//
// The game sees only the outermost group, the root. Parts are voices of their own in every way that render
// needs, but have no handles, events or place in the ranking. They take their place and buses from the root,
// and have slots while it has one.
//
// A group's position is the clock of its parts, so its rate and pause act on them all, and its gain and fades
// multiply theirs. Parts go straight to the buses, unless the group has effects or taps: it is then a submix,
// which sums them first.
#ifndef BELL_CONTROL_VOICES_GROUP_H
#define BELL_CONTROL_VOICES_GROUP_H

#include "control/voices/voice.h"

/// A root, which its maker owns. Its times are ticks since its position 0.
typedef struct group_root {
    voice_group group;
    voice_record *first_part, *last_part; ///< All beneath it, each after its group.
    uint32_t part_count, group_count;     ///< The second are among the first.
    float loudness;                       ///< The gain of its loudest part.
    float reach;                          ///< How far from its position its parts may be.
    float least_world_gain;               ///< What they keep at any distance.
    double origin_time;                   ///< Where the game's position is 0.
    double end_time;                      ///< Infinity if that is not known.
    bool is_endless;                      ///< It plays until it is stopped or released.
    bool has_new_parts;                   ///< Or some have become silent or audible.
    bool has_lost_part;
    bool has_new_seek;       ///< It is in the voice's extras.
    bool needs_plan;         ///< The game has changed what is to come.
    bool has_untold_failure; ///< A part could not start its stream, so no event has told of it.
    bell_error *failure;     ///< Of the last part that failed, or NULL.
} group_root;

/// How a part starts.
typedef struct part_request {
    voice_record *group;
    clip_record *clip;   ///< For a group, from bell_group_clip.
    voice_motion motion; ///< As of its start, which may have passed.
    part_place place;
    bool starts_cold, ends_cold;
} part_request;

/// NULL unless it is a root.
static inline group_root *bell_voice_as_root(const voice_record *voice) {
    return voice->is_part ? NULL : (group_root *)bell_voice_group(voice);
}

/// Whether it is a submix of parts that have been panned, and so is not panned itself.
static inline bool bell_voice_sums_placed(const voice_record *voice) {
    const voice_group *group = bell_voice_group(voice);
    return group && group->takes_placed && group->input_resource;
}

/// The ticks since a group's position 0, with their fraction.
static inline double bell_group_time(const voice_record *group) {
    return (double)(int64_t)(bell_group_now(group) - WIRE_GROUP_FIRST_TICK) +
           (uint32_t)group->motion.position * 0x1p-32;
}

/// Gives a part its root's bus and kind of placement.
static inline void bell_part_follow_root(voice_record *part) {
    const voice_part *link = part->extras->part;
    part->bus_index = link->root->bus_index;
    part->placement = link->place.anchor ? BELL_PLACEMENT_WORLD : link->root->placement;
}

/// The clip that stands for a group of this many channels. With 0 it is one that is still loading.
bell_result bell_group_clip(bell_engine *engine, uint32_t channel_count, clip_record **clip);

/// Brings a group up to its own clock. Call it now and then, before its position can wrap unseen.
void bell_group_catch_up(const bell_engine *engine, voice_record *group);

/// Makes a group a submix once it has effects or taps.
bell_result bell_group_follow_inserts(bell_engine *engine, voice_record *voice);

/// Ends a group that will have no more parts, once its effects have rung out.
void bell_group_finish(bell_engine *engine, voice_record *voice);

/// Makes a part, and points `*holder` to it until it ends.
bell_result bell_part_add(bell_engine *engine, const part_request *request, voice_record **holder);

/// For bell_voice_end: ends the parts beneath a group, and takes a part out of its root's list.
void bell_group_note_end(bell_engine *engine, voice_record *voice);

/// Gives slots to the parts of the real roots, and passes the roots' changes on to them. Called on every
/// update, just before the packet is written.
bell_result bell_groups_settle(bell_engine *engine);

#endif
