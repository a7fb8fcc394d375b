// Puts speeches in their queues, and takes them out.
#include "kits/dialogue/dialogue.h"

#include "base/maths.h"
#include "kits/common/transform.h"
#include "options/tables.h"

#include <string.h>

void bell_say_options_init(bell_say_options *options, size_t size) {
    bell_options_fill(&bell_say_table, options, size);
}

// Where a queue is linked in, or else the end of the list.
static dialogue_queue **find_queue(dialogue_kit *kit, const char *name) {
    dialogue_queue **link = &kit->queues;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

void bell_speech_release_clip(const dialogue_kit *kit, speech_record *speech) {
    if (speech->clip.id)
        bell_clip_release(kit->engine, speech->clip);
    speech->clip.id = 0;
}

void bell_speech_retire(dialogue_kit *kit, speech_record *speech, bell_line_end end, uint64_t frame) {
    speech_record **link = &speech->queue->first;
    while (*link != speech)
        link = &(*link)->next;
    *link = speech->next;
    speech->next = NULL;
    *kit->retired_end = speech;
    kit->retired_end = &speech->next;
    speech->is_retired = true;
    speech->end = end;
    bell_pool_remove(&kit->speeches, speech->handle.id);
    if (bell_voice_is_alive(kit->engine, speech->voice))
        bell_voice_stop_at(kit->engine, speech->voice, frame, kit->options.fade_seconds);
    bell_speech_release_clip(kit, speech);
}

void bell_speech_free(dialogue_kit *kit, speech_record *speech) {
    speech->queue->speech_count--;
    bell_line_drop(kit, speech->shown.text);
    bell_line_drop(kit, speech->shown.speaker);
    bell_free(bell_get_allocator(kit->engine), speech);
}

static int32_t add_priorities(int32_t a, int32_t b) {
    const int64_t sum = (int64_t)a + b;
    return sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : (int32_t)sum;
}

static bell_result merge_options(dialogue_kit *kit, const bell_line_options *line, bell_say_options *say) {
    if (!say->has_position && (say->position.x != 0 || say->position.y != 0 || say->position.z != 0))
        return BELL_FAIL(bell_kit_error(kit->engine), BELL_ERROR_ARGUMENT, "Set has_position.",
                         "position is set, but the line is not in the world");
    const char *bus = line->bus ? line->bus : kit->options.bus;
    if (!say->bus.id && bus)
        BELL_TRY(bell_bus_find(kit->engine, bus, &say->bus));
    say->bus = say->bus.id ? say->bus : bell_voice_bus;
    say->profile = say->profile ? say->profile : kit->options.profile;
    say->queue = say->queue ? say->queue : line->queue ? line->queue : BELL_DIALOGUE_QUEUE;
    say->priority = add_priorities(say->priority, line->priority);
    say->interrupt = say->interrupt || line->interrupt;
    say->expiry_seconds = say->expiry_seconds == BELL_INHERIT ? line->expiry_seconds : say->expiry_seconds;
    say->gain = bell_minf(say->gain * line->gain, BELL_MAX_GAIN);
    bell_play_options play = bell_play_defaults();
    play.bus = say->bus;
    play.profile = say->profile;
    return bell_play_check(kit->engine, &play, false);
}

static bool may_interrupt(const dialogue_queue *queue, const speech_record *speech) {
    // Those that wait are in order of priority, so the first two are all that can outrank it.
    const speech_record *first = queue->first;
    return speech->options.interrupt && first && first->options.priority <= speech->options.priority &&
           (!first->next || first->next->options.priority <= speech->options.priority);
}

static void give_up_turn(dialogue_kit *kit, speech_record *speech) {
    bell_speech_release_clip(kit, speech);
    speech->state = SPEECH_WAITING;
    speech->age_seconds = 0;
}

static void enqueue(dialogue_kit *kit, dialogue_queue *queue, speech_record *speech) {
    const int32_t priority = speech->options.priority;
    const bool interrupts = may_interrupt(queue, speech);
    speech_record *first = queue->first, **link = &queue->first;
    if (interrupts && first->state != SPEECH_WAITING)
        bell_speech_retire(kit, first, BELL_LINE_END_INTERRUPTED, speech->options.start_frame);
    if (speech->options.interrupt && (interrupts || !first))
        queue->gap_end_tick = 0;
    while (!interrupts && *link &&
           ((*link)->state != SPEECH_WAITING || (*link)->options.priority >= priority))
        link = &(*link)->next;
    speech->next = *link;
    speech->queue = queue;
    *link = speech;
    queue->speech_count++;
}

static bell_result say(dialogue_kit *kit, const char *name, const bell_say_options *options,
                       bell_speech *handle) {
    const bell_allocator *allocator = bell_get_allocator(kit->engine);
    if (kit->speeches.live_count >= BELL_MAX_SPEECHES)
        return BELL_FAIL(bell_kit_error(kit->engine), BELL_ERROR_LIMIT, "Give lines an expiry, or say fewer.",
                         "%d lines are waiting or playing, which is the limit", BELL_MAX_SPEECHES);
    dialogue_queue **link = find_queue(kit, options->queue);
    if (!*link && (*link = bell_allocate_zeroed(allocator, 1, sizeof **link + strlen(options->queue) + 1)))
        bell_kit_pack_text(&(char *){(*link)->name}, options->queue);
    speech_record *speech = *link && bell_pool_reserve(&kit->speeches, allocator, 1)
                                ? bell_allocate_zeroed(allocator, 1, sizeof *speech + strlen(name) + 1)
                                : NULL;
    if (!speech)
        return BELL_FAIL_MEMORY(bell_kit_error(kit->engine), "a speech");
    bell_kit_pack_text(&(char *){speech->line}, name);
    speech->options = *options;
    speech->options.queue = (*link)->name;
    speech->options.profile = bell_dialogue_copy_profile(&speech->profile, options->profile);
    speech->handle.id = bell_pool_add(&kit->speeches, speech);
    enqueue(kit, *link, speech);
    if (handle)
        *handle = speech->handle;
    return BELL_OK;
}

bell_result bell_say(bell_engine *engine, const char *name, const bell_say_options *given,
                     bell_speech *speech) {
    if (speech)
        speech->id = 0;
    dialogue_kit *kit;
    bell_line_options line;
    bell_say_options options;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    BELL_TRY(bell_line_resolve(kit, name, &line));
    BELL_TRY(bell_options_read(&bell_say_table, &options, given, bell_kit_error(engine)));
    BELL_TRY(bell_kit_blame(engine, "line", name, merge_options(kit, &line, &options)));
    return say(kit, name, &options, speech);
}

bool bell_speech_is_alive(const bell_engine *engine, bell_speech speech) {
    const dialogue_kit *kit = bell_dialogue_find(engine);
    return kit && bell_pool_get(&kit->speeches, speech.id);
}

static bell_result resolve(bell_engine *engine, bell_speech handle, dialogue_kit **kit,
                           speech_record **speech) {
    BELL_TRY(bell_dialogue_attach(engine, kit));
    *speech = bell_pool_get(&(*kit)->speeches, handle.id);
    if (*speech)
        return BELL_OK;
    return BELL_FAIL(bell_kit_error(engine), BELL_ERROR_STALE, NULL,
                     handle.id ? "the speech is over" : "the speech handle is null");
}

bell_result bell_speech_set_position(bell_engine *engine, bell_speech handle, bell_vec3 position) {
    dialogue_kit *kit;
    speech_record *speech;
    BELL_TRY(resolve(engine, handle, &kit, &speech));
    BELL_TRY(bell_point_check("position", position, bell_kit_error(engine)));
    if (bell_voice_is_alive(engine, speech->voice))
        BELL_TRY(bell_voice_set_position(engine, speech->voice, position));
    speech->options.has_position = true;
    speech->options.position = position;
    return BELL_OK;
}

bell_result bell_speech_stop(bell_engine *engine, bell_speech handle) {
    dialogue_kit *kit;
    speech_record *speech;
    BELL_TRY(resolve(engine, handle, &kit, &speech));
    bell_speech_retire(kit, speech, BELL_LINE_END_STOPPED, 0);
    return BELL_OK;
}

bell_result bell_dialogue_stop(bell_engine *engine, const char *name) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    if (name)
        BELL_TRY(bell_check_name(bell_kit_error(engine), "the queue's name", name));
    for (dialogue_queue *queue = kit->queues; queue; queue = queue->next)
        while (queue->first && (!name || strcmp(queue->name, name) == 0))
            bell_speech_retire(kit, queue->first, BELL_LINE_END_STOPPED, 0);
    return BELL_OK;
}

bell_result bell_dialogue_get_info(bell_engine *engine, const char *name, bell_queue_info *out) {
    dialogue_kit *kit;
    BELL_TRY(bell_dialogue_attach(engine, &kit));
    name = name ? name : BELL_DIALOGUE_QUEUE;
    BELL_TRY(bell_check_name(bell_kit_error(engine), "the queue's name", name));
    const dialogue_queue *queue = *find_queue(kit, name);
    const speech_record *first = queue ? queue->first : NULL;
    bell_queue_info info = {.size = sizeof info};
    for (const speech_record *speech = first; speech; speech = speech->next)
        info.waiting_count += speech->state != SPEECH_STARTED;
    if (first && first->state == SPEECH_STARTED) {
        info.speech = first->handle;
        info.voice = first->voice;
        info.line = first->line;
        info.text = first->shown.text ? first->shown.text->options.text : NULL;
    }
    return bell_kit_write_info(out, &info, "bell_queue_info", bell_kit_error(engine));
}

void bell_queues_reopen(dialogue_kit *kit) {
    for (dialogue_queue *queue = kit->queues; queue; queue = queue->next)
        if (queue->first && queue->first->state == SPEECH_OPENING)
            give_up_turn(kit, queue->first);
}

void bell_queues_close(dialogue_kit *kit) {
    const bell_allocator *allocator = bell_get_allocator(kit->engine);
    for (dialogue_queue *queue = kit->queues; queue; queue = queue->next)
        while (queue->first)
            bell_speech_retire(kit, queue->first, BELL_LINE_END_STOPPED, 0);
    for (speech_record *speech; (speech = kit->retired);) {
        kit->retired = speech->next;
        bell_speech_free(kit, speech);
    }
    for (dialogue_queue *queue; (queue = kit->queues);) {
        kit->queues = queue->next;
        bell_free(allocator, queue);
    }
    bell_pool_free(&kit->speeches, allocator);
}
