// A tree as it plays. A run is one playing of one node, and the runs of a voice form a tree of their own.
//
// The runs are planned: each is given its start, makes its children and its part (see voices/group.h) once
// those fall within the horizon, and says when it ends. Planning is done again and again from the top, and
// changes only what has to change, so a release, a new rate or a reloaded cue needs no code of its own to
// move what follows. What starts before the commit time is left as it is, since the mixer may already be
// playing it.
//
// Times are ticks since the position 0 of the nearest group above.
#ifndef BELL_CONTROL_TREES_RUN_H
#define BELL_CONTROL_TREES_RUN_H

#include "control/engine.h"
#include "control/trees/node.h"
#include "control/voices/group.h"
#include "options/send_list.h"

/// Sums of times miss a whole tick by rounding. Within this they count as on it, so that a copy does not turn
/// into resampling.
#define WHOLE_SLACK 1e-4

/// A repeat or a scatter that a seek has left over this many starts behind leaps to the last few of them.
#define LEAP_COUNT 512

/// What a run does with time. Several kinds of node share one.
typedef enum run_kind {
    RUN_UNOPENED, ///< It has yet to come within the horizon.
    RUN_NOTHING,  ///< It lost to chance, or its clip has failed.
    RUN_LEAF,
    RUN_TOGETHER, ///< Layers, or the one child that was picked.
    RUN_SEQUENCE,
    RUN_REPEAT, ///< Its children are passes: bare runs of the same node.
    RUN_FOLLOW, ///< A switch that follows its dial. Its children are passes too, and the last is current.
    RUN_SCATTER,
} run_kind;

/// Where a part is at one time, and how fast it goes. A position counts clip frames, or the ticks of a group.
typedef struct course {
    double time, position, speed;
} course;

typedef struct tree_run {
    tree_node *node;
    tree_node *choice; ///< What a switch has picked, or the one child of a run that `is_chosen`. May be NULL.
    struct tree_run *first, *next; ///< Its children, and its next sibling.
    cue_record *cue;               ///< That a cue's node plays, with a reference.
    cue_record *source;            ///< Of a top run: the cue that has its node, with a reference.
    voice_record *part;            ///< Its own, while it has one.
    uint64_t seed;
    run_kind kind;
    uint32_t index;      ///< Among its parent's children or passes.
    uint32_t next_index; ///< Of the child that it will make next.
    uint32_t earlier_take;
    bool is_bare;         ///< Its node's settings are its parent's to apply.
    bool is_chosen;       ///< It is bare, and only lends `choice` a group, by which that can be faded.
    bool is_made_to_loop; ///< By a play's or a cue's `loop`.
    bool is_left_out;     ///< By its `chance`.
    bool has_had_part;
    bool has_taken;  ///< It has changed its cue's last take, which was `earlier_take`.
    bool is_waiting; ///< A leaf whose clip was still loading.
    bool is_looping; ///< A leaf whose loop has yet to be taken off.
    bool is_drone;   ///< A leaf that loops a recipe.
    bool is_steered; ///< Its rate has changed under way, so `course` must follow the part.
    bool has_new_effects;
    bool is_done;

    double begin; ///< Its start, after its delay.
    double joint; ///< Where its sequence goes on from. Infinity if that is not known.
    double end;   ///< When it falls silent, apart from its effects. Likewise.
    double delay_seconds, duration_seconds, count;
    course course;
    double first_position, last_position; ///< Of a leaf's range. A top run's group may start late too.
    loop_span loop;                       ///< A leaf's.
    double release;                       ///< On its own group's clock.
    double cursor; ///< Of a sequence: the joint of its last child that has gone. Of a scatter: its last
                   ///< start, since its own.
    /// Of a scatter: the latest joint of its children that have gone, since its start. Of a leaf that has
    /// been released: its end.
    double last_end;
    /// Of a scatter whose interval follows a dial: the last of its sounds that can move no more.
    double fixed_offset;
    uint32_t fixed_index;
    double fade_in;           ///< In ticks, for a run that `is_chosen`.
    double cut, cut_fade;     ///< When its parent has it fade out, and for how long. Infinity for never.
    double stop, stop_fade;   ///< What its part was last told.
    double offset;            ///< Under a scatter or a switch: its start, since that one's.
    bell_vec3 place;          ///< Under a scatter.
    float cue_gain, cue_rate; ///< The jitter that a cue's node has drawn, and any `take_gain`.
} tree_run;

/// A dial's value at a play.
typedef struct dial_reading {
    dial_record *dial;
    float value;
} dial_reading;

/// The root of a voice that plays a tree.
typedef struct playing_tree {
    group_root whole;
    struct playing_tree *previous, *next;
    voice_record *voice;
    tree_run *top;
    tree_run *leaving; ///< Earlier tops that are fading out, as siblings.
    uint64_t seed;
    uint64_t generation; ///< Of the cues, when it last looked for new ones.
    uint64_t wake_frame; ///< On the audio clock: it must be planned again by then.
    double release;
    double peak_seconds; ///< The age at which the next of its envelopes peaks, or infinity.
    bool is_made_to_loop;
    bool reads_dials; ///< So it is planned in every update.
    uint32_t reading_count;
    dial_reading readings[]; ///< For a one-shot: what its switches go by.
} playing_tree;

/// One pass over a voice's runs.
typedef struct tree_plan {
    bell_engine *engine;
    playing_tree *tree;
    dial_subject subject;
    double bus_rate;
    double glide_seconds;
    double rise_seconds; ///< For a voice that has yet to start: from then until the glide ends, or 0.
    double
        freeze_seconds; ///< A rate is held for this long before a joint, so that the joint is known in time.
    float send_seconds; ///< The glide for sends.
    uint32_t budget;    ///< How many more runs it may make.
    bool is_behind;     ///< It has run out of that, or of room for parts.
    uint32_t sound_count; ///< How many it has met. These three are the most among them.
    float loudness, reach, least_world_gain;
} tree_plan;

/// What a run inherits.
typedef struct stage {
    tree_plan *plan;
    voice_record *group;
    double now, commit, horizon;
    double release;    ///< Infinity if there is none.
    double speed;      ///< Ticks in a second of the audio clock.
    double gain, rate; ///< Of the nodes since the group.
    double loudness;   ///< The gain of the groups, below the root.
    send_list sends;   ///< Those that no submix has taken.
    part_place place;
    bool follows, is_followed; ///< It is joined to another sound, before or after.
} stage;

/// The ticks that a node's seconds last on a stage.
static inline double bell_stage_ticks(const stage *on, double seconds) {
    return seconds * on->plan->engine->config.rate / on->rate;
}

static inline bool bell_run_is_committed(const tree_run *run, const stage *on) {
    return run->kind != RUN_UNOPENED && run->begin <= on->commit;
}

static inline double bell_course_time(const course *way, double position) {
    return way->time + (position - way->position) / way->speed;
}

/// Has a run last at least as long as one of its children.
static inline void bell_run_extend(tree_run *run, const tree_run *child) {
    run->joint = fmax(run->joint, child->joint);
    run->end = fmax(run->end, child->end);
}

/// How many children a sequence, a repeat or a scatter makes. Infinity if it goes on until it is released.
static inline double bell_run_length(const tree_run *run) {
    if (run->kind == RUN_SEQUENCE)
        return run->node->options.node_count;
    return bell_node_has(run->node, BELL_NODE_NUMBER_COUNT) ? run->count : INFINITY;
}

// run.c

/// Whether a child that starts then can be made yet.
bool bell_stage_may_add(const stage *on, double start);

/// Makes a run that has yet to be opened, at `*link`.
bell_result bell_run_add(tree_plan *plan, tree_node *node, uint64_t seed, tree_run **link);

/// The same for the next child of a run.
bell_result bell_run_add_child(tree_plan *plan, tree_run *parent, tree_node *node, tree_run **link);

/// Ends and frees the run at `*link`, which then has its next sibling.
void bell_run_remove(bell_engine *engine, tree_run **link);

/// The same for all from there on.
void bell_runs_remove(bell_engine *engine, tree_run **link);

/// Whether it loses to its node's `chance`.
bool bell_run_is_left_out(tree_plan *plan, const tree_run *run);

/// Takes back all that opening it and planning it have done.
void bell_run_close(bell_engine *engine, tree_run *run);

/// Decides what kind a run is, and makes the children that start with it.
bell_result bell_run_open(tree_plan *plan, tree_run *run);

/// Has a run's switch pick again.
tree_node *bell_run_choose(tree_plan *plan, const tree_run *run);

/// A variation's value for one seed.
double bell_variation_read(tree_plan *plan, const tree_variation *variation, uint64_t seed);

static inline double bell_node_read(tree_plan *plan, const tree_node *node, bell_node_number number,
                                    uint64_t seed) {
    const tree_variation *variation = bell_node_variation(node, number);
    return variation ? bell_variation_read(plan, variation, seed) : bell_node_constant(node, number);
}

static inline double bell_run_read(tree_plan *plan, const tree_run *run, bell_node_number number) {
    return bell_node_read(plan, run->node, number, run->seed);
}

/// The seed of a run's child.
static inline uint64_t bell_run_seed_of(const tree_run *run, uint32_t index) {
    return bell_random_bits(&(random_source){run->seed + index * 0x632BE59BD9B4E019U});
}

// plan.c

/// Plans a run and all beneath it, and sets its `joint` and `end`.
bell_result bell_run_plan(tree_run *run, const stage *on, double start);

// children.c

/// Plans the children of a run that is no leaf, and sets its `joint` and `end`, all on the stage `inside` it.
/// `*is_done` says whether they are all over.
bell_result bell_run_plan_children(tree_run *run, const stage *inside, double begin, bool *is_done);

// scatter.c

/// The same for a scatter.
bell_result bell_scatter_plan(tree_run *run, const stage *on, double begin, bool *is_done);

// leaf.c

/// Gives a leaf its part, unless its clip is loading, or has failed or would be over by now.
bell_result bell_leaf_start(tree_run *run, const stage *on, double gain, double rate);

/// When a leaf will reach the end of its range. One that loops has its loop taken off for `release`.
double bell_leaf_end(tree_run *run, const stage *on, double release);

// part.c

/// Gives a run its part, at its `begin` and `first_position`.
bell_result bell_run_start_part(tree_run *run, const stage *on, clip_record *clip, loop_span loop,
                                double gain, double rate);

/// Brings its part's start, gain, rate and effects up to date, and its `course`.
bell_result bell_run_steer_part(tree_run *run, const stage *on, double gain, double rate);

/// Has its part fade out so as to be silent at `end`.
void bell_run_stop_part(tree_run *run, const stage *on, double end, double fade, bell_fade_curve curve);

/// Fades out all that a run has begun, which is planned no more. Returns whether any of it is left.
bool bell_run_fade_away(tree_run *run, const stage *on, double start, double fade);

/// Adds the sends of a run's node to `*sends`, which may then point to `room`.
bell_result bell_run_add_sends(tree_plan *plan, const tree_run *run, send_list *sends,
                               bell_send room[BELL_MAX_VOICE_SENDS]);

/// Gives its part these sends.
bell_result bell_run_send_part(const tree_run *run, tree_plan *plan, send_list sends);

// reload.c

/// Moves the runs of a voice to the cues that now have their names, if all of those have kept their shapes.
/// `old` is the cue that the runs were made from.
bool bell_runs_rebind(bell_engine *engine, tree_run *top, const cue_record *old, const cue_record *fresh);

#endif
