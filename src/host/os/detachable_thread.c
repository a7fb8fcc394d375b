// Threads that can be left behind.
#include "host/os/detachable_thread.h"

#include "base/memory.h"
#include "host/os/stopwatch.h"

#include <string.h>

static void destroy(detachable_thread *task) {
    const bell_allocator system = bell_allocator_or_default(NULL);
    bell_monitor_destroy(&task->monitor);
    bell_free(&system, task);
}

static void *run_and_report(void *user) {
    detachable_thread *task = user;
    task->run(task);
    bell_monitor_enter(&task->monitor);
    task->is_done = true;
    const bool is_abandoned = task->is_abandoned;
    bell_monitor_signal(&task->monitor, DETACHABLE_OWNER, false);
    bell_monitor_leave(&task->monitor);
    if (is_abandoned)
        destroy(task);
    return NULL;
}

void *bell_detachable_start(const void *state, size_t byte_count, size_t spare_bytes,
                            void (*run)(void *state)) {
    const bell_allocator system = bell_allocator_or_default(NULL);
    detachable_thread *task = bell_allocate(&system, byte_count + spare_bytes);
    if (!task)
        return NULL;
    memcpy(task, state, byte_count);
    *task = (detachable_thread){.run = run};
    if (!bell_monitor_init(&task->monitor)) {
        bell_free(&system, task);
        return NULL;
    }
    if (bell_thread_start(&task->thread, run_and_report, task))
        return task;
    destroy(task);
    return NULL;
}

bool bell_detachable_wait(detachable_thread *task, double seconds) {
    stopwatch waited = bell_stopwatch_start();
    bell_monitor_enter(&task->monitor);
    while (!task->is_done && bell_monitor_wait_until(&task->monitor, DETACHABLE_OWNER, &waited, seconds))
        continue;
    const bool is_done = task->is_done;
    bell_monitor_leave(&task->monitor);
    return is_done;
}

void bell_detachable_release(detachable_thread *task) {
    const thread_handle thread = task->thread;
    bell_monitor_enter(&task->monitor);
    const bool is_done = task->is_done;
    task->is_abandoned = !is_done;
    bell_monitor_leave(&task->monitor);
    if (is_done) {
        bell_thread_join(thread);
        destroy(task);
    } else {
        bell_thread_detach(thread);
    }
}
