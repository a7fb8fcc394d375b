// Keeps a stream open on the right device.
#include "host/native/device/supervisor.h"

#include "base/error.h"
#include "base/maths.h"
#include "host/os/detachable_thread.h"
#include "host/os/stopwatch.h"

#include <math.h>
#include <string.h>

#define SLEEP_SECONDS 0.002

/// The state with which the game's thread detects a stream whose callback has stopped.
typedef struct stall_watch {
    stopwatch still;
    uint64_t frame_count, frames_at_stall;
} stall_watch;

struct device_supervisor {
    detachable_thread task;
    const device_backend *backend;
    device_gate gate;
    stall_watch watch;

    // Guarded by the monitor. Only the game writes `request`, and only the supervisor's thread writes
    // `report`.
    device_request request;
    bool has_new_request, must_end;
    device_report report;

    // Used only by the supervisor's thread.
    device_session *session; ///< NULL unless a stream is running.
    bell_device_info device;
    device_history history;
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

static bell_result find_device(device_supervisor *supervisor, const device_request *request,
                               bell_device_info *device, bell_error *error) {
    const bell_device_kind kind = supervisor->gate.client.kind;
    device_search search = {.id = request->id};
    supervisor->backend->list(supervisor->session, kind, consider, &search);
    if (kind == BELL_DEVICE_INPUT && request->id[0] && search.rank != RANK_CHOSEN)
        return BELL_FAIL(error, BELL_ERROR_NOT_FOUND, "`bellcote devices` lists the ids.",
                         "no microphone has the id \"%s\"", request->id);
    if (search.rank == RANK_NONE)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no %s is connected", bell_device_noun(kind));
    *device = search.best;
    return BELL_OK;
}

static void disconnect(device_supervisor *supervisor) {
    supervisor->backend->disconnect(supervisor->session);
    supervisor->session = NULL;
}

static void end_stream(device_supervisor *supervisor) {
    device_gate *gate = &supervisor->gate;
    if (!supervisor->session)
        return;
    gate->must_drain = true;
    stopwatch waited = bell_stopwatch_start();
    while (gate->client.kind == BELL_DEVICE_OUTPUT && !gate->has_ended &&
           bell_stopwatch_read(&waited) < bell_gate_drain_seconds(gate))
        bell_thread_sleep(SLEEP_SECONDS);
    disconnect(supervisor);
}

static bell_result start_on_best_device(device_supervisor *supervisor, const device_request *request,
                                        bell_error *error) {
    BELL_TRY(find_device(supervisor, request, &supervisor->device, error));
    const uint32_t rate = supervisor->gate.client.rate;
    const uint32_t latency_frames =
        bell_max32((uint32_t)lround((double)request->latency_seconds * rate), BELL_BLOCK_FRAMES);
    // The first stream has no fade in, so that the first sound keeps its attack. Later streams start in
    // mid-sound, and fade in.
    bell_gate_reset(&supervisor->gate, (float)latency_frames / (float)rate,
                    supervisor->report.state != BELL_DEVICE_OPENING);
    // Naming no device leaves the player free to route the game in the system's mixer.
    const bool is_named = !supervisor->device.is_default || strcmp(supervisor->device.id, request->id) == 0;
    BELL_TRY(supervisor->backend->start(supervisor->session, is_named ? supervisor->device.id : NULL,
                                        latency_frames, &supervisor->gate, error));
    // An idle device may take on the format of its first stream, which must not count as a change.
    bell_device_info started;
    if (find_device(supervisor, request, &started, NULL) == BELL_OK &&
        strcmp(started.id, supervisor->device.id) == 0)
        supervisor->device = started;
    // A buffer that is still filling measures short, but a sound system may also insist on a longer one.
    const uint32_t measured_frames = supervisor->backend->latency_frames(supervisor->session);
    supervisor->gate.buffer_seconds = (float)bell_max32(measured_frames, latency_frames) / (float)rate;
    return BELL_OK;
}

static bell_result start_stream(device_supervisor *supervisor, const device_request *request,
                                bell_error *error) {
    device_session *session;
    supervisor->history.is_retry = supervisor->report.state == BELL_DEVICE_MISSING;
    BELL_TRY(supervisor->backend->connect(supervisor->backend, &supervisor->history, &session, error));
    supervisor->session = session;
    const bell_result result = start_on_best_device(supervisor, request, error);
    if (result != BELL_OK)
        disconnect(supervisor);
    return result;
}

// The player's choice of a device outranks the order of the systems.
static bool should_change_system(device_supervisor *supervisor, const device_request *request) {
    const device_backend *backend = supervisor->backend;
    return backend->has_better_system && strcmp(supervisor->device.id, request->id) != 0 &&
           backend->has_better_system(supervisor->session, &supervisor->history,
                                      supervisor->gate.client.kind);
}

static bool stream_still_serves(device_supervisor *supervisor, const device_request *request) {
    bell_device_info best;
    if (!supervisor->session || supervisor->gate.has_ended ||
        find_device(supervisor, request, &best, NULL) != BELL_OK)
        return false;
    supervisor->device.is_default = best.is_default;
    return strcmp(best.id, supervisor->device.id) == 0 &&
           best.sample_rate == supervisor->device.sample_rate &&
           best.channel_count == supervisor->device.channel_count &&
           !should_change_system(supervisor, request);
}

static device_report measure(device_supervisor *supervisor, const device_request *request) {
    device_gate *gate = &supervisor->gate;
    device_report report = supervisor->report;
    report.device = supervisor->device;
    const uint32_t frame_count = supervisor->backend->latency_frames(supervisor->session);
    if (frame_count)
        report.latency_seconds = (float)frame_count / (float)gate->client.rate;
    gate->buffer_seconds = bell_maxf(request->latency_seconds, report.latency_seconds);
    return report;
}

static device_report replace_stream(device_supervisor *supervisor, const device_request *request) {
    end_stream(supervisor);
    device_report report = {.state = BELL_DEVICE_SUSPENDED,
                            .stream_number = supervisor->report.stream_number};
    if (request->is_suspended)
        return report;
    if (start_stream(supervisor, request, &report.error) == BELL_OK)
        return (device_report){.state = BELL_DEVICE_RUNNING,
                               .stream_number = report.stream_number + 1,
                               .asked_seconds = request->latency_seconds,
                               .latency_seconds = supervisor->gate.buffer_seconds,
                               .device = supervisor->device};
    report.state = BELL_DEVICE_MISSING;
    if (supervisor->report.state == BELL_DEVICE_RUNNING)
        bell_error_add_subject(&report.error, "the device was lost");
    return supervisor->report.state == BELL_DEVICE_MISSING ? supervisor->report : report;
}

static void supervise(void *state) {
    device_supervisor *supervisor = state;
    thread_monitor *monitor = &supervisor->task.monitor;
    bell_monitor_enter(monitor);
    while (!supervisor->must_end) {
        const device_request request = supervisor->request;
        const bool is_new = supervisor->has_new_request;
        supervisor->has_new_request = false;
        bell_monitor_leave(monitor);
        const device_report report = !is_new && stream_still_serves(supervisor, &request)
                                         ? measure(supervisor, &request)
                                         : replace_stream(supervisor, &request);
        bell_monitor_enter(monitor);
        supervisor->report = report;
        bell_monitor_signal(monitor, DETACHABLE_OWNER, false);
        if (!supervisor->must_end && !supervisor->has_new_request)
            bell_monitor_wait(monitor, DETACHABLE_RUNNER,
                              request.is_suspended ? 0 : BELL_DEVICE_POLL_SECONDS);
    }
    bell_monitor_leave(monitor);
    end_stream(supervisor);
}

bell_result bell_supervisor_open(const device_backend *backend, const device_client *client,
                                 const device_request *request, device_supervisor **supervisor,
                                 bell_error *error) {
    const device_supervisor fresh = {.backend = backend,
                                     .gate.client = *client,
                                     .watch.still = bell_stopwatch_start(),
                                     .request = *request,
                                     .report.state = BELL_DEVICE_OPENING};
    *supervisor = bell_detachable_start(&fresh, sizeof fresh, 0, supervise);
    return *supervisor ? BELL_OK : BELL_FAIL_MEMORY(error, "the device's thread");
}

void bell_supervisor_request(device_supervisor *supervisor, const device_request *request) {
    bell_monitor_enter(&supervisor->task.monitor);
    supervisor->request = *request;
    supervisor->has_new_request = true;
    bell_monitor_signal(&supervisor->task.monitor, DETACHABLE_RUNNER, false);
    bell_monitor_leave(&supervisor->task.monitor);
}

static bool is_stalled(device_supervisor *supervisor, bool should_move) {
    stall_watch *watch = &supervisor->watch;
    const uint64_t frame_count = supervisor->gate.frame_count;
    if (!should_move || frame_count != watch->frame_count)
        watch->still = bell_stopwatch_start();
    watch->frame_count = frame_count;
    return bell_stopwatch_read(&watch->still) > BELL_DEVICE_TIMEOUT_SECONDS;
}

// A new stream may cure a stall. If the last one did no more than fill its buffer, another would not.
static void retry_after_stall(device_supervisor *supervisor) {
    stall_watch *watch = &supervisor->watch;
    const double moved_seconds =
        (double)(watch->frame_count - watch->frames_at_stall) / supervisor->gate.client.rate;
    watch->frames_at_stall = watch->frame_count;
    if (moved_seconds > 2 * supervisor->gate.buffer_seconds)
        bell_supervisor_request(supervisor, &supervisor->request);
}

void bell_supervisor_poll(device_supervisor *supervisor, device_report *report) {
    bell_monitor_enter(&supervisor->task.monitor);
    *report = supervisor->report;
    bell_monitor_leave(&supervisor->task.monitor);
    report->has_failed = supervisor->gate.has_ended && !supervisor->gate.must_drain;
    if (report->state == BELL_DEVICE_SUSPENDED && !supervisor->request.is_suspended)
        report->state = BELL_DEVICE_OPENING;
    if (!is_stalled(supervisor, report->state == BELL_DEVICE_RUNNING || report->state == BELL_DEVICE_OPENING))
        return;
    *report = (device_report){.state = BELL_DEVICE_MISSING, .stream_number = report->stream_number};
    bell_fail_unanswered(&report->error);
    retry_after_stall(supervisor);
}

bell_result bell_supervisor_await(device_supervisor *supervisor, bell_error *error) {
    thread_monitor *monitor = &supervisor->task.monitor;
    stopwatch waited = bell_stopwatch_start();
    bell_monitor_enter(monitor);
    while (supervisor->report.state == BELL_DEVICE_OPENING &&
           bell_monitor_wait_until(monitor, DETACHABLE_OWNER, &waited, BELL_DEVICE_TIMEOUT_SECONDS))
        continue;
    const device_report report = supervisor->report;
    bell_monitor_leave(monitor);
    if (report.state == BELL_DEVICE_OPENING)
        return bell_fail_unanswered(error);
    if (report.state == BELL_DEVICE_MISSING)
        *error = report.error;
    return report.error.code;
}

device_gate *bell_supervisor_gate(device_supervisor *supervisor) {
    return &supervisor->gate;
}

void bell_supervisor_close(device_supervisor *supervisor) {
    if (!supervisor)
        return;
    bell_monitor_enter(&supervisor->task.monitor);
    supervisor->must_end = true;
    bell_monitor_signal(&supervisor->task.monitor, DETACHABLE_RUNNER, false);
    bell_monitor_leave(&supervisor->task.monitor);
    bell_detachable_wait(&supervisor->task, bell_gate_drain_seconds(&supervisor->gate) + 0.5);
    // The gate stays taken, so a stream that was left behind can never reach the client.
    while (!bell_gate_take(&supervisor->gate))
        bell_thread_sleep(SLEEP_SECONDS);
    bell_detachable_release(&supervisor->task);
}
