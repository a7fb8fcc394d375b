// Every voice's state on the game's thread.
//
// A voice is real while it has one of the mixer's slots, and virtual while it only keeps time here. A virtual
// voice costs almost nothing: its position and ramps are brought up to date only when something asks. A
// setter changes the record and marks the change, and the next update sends the marked changes of the real
// voices to render.
#ifndef BELL_CONTROL_VOICES_VOICE_H
#define BELL_CONTROL_VOICES_VOICE_H

#include "base/assert.h"
#include "base/inline.h"
#include "control/buses/bus.h"
#include "control/clips/clip.h"
#include "control/dials/dial.h"
#include "control/effects/chain.h"
#include "control/space/world.h"
#include "control/taps/tap.h"
#include "control/voices/page_summary.h"

#include <bellcote/event.h>

enum {
    VOICE_NO_SLOT = UINT16_MAX
};

typedef enum voice_life {
    VOICE_FREE,
    VOICE_OVER,    ///< It has ended and its handle is stale, but its ended event has yet to fire.
    VOICE_WAITING, ///< It waits for its clip to load, or for the browser's lock to open.
    VOICE_FRESH,   ///< Not yet ranked. Its time has not begun to run.
    VOICE_RUNNING,
} voice_life;

/// Which count of bell_status a voice is in.
typedef enum voice_tally {
    TALLY_NONE,
    TALLY_WAITING,
    TALLY_PAUSED,
    TALLY_UNRANKED,
    TALLY_REAL,
    TALLY_VIRTUAL,
    TALLY_COUNT,
} voice_tally;

/// Flags for what has changed since the last packet. A change takes effect when it is sent, so a new ramp
/// does not advance until then.
enum {
    CHANGED_VALUE = 1,                      ///< Shifted left by the motion_value.
    JUMPED_VALUE = 1 << MOTION_VALUE_COUNT, ///< Likewise: it was set with no ramp.
    CHANGED_PLACE = 1 << 2 * MOTION_VALUE_COUNT,
    CHANGED_ROUTES = CHANGED_PLACE << 1,
    CHANGED_LOOP = CHANGED_PLACE << 2,
    CHANGED_POSITION = CHANGED_PLACE << 3,
    CHANGED_PAUSE = CHANGED_PLACE << 4,
    CHANGED_STOP = CHANGED_PLACE << 5,
    CHANGED_INSERTS = CHANGED_PLACE << 6,
    CHANGED_OCCLUSION = CHANGED_PLACE << 7,
    JUMPED_OCCLUSION = CHANGED_PLACE << 8,
    JUMPED_FROM_SILENCE = CHANGED_PLACE << 9, ///< Its gain was set with no ramp, from silence.
    CHANGED_RESAMPLER = CHANGED_PLACE << 10,
    ENTERS_MID_SOUND = CHANGED_PLACE << 11, ///< If it gets a slot, it needs a fade that it does not have.
    CHANGED_SENDS = CHANGED_PLACE << 12,
    JUMPED_SENDS = CHANGED_PLACE << 13,
};

/// Factors that multiply a voice's own gain and rate. They reach render as part of its placement.
typedef struct voice_scale {
    float gain, rate;
} voice_scale;

/// The scale that changes nothing.
#define BELL_NO_SCALE ((voice_scale){1, 1})

/// The part of a voice's scale that the game, or one kit, has set.
typedef struct voice_factor {
    const void *owner;
    voice_scale scale;
} voice_factor;

struct voice_extras;
struct voice_record;

/// What made a voice and keeps track of it, such as a cue.
typedef struct voice_owner {
    size_t extras_bytes; ///< The size of the owner's struct, whose first field is the voice_extras.
    /// The voice has begun to stop, or has ended. It may be told more than once.
    void (*on_stop)(bell_engine *engine, struct voice_record *voice);
    /// The voice has begun or ceased to loop.
    void (*on_loop)(bell_engine *engine, struct voice_record *voice, bool loops);
    /// The voice is released from `tick` on. Returns whether that has been seen to.
    bool (*on_release)(bell_engine *engine, struct voice_record *voice, uint64_t tick);
    /// The voice is gone. If `fires_event` is true, the event `ended` fires next.
    void (*on_end)(bell_engine *engine, struct voice_extras *extras, const bell_event *ended,
                   bool fires_event);
} voice_owner;

/// A voice's time limit. It is the voice's stop, unless the game has set a sooner one.
typedef struct voice_limit {
    uint32_t frames_after_stop; ///< From the game's stop to the limit's fade.
    uint32_t fade_frames;
    bool is_set;
} voice_limit;

/// The arguments of a seek, kept for bell_kit_take_seek.
typedef struct voice_seek {
    double position_seconds;
    float seconds;
    bool is_new;
} voice_seek;

/// What a voice that is a group has besides. See group.h.
typedef struct voice_group {
    uint64_t base_tick;      ///< Its position not long ago, with the bits that a position cannot hold.
    uint32_t input_resource; ///< 0 unless it is a submix.
    bool takes_placed;       ///< Its parts have places of their own, so as a submix it sums them once panned.
    bool is_over;
} voice_group;

/// What a part's place is measured from.
typedef enum part_anchor {
    ANCHOR_NONE, ///< It has none of its own.
    ANCHOR_ROOT, ///< Or the listener, while the root is not in the world.
    ANCHOR_LISTENER,
} part_anchor;

typedef struct part_place {
    bell_vec3 offset;
    part_anchor anchor;
} part_place;

/// What a voice that is a part of a group has besides.
typedef struct voice_part {
    struct voice_record *root, *group;
    uint32_t group_serial;                ///< A part that is over may be freed after its group.
    struct voice_record *previous, *next; ///< Among all the root's parts.
    struct voice_record **holder;         ///< Its maker's pointer to it, which is cleared when it ends.
    part_place place;
    bool is_audible;             ///< It wants a slot while its group has one.
    bool starts_cold, ends_cold; ///< As in wire_start.
} voice_part;

/// State that few voices need, allocated on demand to keep voice_record small.
typedef struct voice_extras {
    const voice_owner *owner; ///< NULL for a voice of a plain clip.
    char *key;
    bool holds_key; ///< False once another voice has taken it.
    bool is_released;
    voice_scale scale; ///< The product of `factors`. A rate of 0 means that it has never had any.
    uint32_t route_count;
    struct {
        uint32_t bus_index;
        float weight;
    } routes[BELL_MAX_ROUTES];
    struct voice_sends *sends; ///< NULL if it has never had any.
    uint64_t head_start; ///< What a seamless start has added to its position, for the fraction of a tick.
    voice_limit limit;
    voice_seek seek;
    inserts inserts;
    struct voice_stream *stream;
    BELL_ARRAY(voice_factor) factors;
    BELL_ARRAY(voice_dial) dials;
    voice_group *group;     ///< NULL unless it is a group.
    voice_part *part;       ///< NULL unless it is a part.
    int64_t age_offset;     ///< Its age in ticks, less the time since its motion's start.
    uint64_t loop_end_tick; ///< When its loop is to be taken off, or 0.
    double release_seconds; ///< Its age at its release, if it `is_released`.
} voice_extras;

typedef struct voice_record {
    /// As of `motion_frame`, except that a real voice's position is as of the last report.
    voice_motion motion;
    uint64_t motion_frame;
    uint64_t user_data;
    clip_record *clip;
    shared_profile *profile;
    voice_extras *extras;
    bell_vec3 direction, velocity;
    ramp occlusion;
    uint32_t index, generation;
    union {
        uint32_t serial; ///< Counts plays, and wraps.
        uint32_t next_free;
    };
    uint32_t changes;
    uint16_t
        pace_block; ///< The pace's `game_block` when it was played or resumed, or last moved on in a stall.
    uint16_t slot, bus_index;
    uint8_t life, tally, placement, panning;
    uint8_t fade_curve : 2, end_reason : 4;
    uint8_t loop_mode : 2; ///< As the game gave it.
    uint8_t resampler : 2;
    bool is_seamless : 1;
    bool is_part : 1;
    bool has_follower : 1; ///< See markers.h.
    bool has_muted_markers : 1;
} voice_record;

/// Voices are stored in pages, which never move. The fields that ranking reads for every voice are in arrays
/// of their own (a structure of arrays), so that the scan is fast.
typedef struct voice_page {
    _Alignas(64) float x[VOICE_PAGE_SIZE], y[VOICE_PAGE_SIZE], z[VOICE_PAGE_SIZE];
    int32_t priority[VOICE_PAGE_SIZE];
    /// Upper bounds on the loudness of a virtual voice that could become real. `gain` is its own gain, and is
    /// 0 for every other voice. `carry` and `range` are the curve_bounds of its profile, with `carry`
    /// multiplied by the gain.
    float gain[VOICE_PAGE_SIZE], carry[VOICE_PAGE_SIZE], range[VOICE_PAGE_SIZE];
    /// When a voice with no slot may end, on the audio clock. It allows for the fastest of the buses' clocks.
    uint64_t due_frame[VOICE_PAGE_SIZE];
    uint64_t first_due_frame;
    page_summary summary;
    uint64_t touched_bits[VOICE_PAGE_SIZE / 64]; ///< Voices that have changed since they were last ranked.
    voice_record records[VOICE_PAGE_SIZE];
} voice_page;

/// Marks the voice at a place in the page for the next ranking.
static inline void bell_page_touch(voice_page *page, uint32_t i) {
    page->touched_bits[i / 64] |= (uint64_t)1 << i % 64;
}

/// The times that a waiting voice asked for. They stay in seconds until its clip has loaded and its rate is
/// known.
typedef struct waiting_voice {
    bell_voice voice;
    double offset_seconds, loop_start_seconds, loop_end_seconds;
    double seconds_left; ///< Of its `wait_seconds`, as of `time`.
    double time;
    double locked_time; ///< When it was played, if it is a streamed one-shot that waits for an unlock, or
                        ///< else -1.
    uint32_t serial;    ///< The voice's.
    bool is_due;        ///< Its wait has been running since `time`.
} waiting_voice;

/// A ramp that was running when the game set a new target. Render runs it on until the next packet, so the
/// new ramp must start from where this one has got to by then.
typedef struct overtaken_ramp {
    bell_voice voice;
    ramp *line;
    ramp running;
    uint64_t tick;        ///< At which it was saved.
    uint32_t jumped_flag; ///< The flag of a change with no ramp, which makes this entry irrelevant.
} overtaken_ramp;

/// A voice that competes for a slot.
typedef struct rank_entry {
    uint64_t score; ///< Priority, then loudness.
    uint32_t serial, index;
} rank_entry;

typedef struct voice_store {
    BELL_ARRAY(voice_page *) pages;
    uint32_t used_count; ///< Indices below this have been handed out.
    uint32_t free_count, first_free, next_serial;
    uint32_t unsent_serial;  ///< The voices from this one on were played since the last update.
    uint32_t unheard_serial; ///< Those from this one on were sent after the audio clock last moved.
    uint32_t tallies[TALLY_COUNT];
    uint32_t budget;
    bell_drop last_drop;
    id_table keys;
    BELL_ARRAY(waiting_voice) waiting;
    BELL_ARRAY(overtaken_ramp) overtaken;
    BELL_ARRAY(rank_entry) entries;
    clip_record *group_clips; ///< NULL until there has been a group. See bell_group_clip.
    bell_error failure;       ///< Why a voice last ended with BELL_END_FAILED.
} voice_store;

static inline voice_page *bell_voice_page(const voice_store *store, uint32_t index) {
    return store->pages.items[index / VOICE_PAGE_SIZE];
}

static inline voice_record *bell_voice_at(const voice_store *store, uint32_t index) {
    return &bell_voice_page(store, index)->records[index % VOICE_PAGE_SIZE];
}

static inline bell_voice bell_voice_handle(const voice_record *voice) {
    return (bell_voice){bell_handle_id(voice->index, voice->generation)};
}

/// NULL unless it is a group.
static inline voice_group *bell_voice_group(const voice_record *voice) {
    return voice->extras ? voice->extras->group : NULL;
}

/// The voice that the game knows: a part's outermost group, or any other voice itself.
static inline const voice_record *bell_voice_root(const voice_record *voice) {
    return voice->is_part ? voice->extras->part->root : voice;
}

/// What a group's clock shows, which is its position. A report may set that back a little.
static inline uint64_t bell_group_now(const voice_record *group) {
    const uint64_t least = group->extras->group->base_tick - LONGEST_STRIDE;
    return WIRE_GROUP_FIRST_TICK + least + (uint32_t)((group->motion.position >> 32) - least);
}

/// The clock of a voice's bus.
#define bell_voice_clock(engine, voice) (&(engine)->buses.clocks[(voice)->bus_index])

/// What that shows, or for a part its group's. All the times in a voice's motion are such ticks.
#define bell_voice_now(engine, voice)                                                                        \
    ((voice)->is_part ? bell_group_now((voice)->extras->part->group)                                         \
                      : bell_bus_now(engine, (voice)->bus_index))

/// Its tick at a frame of the audio clock that the game has named. 0 stays 0, for as soon as possible.
#define bell_voice_tick_at(engine, voice, frame)                                                             \
    ((engine)->buses.has_clocks && (frame) ? bell_bus_tick_at(engine, (voice)->bus_index, frame) : (frame))

/// NULL for a voice of a plain clip.
static inline const voice_owner *bell_voice_owner(const voice_record *voice) {
    return voice->extras ? voice->extras->owner : NULL;
}

/// NULL if it has never had an effect.
static inline chain_record *bell_voice_chain(const voice_record *voice) {
    return voice->extras ? voice->extras->inserts.chain : NULL;
}

/// A tapped voice counts as audible, so that it can stay real.
static inline bool bell_voice_is_tapped(const voice_record *voice) {
    return voice->extras && voice->extras->inserts.taps;
}

static inline voice_scale bell_voice_scale(const voice_record *voice) {
    return voice->extras && voice->extras->scale.rate != 0 ? voice->extras->scale : BELL_NO_SCALE;
}

/// Its place in the world, with the occlusion that it will have `frames_ahead` from now.
static inline bell_source bell_voice_source(const voice_store *store, const voice_record *voice,
                                            uint32_t frames_ahead) {
    const voice_page *page = bell_voice_page(store, voice->index);
    const uint32_t i = voice->index % VOICE_PAGE_SIZE;
    return (bell_source){{page->x[i], page->y[i], page->z[i]},
                         voice->direction,
                         voice->velocity,
                         bell_ramp_at(&voice->occlusion, frames_ahead)};
}

/// The record of a voice that has not ended and is no part, or NULL.
static inline voice_record *bell_voice_get(const voice_store *store, bell_voice handle) {
    const uint32_t index = bell_handle_index(handle.id);
    if (index >= store->used_count)
        return NULL;
    voice_record *voice = bell_voice_at(store, index);
    const bool is_live = voice->life > VOICE_OVER && !voice->is_part;
    return is_live && bell_handle_id(index, voice->generation) == handle.id ? voice : NULL;
}

/// Like bell_voice_get, with an error. A NULL engine is refused.
bell_result bell_voice_resolve(bell_engine *engine, bell_voice handle, voice_record **voice);

static inline bool bell_voices_have_room(const voice_store *store) {
    return store->free_count || store->used_count < store->pages.count * VOICE_PAGE_SIZE;
}

/// Makes sure that the next bell_voice_add cannot fail.
bell_result bell_voices_reserve(bell_engine *engine);

/// A free record, with only its index, generation and serial set.
INLINED voice_record *bell_voice_add(voice_store *store) {
    BELL_ASSERT(bell_voices_have_room(store));
    const uint32_t index = store->free_count ? store->first_free : store->used_count++;
    voice_record *voice = bell_voice_at(store, index);
    BELL_ASSERT(voice->life == VOICE_FREE);
    if (store->free_count) {
        store->free_count--;
        store->first_free = voice->next_free;
    }
    voice->index = index;
    voice->generation = bell_next_generation(voice->generation);
    voice->serial = store->next_serial++;
    return voice;
}

/// Gives a voice extras if it has none.
bell_result bell_voice_need_extras(bell_engine *engine, voice_record *voice);

/// Replaces a voice's effects, as bell_voice_set_effects does.
bell_result bell_voice_put_effects(bell_engine *engine, voice_record *voice,
                                   const bell_effect_options *effects, size_t count, float seconds);

/// Whether it will play until it is stopped or released.
bool bell_voice_loops(const voice_record *voice);

/// The clip frames that it plays in a tick, apart from its ramps of rate and detune.
double bell_voice_base_speed(const bell_engine *engine, const voice_record *voice);

/// Brings a voice's motion up to its clock. Call it before changing the motion.
void bell_voice_catch_up(const bell_engine *engine, voice_record *voice);

/// Starts or stops the clock of a voice that has been resumed or paused. Until the update that sends that
/// change, the clock goes on as render's does.
void bell_voice_settle_clock(const bell_engine *engine, voice_record *voice);

/// Moves a voice on by `frame_count` frames that the audio clock does not count.
void bell_voice_skip(const bell_engine *engine, voice_record *voice, uint64_t frame_count);

/// Marks changes for the next packet, and the voice for the next ranking.
void bell_voice_touch(bell_engine *engine, voice_record *voice, uint32_t changes);

/// Changes one of a voice's ramps, and touches it with `changed_flag`, and with `jumped_flag` for a jump.
void bell_voice_change_ramp(bell_engine *engine, voice_record *voice, ramp *line, float target,
                            uint32_t frame_count, uint32_t changed_flag, uint32_t jumped_flag);

/// Moves the start of each new ramp to where the ramp that it interrupted has got to. Called on every update.
void bell_voices_advance_overtaken(bell_engine *engine);

/// Marks every voice for the next ranking.
void bell_voices_touch_all(bell_engine *engine);

/// Puts a voice in the right count, after a change to its life, its pause or its slot.
void bell_voice_recount(bell_engine *engine, voice_record *voice);

/// Whether a voice with no slot has nothing more to play, as of its motion's frame.
INLINED bool bell_voice_has_run_out(const voice_record *voice) {
    return bell_motion_stop_end(&voice->motion) <= voice->motion_frame ||
           (!voice->motion.loop.end && voice->motion.position >> 32 >= voice->clip->frame_count &&
            voice->clip->source_kind != WIRE_SOURCE_PUSHED && voice->clip->source_kind != WIRE_SOURCE_GROUP);
}

/// Whether a voice will have played to its clip's end by `tick`, if nothing changes.
bool bell_voice_ends_by(const bell_engine *engine, voice_record *voice, uint64_t tick);

/// Works out when a voice with no slot will end.
void bell_voice_schedule_end(bell_engine *engine, voice_record *voice);

/// Ends a voice now, without a fade, for the reason in its `end_reason`. Its event fires with the next
/// update.
void bell_voice_end(bell_engine *engine, voice_record *voice);

/// Ends a voice with the engine's last error.
void bell_voice_fail(bell_engine *engine, voice_record *voice);

/// What went wrong with a voice that is over, or NULL.
const bell_error *bell_voice_end_error(const bell_engine *engine, const voice_record *voice);

/// Ends the virtual voices whose time has come, and fires the event of each voice that has ended.
void bell_voices_end_due(bell_engine *engine);

void bell_voices_destroy(bell_engine *engine);

#endif
