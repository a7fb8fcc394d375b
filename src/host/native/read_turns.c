// Whose turn it is to read.
#include "host/native/read_turns.h"

#include "base/assert.h"

bool bell_turns_has_room(const read_turns *turns, uint64_t server, bool is_background_load) {
    uint32_t reads = 0, loads = 0, remote_reads = 0, remote_loads = 0;
    for (const read_turn *turn = turns->items; turn < turns->items + TURNS_COUNT; turn++) {
        if (!turn->is_taken || turn->is_paused)
            continue;
        reads += turn->server == server;
        loads += turn->server == server && !turn->reader;
        const bool is_remote = bell_turns_are_remote(server) && bell_turns_are_remote(turn->server);
        remote_reads += is_remote;
        remote_loads += is_remote && !turn->reader;
    }
    return reads < TURNS_MAX_READS && remote_reads < HTTP_MAX_READS &&
           (!is_background_load || (loads < TURNS_MAX_LOADS && remote_loads < TURNS_MAX_REMOTE_LOADS));
}

read_turn *bell_turns_take(read_turns *turns, read_turn turn) {
    BELL_ASSERT(turns->taken_count < TURNS_COUNT);
    read_turn *place = turns->items;
    while (place->is_taken)
        place++;
    *place = turn;
    place->is_taken = true;
    turns->taken_count++;
    return place;
}

void bell_turns_give_back(read_turns *turns, read_turn *turn) {
    BELL_ASSERT(turn->is_taken);
    turns->paused_count -= turn->is_paused;
    *turn = (read_turn){0};
    turns->taken_count--;
}

read_turn *bell_turns_find(read_turns *turns, const source_watch *watch) {
    read_turn *turn = turns->items;
    while (!turn->reader || &turn->reader->watch != watch)
        turn++;
    return turn;
}

void bell_turns_set_paused(read_turns *turns, read_turn *turn, bool is_paused) {
    turns->paused_count -= turn->is_paused;
    turn->is_paused = is_paused && turns->paused_count < TURNS_MAX_PAUSED;
    turns->paused_count += turn->is_paused;
}

bool bell_turns_has_reader(const read_turns *turns, const window_reader *reader) {
    for (const read_turn *turn = turns->items; turn < turns->items + TURNS_COUNT; turn++)
        if (turn->reader == reader)
            return true;
    return false;
}

static job_queue *queue_of(const read_turns *turns, const load_job *job) {
    for (uint32_t i = 0; i < turns->queues.count; i++)
        if (bell_turns_of(turns->queues.items[i].first->origin) == bell_turns_of(job->origin))
            return &turns->queues.items[i];
    return NULL;
}

bool bell_turns_enqueue(read_turns *turns, const bell_allocator *allocator, load_job *job) {
    job_queue *queue = queue_of(turns, job);
    if (queue) {
        queue->last = queue->last->next = job;
        return true;
    }
    if (!BELL_RESERVE(allocator, turns->queues, turns->queues.count + 1))
        return false;
    turns->queues.items[turns->queues.count++] = (job_queue){job, job};
    return true;
}

bool bell_turns_unqueue(read_turns *turns, const load_job *job) {
    job_queue *queue = queue_of(turns, job);
    if (!queue)
        return false;
    load_job *before = NULL, **link = &queue->first;
    for (; *link && *link != job; link = &before->next)
        before = *link;
    if (!*link)
        return false;
    *link = job->next;
    if (queue->last == job)
        queue->last = before;
    if (!queue->first)
        *queue = turns->queues.items[--turns->queues.count];
    return true;
}

load_job *bell_turns_next_job(const read_turns *turns) {
    for (uint32_t i = 0; i < turns->queues.count; i++)
        if (bell_turns_has_room(turns, bell_turns_of(turns->queues.items[i].first->origin), true))
            return turns->queues.items[i].first;
    return NULL;
}
