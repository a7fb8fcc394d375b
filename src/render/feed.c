// Render's side of the sources that arrive while they play.
#include "render/feed.h"

#include "base/assert.h"
#include "base/maths.h"
#include "wire/feed.h"

// The path ahead takes at most this many windows. The rest are for fading cursors and for the way out of a
// loop.
enum {
    AHEAD_WINDOWS = WIRE_WINDOW_COUNT - 4,
    // With less buffered, a stream that started near the end of a window would starve at once.
    START_FRAMES = WIRE_WINDOW_FRAMES,
    NOWHERE = WIRE_WINDOW_COUNT
};

typedef struct window_plan {
    uint32_t numbers[WIRE_WINDOW_COUNT], count;
} window_plan;

static uint64_t ticket_at(const wire_windows *cache, uint32_t place) {
    return atomic_load_explicit(&cache->windows[place].wanted, memory_order_relaxed);
}

static bool has_arrived(const wire_windows *cache, uint32_t place) {
    return cache->arrived_bits >> place & 1;
}

static void ask(wire_windows *cache, uint32_t place, uint64_t ticket) {
    BELL_ASSERT(place < WIRE_WINDOW_COUNT);
    cache->arrived_bits &= ~((wire_place_bits)1 << place);
    atomic_store_explicit(&cache->windows[place].wanted, ticket, memory_order_release);
}

// A block sees one state of the cache from its start to its end, so that it can be replayed.
static void latch_arrivals(wire_windows *cache) {
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        const uint64_t ticket = ticket_at(cache, place);
        if (ticket && atomic_load_explicit(&cache->windows[place].held, memory_order_acquire) == ticket)
            cache->arrived_bits |= (wire_place_bits)1 << place;
    }
}

static uint32_t find_window(const wire_windows *cache, uint32_t number) {
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++) {
        const uint64_t ticket = ticket_at(cache, place);
        if (ticket && bell_ticket_window_number(ticket) == number)
            return place;
    }
    return NOWHERE;
}

frame_place bell_feed_locate(const clip_reader *clip, path_run *run) {
    if (clip->kind == WIRE_SOURCE_PUSHED) {
        wire_pushed *ring = clip->resource;
        const uint32_t within = run->frame & (ring->capacity_frames - 1);
        run->frame_count = bell_min32(run->frame_count, ring->capacity_frames - within);
        return (frame_place){{ring->samples, ring->capacity_frames, clip->channel_count, SAMPLES_FLOAT},
                             within};
    }
    const wire_windows *cache = clip->resource;
    run->frame_count = bell_run_frames_in_window(run);
    if (run->frame < cache->stream.head_frame_count)
        return (frame_place){bell_head_view(&cache->stream, cache->head), run->frame};
    const uint32_t place = find_window(cache, run->frame / WIRE_WINDOW_FRAMES);
    if (place == NOWHERE || !has_arrived(cache, place))
        return (frame_place){0};
    return (frame_place){bell_window_view(&cache->stream, cache->windows[place].memory),
                         run->frame % WIRE_WINDOW_FRAMES};
}

void bell_feed_find_head(const mixer *mix, const clip_reader *clip) {
    wire_windows *cache = clip->resource;
    cache->head = mix->resources[cache->stream.head_resource];
}

uint32_t bell_feed_ready_frames(const clip_reader *clip, const cursor *at, const resampling *how,
                                uint32_t limit) {
    const uint32_t margin = 2 * how->reach + 2, needed = (uint32_t)(limit * how->step >> 32) + margin;
    for (uint32_t done = 0; done < needed;) {
        path_run run = bell_clip_reader_run(clip, at, (int32_t)done - (int32_t)how->reach, needed - done);
        if (run.is_silence ? clip->is_open : !bell_feed_locate(clip, &run).view.memory)
            return done > margin ? (uint32_t)(((uint64_t)(done - margin) << 32) / how->step) : 0;
        done += run.frame_count;
    }
    return limit;
}

bool bell_feed_is_primed(const clip_reader *clip, const cursor *at, const resampling *how,
                         uint32_t frame_count) {
    if (clip->is_open && clip->frame_count - (uint32_t)(at->position >> 32) < clip->start_frames)
        return false;
    const resampling unchanged = {.step = BELL_UNIT_STEP};
    if (clip->kind == WIRE_SOURCE_WINDOWS &&
        bell_feed_ready_frames(clip, at, &unchanged, START_FRAMES) < START_FRAMES)
        return false;
    return bell_feed_ready_frames(clip, at, how, frame_count) == frame_count;
}

static bool is_planned(const window_plan *plan, uint32_t number) {
    for (uint32_t i = 0; i < plan->count; i++)
        if (plan->numbers[i] == number)
            return true;
    return false;
}

// Adds the windows under `frame_count` frames of a cursor's path, and those just behind it.
static void plan_path(window_plan *plan, const clip_reader *clip, const cursor *at, uint32_t frame_count,
                      uint32_t window_limit) {
    // Once round a loop visits all of its windows, however short it is.
    if (bell_loop_turns(at->loop)) {
        const loop_lap lap = bell_loop_lap(at->loop);
        const int64_t before_lap = lap.start - bell_loop_path_frame(at->loop, at->position);
        frame_count = (uint32_t)bell_min64(
            frame_count, (uint64_t)(lap.end - lap.start + (before_lap > 0 ? before_lap : 0)));
    } else if (at->position >> 32 < at->loop.end) {
        frame_count = bell_min32(frame_count,
                                 at->loop.end - bell_min32(at->loop.start, (uint32_t)(at->position >> 32)));
    }
    frame_count += BELL_MAX_REACH;
    for (uint32_t done = 0; done < frame_count && plan->count < window_limit;) {
        const path_run run =
            bell_clip_reader_run(clip, at, (int32_t)done - BELL_MAX_REACH, frame_count - done);
        const uint32_t number = run.frame / WIRE_WINDOW_FRAMES;
        if (!run.is_silence && !is_planned(plan, number))
            plan->numbers[plan->count++] = number;
        done += bell_run_frames_in_window(&run);
    }
}

// An empty place if there is one, or else the oldest window that is not in the plan. It looks at no more
// places than the plan needs, so that the rest are never given memory.
static uint32_t spare_place(const wire_windows *cache, const window_plan *plan) {
    uint32_t spare = NOWHERE;
    for (uint32_t place = 0; place < plan->count; place++) {
        const uint64_t ticket = ticket_at(cache, place);
        if ((!ticket || !is_planned(plan, bell_ticket_window_number(ticket))) &&
            (spare == NOWHERE || ticket < ticket_at(cache, spare)))
            spare = place;
    }
    return spare;
}

static void cancel_unplanned(wire_windows *cache, const window_plan *plan) {
    for (uint32_t place = 0; place < WIRE_WINDOW_COUNT; place++)
        if (!has_arrived(cache, place) && ticket_at(cache, place) &&
            !is_planned(plan, bell_ticket_window_number(ticket_at(cache, place))))
            ask(cache, place, 0);
}

// The clip frames that so many output frames are made from.
static uint32_t frames_under(const resampling *how, uint32_t frame_count) {
    return (uint32_t)(frame_count * how->step >> 32) + how->reach + 2;
}

void bell_feed_request(const clip_reader *clip, const cursor *current, const cursor *fading,
                       uint32_t fading_count, const resampling *how) {
    wire_windows *cache = clip->resource;
    // In order of need: what it takes to start and to make this block, and then what lies ahead.
    window_plan plan = {.count = 0};
    if (current)
        plan_path(&plan, clip, current,
                  bell_max32(frames_under(how, 3 * BELL_BLOCK_FRAMES), START_FRAMES + 2), WIRE_WINDOW_COUNT);
    for (uint32_t i = 0; i < fading_count; i++)
        plan_path(&plan, clip, &fading[i], frames_under(how, BELL_BLOCK_FRAMES), WIRE_WINDOW_COUNT);
    for (uint32_t i = 0; i < fading_count; i++) {
        const uint64_t frames = (fading[i].level.frames_left * (how->step >> 16) >> 16) + how->reach + 2;
        plan_path(&plan, clip, &fading[i], (uint32_t)bell_min64(frames, 2 * WIRE_WINDOW_FRAMES),
                  AHEAD_WINDOWS);
    }
    if (current) {
        const uint32_t ahead = (AHEAD_WINDOWS - 1) * WIRE_WINDOW_FRAMES;
        plan_path(&plan, clip, current, ahead, bell_windows_on_path(&cache->stream, how->step));
        // The file has all the time of the head in which to open, however long that is.
        const cursor after_head = {.position = (uint64_t)cache->stream.head_frame_count << 32};
        if (current->position < after_head.position)
            plan_path(&plan, clip, &after_head, 1, WIRE_WINDOW_COUNT);
        // The game may end the loop at any moment, and the voice then plays on without a gap.
        if (bell_loop_goes_backward(current->loop, current->position)) {
            const cursor turned = {.position = bell_loop_face_forward(current->loop, current->position)};
            plan_path(&plan, clip, &turned, START_FRAMES + 2 * BELL_MAX_REACH, WIRE_WINDOW_COUNT);
        } else if (current->loop.end - (current->position >> 32) < ahead &&
                   current->loop.end < clip->frame_count) {
            const cursor outro = {.position = (uint64_t)current->loop.end << 32};
            plan_path(&plan, clip, &outro, WIRE_WINDOW_FRAMES / 2, WIRE_WINDOW_COUNT);
        }
    }

    cancel_unplanned(cache, &plan);
    for (uint32_t i = 0; i < plan.count; i++)
        if (!bell_window_is_in_head(&cache->stream, plan.numbers[i]) &&
            find_window(cache, plan.numbers[i]) == NOWHERE)
            ask(cache, spare_place(cache, &plan), bell_window_ticket(++cache->last_serial, plan.numbers[i]));
    latch_arrivals(cache);
}

void bell_feed_retry(const clip_reader *clip) {
    wire_windows *cache = clip->resource;
    if (!atomic_load_explicit(&cache->has_failed, memory_order_acquire))
        return;
    cancel_unplanned(cache, &(window_plan){.count = 0});
    atomic_store_explicit(&cache->has_failed, false, memory_order_release);
}

void bell_feed_receive(clip_reader *clip) {
    wire_pushed *ring = clip->resource;
    // In this order, a count that was read after the final mark is the last.
    clip->is_open = !atomic_load_explicit(&ring->is_final, memory_order_acquire);
    clip->frame_count = atomic_load_explicit(&ring->written, memory_order_acquire);
    clip->start_frames = ring->start_frames;
}

void bell_feed_acknowledge(const clip_reader *clip, const cursor *current) {
    wire_pushed *ring = clip->resource;
    atomic_store_explicit(&ring->played, (uint32_t)(current->position >> 32), memory_order_release);
}
