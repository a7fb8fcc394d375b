// Follows voices through their clips' markers.
#include "control/voices/markers.h"

#include "base/maths.h"
#include "control/clips/markers.h"
#include "control/engine.h"
#include "control/voices/placement.h"

#include <bellcote/kit.h>

// A loop of a few frames goes round millions of times in a stall. Only the last laps fire.
#define MAX_LAPS 4096

/// One update's part of a voice's path. Positions and distances have 32 bits of fraction. Positions lie on
/// the path of wire/loop.h, and so count on through a turn.
typedef struct walk {
    bell_engine *engine;
    const voice_record *voice;
    const marker_follower *follower;
    uint64_t end_tick;
    uint64_t start, lap_start, lap_end; ///< Without a loop, the lap ends with the clip.
    uint64_t planned, distance;         ///< How far the course leads, and how far the voice has gone.
    double pace, delay; ///< A distance of the voice's is `distance * pace + delay` along the course.
} walk;

// A part that ends with its groups may be freed an update after them.
static bool has_its_groups(const voice_record *part) {
    for (const voice_record *group; part->is_part; part = group) {
        group = part->extras->part->group;
        if (group->life == VOICE_FREE || group->serial != part->extras->part->group_serial)
            return false;
    }
    return true;
}

// The record of a follower's voice, also if that has ended and is yet to be freed.
static voice_record *voice_of(const bell_engine *engine, const marker_follower *follower) {
    voice_record *voice = bell_voice_at(&engine->voices, bell_handle_index(follower->voice.id));
    if (bell_voice_handle(voice).id != follower->voice.id || voice->life == VOICE_FREE)
        return NULL;
    return voice->life > VOICE_OVER || has_its_groups(voice) ? voice : NULL;
}

static uint64_t path_position(loop_span loop, uint64_t position) {
    if (!bell_loop_turns(loop))
        return position;
    return (uint64_t)bell_loop_path_frame(loop, position) << 32 | (uint32_t)position;
}

static uint64_t planned_distance(const marker_follower *follower, uint64_t tick) {
    voice_motion course = follower->course;
    course.position = 0;
    course.loop = (loop_span){0};
    bell_motion_advance(&course, follower->tick, bell_min64(tick, bell_motion_stop_end(&course)),
                        follower->base_speed, INT32_MAX);
    return course.position;
}

// A virtual voice's time ignores Doppler.
static double speed_of(const bell_engine *engine, const voice_record *voice) {
    if (voice->slot == VOICE_NO_SLOT)
        return bell_voice_base_speed(engine, voice);
    wire_placement placement;
    bell_voice_place(engine, voice, 0, &placement);
    return (double)voice->clip->rate / engine->config.rate * placement.doppler_rate;
}

// The ticks of a part's clock in a frame of the audio clock.
static double clock_rate_of(const bell_engine *engine, const voice_record *part) {
    double rate = bell_voice_clock(engine, part)->rate;
    for (; part->is_part; part = part->extras->part->group)
        rate *= (double)bell_motion_step(&part->extras->part->group->motion,
                                         speed_of(engine, part->extras->part->group), 0) *
                0x1p-32;
    return rate;
}

// What the clock of a follower's course shows.
static uint64_t tick_of(const bell_engine *engine, const marker_follower *follower,
                        const voice_record *voice) {
    return voice->is_part ? bell_voice_now(engine, voice) : bell_bus_now(engine, follower->bus_index);
}

// The game may have given the clock another rate since, so a clock that ran throughout is taken at its mean.
static uint64_t frame_of_tick(const walk *path, uint64_t tick) {
    const bell_engine *engine = path->engine;
    const marker_follower *follower = path->follower;
    if (path->voice->is_part)
        return engine->frame -
               bell_min64(
                   (uint64_t)((double)(path->end_tick - tick) / clock_rate_of(engine, path->voice) + 0.5),
                   engine->frame - follower->frame);
    if (follower->was_stopped || engine->buses.clocks[follower->bus_index].is_stopped ||
        tick == path->end_tick)
        return bell_bus_frame_at(engine, follower->bus_index, tick);
    const double period =
        (double)(engine->frame - follower->frame) / (double)(path->end_tick - follower->tick);
    return follower->frame + (uint64_t)((double)(tick - follower->tick) * period + 0.5);
}

static void note_time(const bell_engine *engine, marker_follower *follower, const voice_record *voice) {
    follower->tick = tick_of(engine, follower, voice);
    follower->frame = engine->frame;
    follower->was_stopped = engine->buses.clocks[follower->bus_index].is_stopped;
}

// The frame in which the voice went past this distance.
static uint64_t frame_at(const walk *path, uint64_t distance) {
    const double planned = (double)distance * path->pace + path->delay;
    uint64_t low = path->follower->tick;
    for (uint64_t high = path->end_tick; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if ((double)planned_distance(path->follower, middle + 1) > planned)
            high = middle;
        else
            low = middle + 1;
    }
    return frame_of_tick(path, low);
}

static marker_list markers_of(const walk *path) {
    marker_list list;
    (void)bell_clip_list_markers(path->engine, path->voice->clip, &list);
    return list;
}

// How many markers lie before a frame of the clip.
static uint32_t count_before(const walk *path, uint64_t frame) {
    const marker_list list = markers_of(path);
    uint32_t low = 0;
    for (uint32_t high = list.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (list.items[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// What the game knows a voice by.
static bell_event event_of(const voice_record *voice) {
    voice = bell_voice_root(voice);
    return (bell_event){.kind = BELL_EVENT_MARKER,
                        .voice = bell_voice_handle(voice),
                        .user_data = voice->user_data,
                        .name = voice->extras ? voice->extras->key : NULL};
}

// Fires the markers of the clip's frames from `first` up to `end`, or the other way round. Frame 0 of the
// clip lies at the distance `origin`. A handler may change the markers, so they are looked up each time.
static void fire(const walk *path, uint64_t first, uint64_t end, uint64_t origin, bool is_backward) {
    if (bell_voice_root(path->voice)->has_muted_markers)
        return;
    clip_record *clip = path->voice->clip;
    const uint32_t low = count_before(path, first), high = count_before(path, end);
    for (uint32_t i = low; i < high; i++) {
        const marker_list list = markers_of(path);
        const uint32_t index = is_backward ? high - 1 - (i - low) : i;
        if (index >= list.count)
            continue;
        const uint64_t frame = list.items[index].frame;
        bell_event event = event_of(path->voice);
        event.clip = clip->handle;
        event.text = list.labels ? list.labels[index] : list.items[index].label;
        event.seconds = (double)frame / clip->rate;
        event.frame = frame_at(path, is_backward ? origin - (frame << 32) : origin + (frame << 32));
        added_markers *held = bell_added_markers_share(clip->added_markers);
        bell_events_fire(path->engine, &event);
        bell_added_markers_drop(path->engine, held);
    }
}

static uint64_t round_up(uint64_t position) {
    return (position + UINT32_MAX) >> 32;
}

// Fires the markers from one position up to another in the same lap, the first of which lies at `distance`.
static void cross(const walk *path, uint64_t from, uint64_t to, uint64_t distance) {
    const loop_span loop = path->follower->course.loop;
    const uint64_t length = path->voice->clip->frame_count, turn = loop.end ? loop.end : length;
    const uint64_t first = round_up(from), end = round_up(to), origin = distance - from;
    // No sample lies at the clip's very end, so a marker there fires on arrival.
    const bool arrives = turn == length && from < length << 32 && to >= length << 32;
    if (first < turn || arrives)
        fire(path, first, bell_min64(end, turn) + arrives, origin, false);
    // On the way back, frame n of the clip lies at `mirror - n`.
    const uint64_t mirror = 2 * (turn - 1), first_back = bell_max64(first, turn);
    if (bell_loop_turns(loop) && first_back < end)
        fire(path, mirror + 1 - end, mirror + 1 - first_back, origin + (mirror << 32), true);
}

static void cross_laps(const walk *path) {
    const uint64_t lap = path->lap_end - path->lap_start;
    uint64_t from = path->start;
    for (uint64_t done = 0; done < path->distance; from = path->lap_start) {
        const uint64_t length = bell_min64(path->lap_end - from, path->distance - done);
        cross(path, from, from + length, done);
        done += length;
        const uint64_t laps_left = (path->distance - done) / lap;
        done += laps_left > MAX_LAPS ? (laps_left - MAX_LAPS) * lap : 0;
    }
}

// How far the voice has gone to reach a position. In a loop, that is by the number of laps that comes nearest
// to its course, or by the fewest if its stream has kept it waiting.
static uint64_t distance_to(const walk *path, uint64_t position) {
    const marker_follower *follower = path->follower;
    const uint64_t end = bell_min64(path_position(follower->course.loop, position), path->lap_end);
    const uint64_t lap = path->lap_end - path->lap_start;
    if (!follower->course.loop.end || end < path->lap_start)
        return end > path->start ? end - path->start : 0;
    const bool has_wrapped = end < path->start;
    const uint64_t least = end - path->start + (has_wrapped ? lap : 0);
    const double laps = ((double)path->planned - (double)least) / (double)lap;
    // A voice that changes between real and virtual may step back by a rounding error.
    if (has_wrapped && laps < -0.5 && path->start - end < (uint64_t)BELL_BLOCK_FRAMES << 32)
        return 0;
    return least + (laps > 0 && !follower->is_buffering ? (uint64_t)(laps + 0.5) * lap : 0);
}

// Shares out the difference between the course and what the voice did. A voice that has come to a halt lost
// its time at the end, and one that has just set out lost it at the start. Any other had another speed.
static void fit_course(walk *path, marker_follower *follower) {
    const bool is_over = !follower->course.loop.end && path->start + path->distance >= path->lap_end;
    const bool has_halted = follower->is_buffering || is_over || !path->distance;
    path->pace = 1;
    if (!has_halted && !follower->is_under_way && path->planned > path->distance)
        path->delay = (double)(path->planned - path->distance);
    else if (!has_halted)
        path->pace = (double)path->planned / (double)path->distance;
    follower->is_under_way = !has_halted;
}

// A virtual voice's own position is no guide once the game has moved it, and it runs on past a stop.
static uint64_t virtual_distance(const walk *path) {
    const voice_motion *course = &path->follower->course;
    if (path->voice->changes & (CHANGED_POSITION | CHANGED_LOOP) ||
        bell_motion_stop_end(course) < path->end_tick)
        return course->loop.end ? path->planned : bell_min64(path->planned, path->lap_end - path->start);
    voice_record present = *path->voice; // A copy, so that listening does not change how its ramps round.
    present.life = present.life == VOICE_OVER ? VOICE_RUNNING : present.life;
    bell_voice_catch_up(path->engine, &present);
    return distance_to(path, present.motion.position);
}

static void advance(bell_engine *engine, marker_follower *follower) {
    const voice_record *voice = voice_of(engine, follower);
    if (!voice || (!follower->has_report && (voice->slot != VOICE_NO_SLOT || follower->was_real)))
        return;
    voice_motion *course = &follower->course;
    const loop_lap lap =
        course->loop.end ? bell_loop_lap(course->loop) : (loop_lap){0, voice->clip->frame_count};
    const uint64_t now = bell_max64(tick_of(engine, follower, voice), follower->tick);
    walk path = {.engine = engine,
                 .voice = voice,
                 .follower = follower,
                 .end_tick = now,
                 .start = bell_min64(path_position(course->loop, course->position), (uint64_t)lap.end << 32),
                 .lap_start = (uint64_t)lap.start << 32,
                 .lap_end = (uint64_t)lap.end << 32,
                 .planned = planned_distance(follower, now)};
    path.distance =
        follower->has_report ? distance_to(&path, follower->reported_position) : virtual_distance(&path);
    fit_course(&path, follower);
    cross_laps(&path);
    course->position = bell_loop_advance(course->loop, course->position, path.distance);
    bell_motion_advance_ramps(course, follower->tick, path.end_tick);
    note_time(engine, follower, voice);
    follower->has_report = follower->is_buffering = false;
}

void bell_markers_advance(bell_engine *engine) {
    for (uint32_t i = 0; i < engine->markers.followers.count; i++)
        advance(engine, &engine->markers.followers.items[i]);
}

void bell_markers_receive(bell_engine *engine, const wire_report *report) {
    for (uint32_t i = 0; i < engine->markers.followers.count; i++) {
        marker_follower *follower = &engine->markers.followers.items[i];
        const voice_record *voice = voice_of(engine, follower);
        const slot_record *slot = voice ? bell_voice_slot(engine, voice) : NULL;
        if (!slot || report->sequence < bell_max64(slot->start_sequence, follower->move_sequence))
            continue;
        const wire_slot_report *news = &bell_report_slots(report)[voice->slot];
        follower->reported_position = news->position;
        follower->is_buffering = news->flags & WIRE_SLOT_BUFFERING;
        follower->has_report = true;
    }
}

static void set_course(const bell_engine *engine, marker_follower *follower, const voice_record *voice,
                       bool jumps) {
    const bool is_moved = jumps || !bell_loop_equals(voice->motion.loop, follower->course.loop);
    // The mixer has yet to say what became of the last course.
    if (!is_moved && follower->bus_index == voice->bus_index &&
        follower->tick != bell_voice_now(engine, voice))
        return;
    voice_record present = *voice;
    bell_voice_catch_up(engine, &present);
    bell_voice_settle_clock(engine, &present);
    if (!jumps)
        present.motion.position =
            bell_loop_enter(follower->course.loop, present.motion.loop, follower->course.position);
    follower->course = present.motion;
    follower->bus_index = voice->bus_index;
    note_time(engine, follower, voice);
    follower->base_speed = speed_of(engine, voice);
    follower->is_under_way &= !jumps;
    if (is_moved)
        follower->move_sequence = engine->sequence;
}

static bool is_touched(const bell_engine *engine, const voice_record *voice) {
    const voice_page *page = bell_voice_page(&engine->voices, voice->index);
    return page->touched_bits[voice->index % VOICE_PAGE_SIZE / 64] >> voice->index % 64 & 1;
}

static void renew_followers(bell_engine *engine, bool is_wanted) {
    marker_store *store = &engine->markers;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->followers.count; i++) {
        marker_follower *follower = &store->followers.items[i];
        voice_record *voice = voice_of(engine, follower);
        if (voice && !is_wanted)
            voice->has_follower = false;
        if (!voice || !is_wanted)
            continue;
        follower->was_real = voice->slot != VOICE_NO_SLOT;
        if (voice->life > VOICE_OVER && (follower->was_real || is_touched(engine, voice)))
            set_course(engine, follower, voice, voice->changes & CHANGED_POSITION);
        store->followers.items[kept++] = *follower;
    }
    store->followers.count = kept;
}

static bell_result adopt(bell_engine *engine, voice_record *voice) {
    marker_store *store = &engine->markers;
    if (voice->life < VOICE_FRESH || voice->has_follower || !bell_clip_has_markers(voice->clip))
        return BELL_OK;
    if (!BELL_RESERVE(&engine->allocator, store->followers, store->followers.count + 1) ||
        !bell_clip_list_markers(engine, voice->clip, &(marker_list){0}))
        return BELL_FAIL_MEMORY(&engine->error, "a voice's markers");
    marker_follower *follower = &store->followers.items[store->followers.count++];
    *follower =
        (marker_follower){.voice = bell_voice_handle(voice), .was_real = voice->slot != VOICE_NO_SLOT};
    set_course(engine, follower, voice, true);
    voice->has_follower = true;
    return BELL_OK;
}

bell_result bell_markers_follow(bell_engine *engine) {
    const bool is_wanted = bell_events_are_wanted(engine, BELL_EVENT_MARKER);
    const bool visits_all = !engine->markers.is_complete || engine->clips.has_new_markers;
    engine->markers.is_complete = engine->clips.has_new_markers = false;
    renew_followers(engine, is_wanted);
    for (uint32_t first = 0; is_wanted && first < engine->voices.used_count; first += 64) {
        voice_page *page = bell_voice_page(&engine->voices, first);
        const uint32_t place = first % VOICE_PAGE_SIZE;
        for (uint64_t bits = visits_all ? UINT64_MAX : page->touched_bits[place / 64]; bits; bits &= bits - 1)
            BELL_TRY(adopt(engine, &page->records[place + (uint32_t)__builtin_ctzll(bits)]));
    }
    engine->markers.is_complete = is_wanted;
    return BELL_OK;
}

bell_result bell_kit_mute_markers(bell_engine *engine, bell_voice handle) {
    voice_record *voice;
    BELL_TRY(bell_voice_resolve(engine, handle, &voice));
    voice->has_muted_markers = true;
    return BELL_OK;
}

void bell_markers_destroy(bell_engine *engine) {
    bell_free(&engine->allocator, engine->markers.followers.items);
}
