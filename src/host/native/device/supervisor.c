// Keeps a stream open on the right device.
#include "host/native/device/supervisor.h"

#include "base/error.h"
#include "base/maths.h"
#include "host/os/detachable_thread.h"

#include <math.h>
#include <string.h>

#define NAP_SECONDS 0.002

/// The game's side of noticing a stream that moves no sound.
typedef struct stall_watch {
    double poll_time, still_seconds;
    uint64_t frame_count, frames_at_stall;
} stall_watch;

struct device_keeper {
    errand task;
    const device_backend *backend;
    device_gate gate;
    stall_watch watch;

    // The monitor's. Only the game writes `wish`, and only the keeper's thread writes `report`.
    device_wish wish;
    bool has_new_wish, must_end;
    device_report report;

    // The thread's.
    device_session *session; ///< NULL unless a stream is running.
    bell_device_info device;
};

typedef struct device_search {
    const char *id;
    int rank; ///< Of `best`.
    bell_device_info best;
} device_search;

enum {
    RANK_NONE,
    RANK_ANY,
    RANK_DEFAULT,
    RANK_CHOSEN
};

static void consider(const bell_device_info *device, void *user) {
    device_search *search = user;
    const int rank = strcmp(device->id, search->id) == 0 ? RANK_CHOSEN
                     : device->is_default                ? RANK_DEFAULT
                                                         : RANK_ANY;
    if (rank > search->rank)
        *search = (device_search){search->id, rank, *device};
}

static bell_result find_device(device_keeper *keeper, const device_wish *wish, bell_device_info *device,
                               bell_error *error) {
    const bell_device_kind kind = keeper->gate.client.kind;
    device_search search = {.id = wish->id};
    keeper->backend->list(keeper->session, kind, consider, &search);
    if (kind == BELL_DEVICE_INPUT && wish->id[0] && search.rank != RANK_CHOSEN)
        return BELL_FAIL(error, BELL_ERROR_NOT_FOUND, "`bellcote devices` lists the ids.",
                         "no microphone has the id \"%s\"", wish->id);
    if (search.rank == RANK_NONE)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no %s is connected", bell_device_noun(kind));
    *device = search.best;
    return BELL_OK;
}

static void disconnect(device_keeper *keeper) {
    keeper->backend->disconnect(keeper->session);
    keeper->session = NULL;
}

static void end_stream(device_keeper *keeper) {
    device_gate *gate = &keeper->gate;
    if (!keeper->session)
        return;
    gate->must_drain = true;
    const double deadline = bell_monotonic_seconds() + bell_gate_drain_seconds(gate);
    while (gate->client.kind == BELL_DEVICE_OUTPUT && !gate->has_ended && bell_monotonic_seconds() < deadline)
        bell_thread_sleep(NAP_SECONDS);
    disconnect(keeper);
}

static bell_result start_on_best_device(device_keeper *keeper, const device_wish *wish, bell_error *error) {
    BELL_TRY(find_device(keeper, wish, &keeper->device, error));
    const uint32_t rate = keeper->gate.client.rate;
    const uint32_t latency_frames =
        bell_max32((uint32_t)lround((double)wish->latency_seconds * rate), BELL_BLOCK_FRAMES);
    // The very first sound keeps its attack. Later streams begin in the middle of something.
    bell_gate_reset(&keeper->gate, (float)latency_frames / (float)rate,
                    keeper->report.state != BELL_DEVICE_OPENING);
    // Naming no device leaves the player free to route the game in the system's mixer.
    const bool is_named = !keeper->device.is_default || strcmp(keeper->device.id, wish->id) == 0;
    BELL_TRY(keeper->backend->start(keeper->session, is_named ? keeper->device.id : NULL, latency_frames,
                                    &keeper->gate, error));
    // An idle device may take on the format of its first stream, which must not count as a change.
    bell_device_info started;
    if (find_device(keeper, wish, &started, NULL) == BELL_OK && strcmp(started.id, keeper->device.id) == 0)
        keeper->device = started;
    return BELL_OK;
}

static bell_result start_stream(device_keeper *keeper, const device_wish *wish, bell_error *error) {
    BELL_TRY(keeper->backend->connect(keeper->backend, &keeper->session, error));
    const bell_result result = start_on_best_device(keeper, wish, error);
    if (result != BELL_OK)
        disconnect(keeper);
    return result;
}

static bool stream_still_serves(device_keeper *keeper, const device_wish *wish) {
    bell_device_info best;
    if (!keeper->session || keeper->gate.has_ended || find_device(keeper, wish, &best, NULL) != BELL_OK)
        return false;
    keeper->device.is_default = best.is_default;
    return strcmp(best.id, keeper->device.id) == 0 && best.sample_rate == keeper->device.sample_rate &&
           best.channel_count == keeper->device.channel_count;
}

static device_report measure(device_keeper *keeper, const device_wish *wish) {
    device_gate *gate = &keeper->gate;
    device_report report = keeper->report;
    report.device = keeper->device;
    const uint32_t frame_count = keeper->backend->latency_frames(keeper->session);
    if (frame_count)
        report.latency_seconds = (float)frame_count / (float)gate->client.rate;
    gate->buffer_seconds = bell_maxf(wish->latency_seconds, report.latency_seconds);
    return report;
}

static device_report replace_stream(device_keeper *keeper, const device_wish *wish) {
    end_stream(keeper);
    device_report report = {.state = BELL_DEVICE_SUSPENDED, .stream_number = keeper->report.stream_number};
    if (wish->is_suspended)
        return report;
    if (start_stream(keeper, wish, &report.error) == BELL_OK)
        return (device_report){.state = BELL_DEVICE_RUNNING,
                               .stream_number = report.stream_number + 1,
                               .latency_seconds = keeper->gate.buffer_seconds,
                               .device = keeper->device};
    report.state = BELL_DEVICE_MISSING;
    if (keeper->report.state == BELL_DEVICE_RUNNING)
        bell_error_add_subject(&report.error, "the device was lost");
    return keeper->report.state == BELL_DEVICE_MISSING ? keeper->report : report;
}

static void keep(void *state) {
    device_keeper *keeper = state;
    thread_monitor *monitor = &keeper->task.monitor;
    bell_monitor_enter(monitor);
    while (!keeper->must_end) {
        const device_wish wish = keeper->wish;
        const bool is_new = keeper->has_new_wish;
        keeper->has_new_wish = false;
        bell_monitor_leave(monitor);
        const device_report report = !is_new && stream_still_serves(keeper, &wish)
                                         ? measure(keeper, &wish)
                                         : replace_stream(keeper, &wish);
        bell_monitor_enter(monitor);
        keeper->report = report;
        bell_monitor_signal(monitor, ERRAND_OWNER, false);
        if (!keeper->must_end && !keeper->has_new_wish)
            bell_monitor_wait(monitor, ERRAND_RUNNER, wish.is_suspended ? 0 : BELL_DEVICE_LOOK_SECONDS);
    }
    bell_monitor_leave(monitor);
    end_stream(keeper);
}

bell_result bell_wish_set_id(device_wish *wish, const char *id, bell_error *error) {
    const size_t length = id ? strlen(id) : 0;
    BELL_TRY(
        bell_check_range(error, "the length of the device's id", (double)length, 0, sizeof wish->id - 1));
    memcpy(wish->id, id ? id : "", length + 1);
    return BELL_OK;
}

bell_result bell_fail_unanswered(bell_error *error) {
    return BELL_FAIL(error, BELL_ERROR_DEVICE, "The sound server may be stuck.",
                     "the sound system has not answered for %g s", BELL_DEVICE_PATIENCE_SECONDS);
}

bell_result bell_keeper_open(const device_backend *backend, const device_client *client,
                             const device_wish *wish, device_keeper **keeper, bell_error *error) {
    const device_keeper fresh = {.backend = backend,
                                 .gate.client = *client,
                                 .watch.poll_time = bell_monotonic_seconds(),
                                 .wish = *wish,
                                 .report.state = BELL_DEVICE_OPENING};
    *keeper = bell_errand_start(&fresh, sizeof fresh, 0, keep);
    return *keeper ? BELL_OK : BELL_FAIL_MEMORY(error, "the device's thread");
}

void bell_keeper_wish(device_keeper *keeper, const device_wish *wish) {
    bell_monitor_enter(&keeper->task.monitor);
    keeper->wish = *wish;
    keeper->has_new_wish = true;
    bell_monitor_signal(&keeper->task.monitor, ERRAND_RUNNER, false);
    bell_monitor_leave(&keeper->task.monitor);
}

// A long time between two polls counts for little: the whole process may have been stopped in a debugger.
static bool is_stalled(device_keeper *keeper, bool should_move) {
    stall_watch *watch = &keeper->watch;
    const double now = bell_monotonic_seconds();
    const uint64_t frame_count = keeper->gate.frame_count;
    const bool is_still = should_move && frame_count == watch->frame_count;
    watch->still_seconds = is_still ? watch->still_seconds + fmin(now - watch->poll_time, 0.25) : 0;
    watch->poll_time = now;
    watch->frame_count = frame_count;
    return watch->still_seconds > BELL_DEVICE_PATIENCE_SECONDS;
}

// A new stream may cure a stall. If the last one did no more than fill its buffer, another would not.
static void retry_after_stall(device_keeper *keeper) {
    stall_watch *watch = &keeper->watch;
    const double moved_seconds =
        (double)(watch->frame_count - watch->frames_at_stall) / keeper->gate.client.rate;
    watch->frames_at_stall = watch->frame_count;
    if (moved_seconds > 2 * keeper->gate.buffer_seconds)
        bell_keeper_wish(keeper, &keeper->wish);
}

void bell_keeper_poll(device_keeper *keeper, device_report *report) {
    bell_monitor_enter(&keeper->task.monitor);
    *report = keeper->report;
    bell_monitor_leave(&keeper->task.monitor);
    report->has_failed = keeper->gate.has_ended && !keeper->gate.must_drain;
    if (report->state == BELL_DEVICE_SUSPENDED && !keeper->wish.is_suspended)
        report->state = BELL_DEVICE_OPENING;
    if (!is_stalled(keeper, report->state == BELL_DEVICE_RUNNING || report->state == BELL_DEVICE_OPENING))
        return;
    *report = (device_report){.state = BELL_DEVICE_MISSING, .stream_number = report->stream_number};
    bell_fail_unanswered(&report->error);
    retry_after_stall(keeper);
}

bell_result bell_keeper_await(device_keeper *keeper, bell_error *error) {
    thread_monitor *monitor = &keeper->task.monitor;
    const double deadline = bell_monotonic_seconds() + BELL_DEVICE_PATIENCE_SECONDS;
    bell_monitor_enter(monitor);
    while (keeper->report.state == BELL_DEVICE_OPENING &&
           bell_monitor_wait_until(monitor, ERRAND_OWNER, deadline))
        continue;
    const device_report report = keeper->report;
    bell_monitor_leave(monitor);
    if (report.state == BELL_DEVICE_OPENING)
        return bell_fail_unanswered(error);
    if (report.state == BELL_DEVICE_MISSING)
        *error = report.error;
    return report.error.code;
}

device_gate *bell_keeper_gate(device_keeper *keeper) {
    return &keeper->gate;
}

void bell_keeper_close(device_keeper *keeper) {
    if (!keeper)
        return;
    bell_monitor_enter(&keeper->task.monitor);
    keeper->must_end = true;
    bell_monitor_signal(&keeper->task.monitor, ERRAND_RUNNER, false);
    bell_monitor_leave(&keeper->task.monitor);
    bell_errand_wait(&keeper->task, bell_gate_drain_seconds(&keeper->gate) + 0.5);
    // The gate stays taken, so a stream that was left behind can never reach the client.
    while (!bell_gate_take(&keeper->gate))
        bell_thread_sleep(NAP_SECONDS);
    bell_errand_release(&keeper->task);
}
