// A private PulseAudio server and a recorder.
#include "sound_server.h"

#include "support/test.h"

#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Should the test crash, its helpers end by themselves.
#define WITH_TIME_LIMIT "timeout", "60"

enum {
    MAX_NAPS = 2000
};

void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
}

void sound_server_point_at(const sound_server *server, const char *socket) {
    char address[sizeof(test_path) + 8];
    snprintf(address, sizeof address, "unix:%s", path_join(server->folder, socket).text);
    setenv("PULSE_SERVER", address, 1);
}

void sound_server_set_alsa(const sound_server *server, const char *settings) {
    const test_path path = path_join(server->folder, "alsa.conf");
    file_write(path.text, settings, strlen(settings));
    setenv("ALSA_CONFIG_PATH", path.text, 1);
}

int sound_server_setup(void **state) {
    sound_server *server = *state = calloc(1, sizeof *server);
    if (!server || temp_folder_setup(&server->folder) != 0)
        return -1;
    sound_server_point_at(server, "socket");
    setenv("HOME", server->folder, 1);
    setenv("XDG_RUNTIME_DIR", server->folder, 1);
    setenv("XDG_CONFIG_HOME", server->folder, 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    unsetenv("DISPLAY");
    unsetenv("PULSE_SINK");
    unsetenv("PULSE_SOURCE");
    // After PulseAudio comes JACK, and then ALSA, which has no devices if its settings are empty.
    char name[32];
    snprintf(name, sizeof name, "bellcote-test-%d", (int)getpid());
    setenv("JACK_DEFAULT_SERVER", name, 1);
    setenv("JACK_NO_START_SERVER", "1", 1);
    setenv("JACK_NO_AUDIO_RESERVATION", "1", 1);
    sound_server_set_alsa(server, "");
    return 0;
}

static void stop(program *running) {
    if (!running->id)
        return;
    kill(running->id, SIGTERM);
    program_finish(*running);
    running->id = 0;
}

int sound_server_teardown(void **state) {
    sound_server *server = *state;
    sound_server_freeze(server, false);
    stop(&server->recorder);
    stop(&server->daemon);
    const int result = temp_folder_teardown(&server->folder);
    free(server);
    return result;
}

void sound_server_start(sound_server *server) {
    char protocol[1200];
    snprintf(protocol, sizeof protocol, "module-native-protocol-unix auth-anonymous=1 socket='%s'",
             path_join(server->folder, "socket").text);
    // A null sink that may rewind stalls each new stream for two seconds.
    const char *sink =
        "module-null-sink sink_name=speakers rate=48000 format=float32le channels=2 norewinds=1";
    server->daemon = program_start((const char *[]){
        WITH_TIME_LIMIT, "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
        "--disable-shm=yes", "--realtime=no", "--high-priority=no", "-L", sink, "-L", protocol, NULL});
    for (int naps = 0; run_program("pactl", "info").exit_code != 0; naps++, nap())
        if (naps == MAX_NAPS)
            fail_msg("the PulseAudio server did not start");
}

void sound_server_start_jack(sound_server *server, const char *port_count) {
    server->daemon = program_start((const char *[]){WITH_TIME_LIMIT, "jackd", "--no-realtime", "-n",
                                                    getenv("JACK_DEFAULT_SERVER"), "-d", "dummy", "-r",
                                                    "44100", "-p", "2048", "-P", port_count, NULL});
    for (int naps = 0; !strstr(run_program("jack_lsp").output, "playback_2"); naps++, nap())
        if (naps == MAX_NAPS)
            fail_msg("the JACK server did not start");
}

void sound_server_stop(sound_server *server) {
    stop(&server->daemon);
}

// `timeout` leads a process group of its own, with the server in it.
void sound_server_freeze(sound_server *server, bool is_frozen) {
    if (server->daemon.id)
        kill(-server->daemon.id, is_frozen ? SIGSTOP : SIGCONT);
}

program_result sound_server_run(const char *const *words) {
    const program_result result = program_finish(program_start(words));
    assert_int_equal(result.exit_code, 0);
    return result;
}

int sound_server_stream_count(void) {
    const program_result listing = sound_server_ask("list", "short", "sink-inputs");
    int count = 0;
    for (const char *letter = listing.output; *letter; letter++)
        count += *letter == '\n';
    return count;
}

static test_path recording_path(const sound_server *server) {
    return path_join(server->folder, "recording.raw");
}

static off_t recorded_bytes(const sound_server *server) {
    struct stat status;
    return stat(recording_path(server).text, &status) == 0 ? status.st_size : 0;
}

void sound_server_await_frames(const sound_server *server, int frame_count) {
    const off_t goal = recorded_bytes(server) + (off_t)(frame_count * server->channel_count * sizeof(float));
    for (int naps = 0; recorded_bytes(server) < goal; naps++, nap())
        if (naps == MAX_NAPS)
            fail_msg("the recorder is getting nothing");
}

void sound_server_record(sound_server *server) {
    sound_server_record_from(server, "speakers.monitor");
}

void sound_server_record_from(sound_server *server, const char *source) {
    sound_server_record_map(server, source, "front-left,front-right");
}

void sound_server_record_map(sound_server *server, const char *source, const char *map) {
    server->channel_count = 1;
    for (const char *letter = map; *letter; letter++)
        server->channel_count += *letter == ',';
    char count[24];
    snprintf(count, sizeof count, "%zu", server->channel_count);
    remove(recording_path(server).text);
    server->recorder = program_start((const char *[]){
        WITH_TIME_LIMIT, "parec", "-d", source, "--raw", "--format=float32le", "--rate=48000", "--channels",
        count, "--channel-map", map, "--latency-msec=50", recording_path(server).text, NULL});
    sound_server_await_frames(server, 1);
}

recording sound_server_finish_recording(sound_server *server) {
    sound_server_await_frames(server, SERVER_RATE / 4);
    stop(&server->recorder);
    const file_content file = file_read(recording_path(server).text);
    const float *samples = (const float *)file.bytes;
    const size_t width = server->channel_count;
    size_t first = 0, end = file.byte_count / sizeof(float) / width * width;
    while (first < end && samples[first] == 0)
        first++;
    while (first < end && samples[end - 1] == 0)
        end--;
    return (recording){file.bytes, samples + first / width * width,
                       (end + width - 1) / width - first / width};
}
