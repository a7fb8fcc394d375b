// The order of a playlist, and the performances of its tracks.
#include "kits/music/music.h"

#include "base/random.h"
#include "base/spelling.h"

#include <string.h>

// The next track is always planned, and more until they cover this long a stall of the game.
#define PLANNED_SECONDS 3

// Each planned track may have a stream's buffer.
enum {
    MOST_PLANNED = 32
};

typedef uint16_t playlist_order[BELL_MAX_PLAYLIST_TRACKS];

static void shuffle(playlist_order order, uint32_t count, uint64_t seed, uint64_t round) {
    random_source random = {seed + round};
    random.state = bell_random_bits(&random);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = bell_random_below(&random, i + 1);
        order[i] = other < i ? order[other] : 0;
        order[other] = (uint16_t)i;
    }
}

// If a round would begin as the one before it ended, its first two change places. That leaves its own end
// alone, except with two tracks, which can only take turns.
static void order_round(playlist_order order, const playlist_place *place) {
    const uint32_t count = place->list->options.playlist_count;
    const uint64_t round = count > 2 ? place->step / count : 0;
    if (!place->list->options.shuffle) {
        for (uint32_t i = 0; i < count; i++)
            order[i] = (uint16_t)i;
        return;
    }
    shuffle(order, count, place->seed, round ? round - 1 : 0);
    if (!round)
        return;
    const uint16_t last = order[count - 1];
    shuffle(order, count, place->seed, round);
    if (order[0] == last) {
        order[0] = order[1];
        order[1] = last;
    }
}

static const char *track_at(const playlist_place *place) {
    playlist_order order = {0};
    order_round(order, place);
    return place->list->options.playlist[order[place->step % place->list->options.playlist_count]];
}

// Moves a place to a track of its round, the first from its present step on. Returns whether there is one.
static bool go_to(playlist_place *place, const char *name) {
    const bell_track_options *list = &place->list->options;
    playlist_order order = {0};
    order_round(order, place);
    for (uint32_t i = 0; i < list->playlist_count; i++) {
        const uint32_t index = (uint32_t)((place->step + i) % list->playlist_count);
        if (strcmp(list->playlist[order[index]], name) == 0) {
            place->step = place->step - place->step % list->playlist_count + index;
            return true;
        }
    }
    return false;
}

static bool loops(const playlist_place *place) {
    return place->may_loop && place->list->options.loop;
}

// A track could still come twice running if it is listed twice, or if those between have failed. Each time
// that it is listed, it can come up at the end of one round and at the start of the next.
static void avoid_repeat(playlist_place *place, const performance *old) {
    const bell_track_options *list = &place->list->options;
    if (!old || !old->track || !list->shuffle || !loops(place))
        return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->playlist_count; i++)
        count += strcmp(list->playlist[i], old->track->name) == 0;
    for (uint32_t left = count < list->playlist_count ? 2 * count : 0;
         left && strcmp(track_at(place), old->track->name) == 0 && place->miss_count < list->playlist_count;
         left--)
        place->step++;
}

static bell_result perform(bell_engine *engine, playlist_place place, const bell_music_options *given,
                           performance **made) {
    bell_music_options options = *given;
    options.loop = false;
    music_track *track;
    BELL_TRY(bell_track_take(engine, track_at(&place), &track));
    const bell_result result = bell_performance_create(engine, track, &options, made);
    bell_track_drop(engine, track);
    BELL_TRY(result);
    place.list->reference_count++;
    (*made)->place = place;
    // No call fails for one bad track. The update tells of it, and passes it over.
    const bell_error last_error = *bell_last_error(engine);
    bell_kit_copy_failure(engine, bell_performance_load(engine, *made), &(*made)->failure);
    *bell_kit_error(engine) = last_error;
    return BELL_OK;
}

static bell_result fail_to_find(bell_engine *engine, const music_track *list, const char *name) {
    spelling_search search = {.name = name, .sketch = bell_name_sketch(name)};
    for (uint32_t i = 0; i < list->options.playlist_count; i++)
        bell_spelling_offer(&search, list->options.playlist[i], bell_name_sketch(list->options.playlist[i]));
    return bell_kit_blame(
        engine, "playlist", list->name,
        BELL_FAIL_UNKNOWN(bell_kit_error(engine), NULL, "track", name, bell_spelling_nearest(&search)));
}

bell_result bell_playlist_begin(bell_engine *engine, music_track *list, const performance *old,
                                const bell_music_options *options, performance **made) {
    random_source random = {bell_kit_get_seed(engine)};
    for (const char *letter = list->name; *letter; letter++)
        random.state = bell_random_bits(&random) ^ (unsigned char)*letter;
    random.state += list->start_count;
    playlist_place place = {.list = list, .seed = bell_random_bits(&random), .may_loop = options->loop};
    if (!options->first_track)
        avoid_repeat(&place, old);
    else if (!go_to(&place, options->first_track))
        return fail_to_find(engine, list, options->first_track);
    return perform(engine, place, options, made);
}

// A shuffle has tried every track only once a whole round has failed, and `old` may have been left out of it.
static bool has_tried_all(const playlist_place *place) {
    const bell_track_options *list = &place->list->options;
    return place->miss_count >= (list->shuffle ? 3 : 1) * list->playlist_count;
}

bell_result bell_playlist_next(bell_engine *engine, const performance *last, const performance *old,
                               const bell_music_options *options, performance **made) {
    playlist_place place = last->place;
    place.step++;
    place.miss_count = last->failure.code != BELL_OK ? place.miss_count + 1 : 0;
    *made = NULL;
    if (place.is_last || has_tried_all(&place) ||
        (!loops(&place) && place.step >= place.list->options.playlist_count))
        return BELL_OK;
    avoid_repeat(&place, old);
    return perform(engine, place, options, made);
}

static bool needs_more(bell_engine *engine, const music_channel *channel, const performance *last) {
    uint32_t planned_count = 0;
    for (const performance *piece = channel->tracks; piece; piece = piece->next)
        planned_count += piece->is_planned;
    const double rate = bell_performance_clock(engine, last).rate;
    const double seconds = PLANNED_SECONDS * fmax(rate, 1) + last->place.list->options.crossfade_seconds;
    return !planned_count || (planned_count < MOST_PLANNED &&
                              bell_performance_frame_at(last, last->exit_seconds) <
                                  bell_performance_safe_frame(engine, last) + seconds * last->rate);
}

bool bell_playlist_extend(bell_engine *engine, music_channel *channel) {
    performance *last = bell_channel_before(channel, NULL);
    if (!bell_performance_is_scheduled(last) || !last->place.list || last->end_frame != MUSIC_NEVER ||
        !needs_more(engine, channel, last))
        return false;
    bell_music_options options = bell_music_defaults();
    options.bus = last->options.bus;
    options.gain = last->options.gain;
    options.priority = last->options.priority;
    options.restart = true;
    options.crossfade_seconds = last->place.list->options.crossfade_seconds;
    // A live game is not kept waiting for a file. An offline render waits, so that every run is the same.
    options.background = last->options.background || bell_get_lead_frames(engine);
    if (bell_playlist_next(engine, last, last, &options, &last->next) != BELL_OK || !last->next)
        return false;
    last->next->follows = last->next->is_planned = true;
    return true;
}

// Returns whether the playlist has been declared anew, or removed.
static bool adopt_newest(bell_engine *engine, performance *piece) {
    playlist_place *place = &piece->place;
    music_track *list = bell_track_find(engine, place->list->name);
    if (list == place->list)
        return false;
    place->is_last = !list || !list->options.playlist;
    if (place->is_last)
        return true;
    list->reference_count++;
    bell_track_drop(engine, place->list);
    place->list = list;
    place->step = loops(place) ? place->step : place->step % list->options.playlist_count;
    go_to(place, piece->track->name);
    return true;
}

void bell_playlist_refresh(bell_engine *engine, music_channel *channel) {
    bool is_stale = false;
    for (performance *piece = channel->tracks; piece; piece = piece->next) {
        if (!piece->place.list)
            continue;
        const bool has_new_list = adopt_newest(engine, piece);
        is_stale = piece->is_planned &&
                   (is_stale || has_new_list || bell_track_newest(engine, piece->track) != piece->track);
        piece->is_superseded |= is_stale;
    }
}
