// Moves the queues on: ends, expires, opens and starts lines, and fires their events.
#include "kits/dialogue/dialogue.h"

#include "base/maths.h"

#define LONGEST_OPEN_SECONDS 5
#define READING_SECONDS 1
#define CHARACTERS_PER_SECOND 15.0

static void announce(dialogue_kit *kit, speech_record *speech, bell_event_kind kind) {
    const bool starts = kind == BELL_EVENT_LINE_STARTED;
    const subtitle *shown = &speech->shown;
    const bell_event event = {
        .size = sizeof event,
        .kind = kind,
        .voice = speech->voice,
        .user_data = speech->options.user_data,
        .name = speech->line,
        .error = speech->error.code != BELL_OK ? &speech->error : NULL,
        .drop = speech->drop,
        .has_position = speech->options.has_position,
        .position = speech->options.position,
        .frame = bell_max64(bell_get_frame(kit->engine), starts ? speech->options.start_frame : 0),
        .seconds = starts ? speech->seconds : 0,
        .text = shown->text ? shown->text->options.text : NULL,
        .speaker = shown->speaker ? shown->speaker->options.speaker : NULL,
        .queue = speech->queue->name,
        .language = speech->voice.id && speech->language.text[0] ? speech->language.text : NULL,
        .speech = speech->handle,
        .line_end = speech->end};
    bell_kit_fire(kit->engine, &event);
}

static void take_subtitle(const dialogue_kit *kit, speech_record *speech) {
    const subtitle found = bell_line_subtitle(kit, speech->line);
    speech->shown = (subtitle){bell_line_share(found.text), bell_line_share(found.speaker)};
}

// What a handler retires is left for the next call, so that this one ends.
static void announce_retired(dialogue_kit *kit) {
    speech_record *speech = kit->retired;
    kit->retired = NULL;
    kit->retired_end = &kit->retired;
    for (speech_record *next; speech; speech = next) {
        next = speech->next;
        if (speech->state != SPEECH_STARTED)
            take_subtitle(kit, speech);
        // A marker in its fade would put its words over those of the next line.
        if (bell_voice_is_alive(kit->engine, speech->voice))
            bell_kit_mute_markers(kit->engine, speech->voice);
        announce(kit, speech,
                 speech->state == SPEECH_STARTED ? BELL_EVENT_LINE_ENDED : BELL_EVENT_LINE_DROPPED);
        bell_speech_free(kit, speech);
    }
}

// A bus that is gone has the audio clock's time.
static bell_clock_info clock_of(const dialogue_kit *kit, bell_bus bus) {
    bell_clock_info clock = {.size = sizeof clock, .tick = bell_get_frame(kit->engine)};
    (void)bell_bus_get_clock(kit->engine, bus, &clock);
    return clock;
}

static void finish(dialogue_kit *kit, speech_record *speech, bell_line_end end) {
    dialogue_queue *queue = speech->queue;
    queue->gap_bus = speech->options.bus;
    queue->gap_end_tick =
        clock_of(kit, queue->gap_bus).tick + (uint64_t)(kit->options.gap_seconds * (float)kit->rate);
    bell_speech_retire(kit, speech, end, 0);
}

// The subtitle stays for as long as the line would have lasted.
static void lose_voice(speech_record *speech, const bell_error *error) {
    if (!speech->is_timed && error)
        speech->error = *error;
    speech->is_timed = true;
}

void bell_dialogue_on_voice_ended(bell_engine *engine, const bell_event *event, void *state) {
    (void)engine;
    dialogue_kit *kit = state;
    for (dialogue_queue *queue = kit->queues; queue; queue = queue->next) {
        speech_record *speech = queue->first;
        if (!speech || speech->voice.id != event->voice.id)
            continue;
        if (event->error)
            lose_voice(speech, event->error);
        else
            finish(kit, speech,
                   event->reason == BELL_END_FINISHED ? BELL_LINE_END_FINISHED : BELL_LINE_END_STOPPED);
    }
}

// A stream that is given up would hold its place, and so the queue.
static void watch_stream(const dialogue_kit *kit, speech_record *speech) {
    bell_stream_info info = {.size = sizeof info};
    if (bell_voice_get_stream_info(kit->engine, speech->voice, &info) == BELL_OK &&
        info.state == BELL_STREAM_FAILED)
        lose_voice(speech, &info.error);
}

// The frame in which a line was said does not count, nor the time before its start.
static void keep_time(const dialogue_kit *kit, speech_record *speech) {
    const bell_clock_info clock = clock_of(kit, speech->options.bus);
    const bool is_locked = bell_is_locked(kit->engine);
    const bool is_due =
        speech->state != SPEECH_STARTED || bell_get_frame(kit->engine) > speech->options.start_frame;
    if (speech->has_tick && !speech->is_paused && is_due && clock.tick > speech->tick)
        speech->age_seconds += (double)(clock.tick - speech->tick) / kit->rate;
    speech->tick = clock.tick;
    speech->has_tick = true;
    speech->is_paused = clock.is_paused || is_locked;
}

static bool has_expired(const speech_record *speech) {
    return speech->state == SPEECH_WAITING && speech->options.expiry_seconds != BELL_INHERIT &&
           speech->has_tick && !speech->is_paused && speech->age_seconds >= speech->options.expiry_seconds;
}

static void advance(dialogue_kit *kit, dialogue_queue *queue) {
    for (speech_record *speech = queue->first, *next; speech; speech = next) {
        next = speech->next;
        keep_time(kit, speech);
        if (speech->voice.id && !speech->is_timed)
            watch_stream(kit, speech);
        if (speech->is_timed && speech->age_seconds >= speech->seconds)
            finish(kit, speech,
                   speech->error.code != BELL_OK ? BELL_LINE_END_FAILED : BELL_LINE_END_FINISHED);
        else if (speech->age_seconds > 0 && has_expired(speech))
            bell_speech_retire(kit, speech, BELL_LINE_END_EXPIRED, 0);
    }
}

static double reading_seconds(const subtitle *shown) {
    size_t count = 0;
    for (const char *byte = shown->text ? shown->text->options.text : ""; *byte; byte++)
        count += ((unsigned char)*byte & 0xC0) != 0x80;
    return count ? READING_SECONDS + (double)count / CHARACTERS_PER_SECOND : 0;
}

static void start(dialogue_kit *kit, speech_record *speech) {
    take_subtitle(kit, speech);
    speech->state = SPEECH_STARTED;
    speech->age_seconds = 0;
    speech->is_timed = !speech->voice.id;
    if (speech->is_timed)
        speech->seconds = reading_seconds(&speech->shown);
    else
        speech->error = (bell_error){0};
    announce(kit, speech, BELL_EVENT_LINE_STARTED);
}

static bell_play_options play_options(const dialogue_kit *kit, const bell_say_options *say) {
    bell_play_options options = bell_play_defaults();
    options.bus = say->bus;
    options.profile = say->profile;
    options.user_data = say->user_data;
    options.start_frame = say->start_frame;
    options.gain = say->gain;
    options.priority = kit->options.voice_priority;
    options.placement = say->has_position ? BELL_PLACEMENT_WORLD : BELL_PLACEMENT_DIRECT;
    options.source.position = say->position;
    options.wait_seconds = LONGEST_OPEN_SECONDS;
    return options;
}

// Plays a speech's clip, and gives it a voice unless that is still opening or the play is dropped.
static bell_result play_clip(dialogue_kit *kit, speech_record *speech) {
    bell_engine *engine = kit->engine;
    bell_clip_info info = {.size = sizeof info};
    BELL_TRY(bell_clip_open(engine, speech->clip));
    BELL_TRY(bell_clip_get_info(engine, speech->clip, &info));
    if (info.state == BELL_CLIP_LOADING && speech->age_seconds >= LONGEST_OPEN_SECONDS)
        return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_IO, NULL, "its file has not opened in %d s",
                         LONGEST_OPEN_SECONDS);
    if (info.state == BELL_CLIP_LOADING)
        return BELL_OK;
    const bell_play_options options = play_options(kit, &speech->options);
    BELL_TRY(bell_play(engine, speech->clip, &options, &speech->voice));
    speech->drop = bell_last_drop(engine);
    speech->seconds = (double)info.frame_count / info.sample_rate;
    return BELL_OK;
}

static bell_result play_cue(dialogue_kit *kit, speech_record *speech, line_record *source) {
    const bell_play_options options = play_options(kit, &speech->options);
    // The handlers of the cue's event may remove the line, or retire the speech.
    const bell_result result =
        bell_cue_play(kit->engine, bell_line_share(source)->options.sound, &options, &speech->voice);
    bell_line_drop(kit, source);
    speech->drop = result == BELL_OK ? bell_last_drop(kit->engine) : BELL_DROP_NONE;
    if (speech->is_retired && speech->voice.id)
        bell_voice_stop(kit->engine, speech->voice, 0);
    return result;
}

static bell_result hold_clip(const dialogue_kit *kit, const char *name, bell_clip *held) {
    bell_clip clip;
    BELL_TRY(bell_clip_find(kit->engine, name, &clip));
    BELL_TRY(bell_clip_hold(kit->engine, clip));
    *held = clip;
    return BELL_OK;
}

static bell_result try_recording(dialogue_kit *kit, speech_record *speech, const recording *take) {
    const char *sound = take->source->options.sound;
    speech->language = take->language;
    speech->age_seconds = 0;
    if (bell_cue_exists(kit->engine, sound))
        return play_cue(kit, speech, take->source);
    BELL_TRY(sound ? hold_clip(kit, sound, &speech->clip) : bell_recording_load(kit, take, &speech->clip));
    return play_clip(kit, speech);
}

// Tries a speech's recordings in turn, until one plays or must be waited for.
static void find_voice(dialogue_kit *kit, speech_record *speech) {
    for (; speech->attempt < RECORDING_COUNT && !speech->is_retired; speech->attempt++) {
        const recording take =
            bell_line_recording(kit, speech->line, bell_dialogue_language(kit), speech->attempt);
        if (!speech->clip.id && !take.source)
            continue;
        const bell_result result =
            speech->clip.id ? play_clip(kit, speech) : try_recording(kit, speech, &take);
        if (bell_kit_blame(kit->engine, "line", speech->line, result) == BELL_OK)
            return;
        speech->error = *bell_last_error(kit->engine);
        bell_speech_release_clip(kit, speech);
    }
}

static bool is_in_gap(const dialogue_kit *kit, const dialogue_queue *queue) {
    return queue->gap_end_tick &&
           queue->gap_end_tick > bell_kit_tick_at(kit->engine, queue->gap_bus, bell_get_frame(kit->engine));
}

static void give_turn(dialogue_kit *kit, speech_record *speech) {
    if (speech->state == SPEECH_WAITING) {
        speech->state = SPEECH_OPENING;
        speech->attempt = RECORDING_IN_LANGUAGE;
        speech->error = (bell_error){0};
        if (bell_line_resolve(kit, speech->line, &(bell_line_options){0}) != BELL_OK) {
            speech->error = *bell_last_error(kit->engine);
            bell_speech_retire(kit, speech, BELL_LINE_END_FAILED, 0);
        }
    }
    find_voice(kit, speech);
    if (speech->is_retired)
        return;
    if (speech->drop != BELL_DROP_NONE)
        bell_speech_retire(kit, speech, BELL_LINE_END_REFUSED, 0);
    else if (speech->voice.id || speech->attempt == RECORDING_COUNT)
        start(kit, speech);
}

static void take_turns(dialogue_kit *kit, dialogue_queue *queue) {
    speech_record *first = queue->first;
    if (first && !first->has_tick)
        keep_time(kit, first);
    if (first && first->state != SPEECH_STARTED && !first->is_paused && !is_in_gap(kit, queue))
        give_turn(kit, first);
    // Those that may not wait at all have had their chance, unless the line before them has just been
    // dropped.
    const bool is_taken = !queue->first || queue->first->state != SPEECH_WAITING || is_in_gap(kit, queue);
    for (speech_record *speech = queue->first, *next; is_taken && speech; speech = next) {
        next = speech->next;
        if (has_expired(speech))
            bell_speech_retire(kit, speech, BELL_LINE_END_EXPIRED, 0);
    }
}

static void remove_idle_queues(dialogue_kit *kit) {
    for (dialogue_queue **link = &kit->queues, *queue; (queue = *link);) {
        if (queue->speech_count || is_in_gap(kit, queue)) {
            link = &queue->next;
        } else {
            *link = queue->next;
            bell_free(bell_get_allocator(kit->engine), queue);
        }
    }
}

void bell_dialogue_on_update(bell_engine *engine, const bell_event *event, void *state) {
    (void)event;
    dialogue_kit *kit = state;
    if (!kit->queues)
        return;
    // A line's failure is told by its events.
    const bell_error last_error = *bell_last_error(engine);
    for (dialogue_queue *queue = kit->queues; queue; queue = queue->next)
        advance(kit, queue);
    announce_retired(kit);
    for (dialogue_queue *queue = kit->queues; queue; queue = queue->next)
        take_turns(kit, queue);
    announce_retired(kit);
    remove_idle_queues(kit);
    *bell_kit_error(engine) = last_error;
}
