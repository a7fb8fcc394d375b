// A private sound server and a recorder.
#include "sound_server.h"

#include "support/test.h"

#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// Should the test crash, its helpers end by themselves.
#define WITH_TIME_LIMIT "timeout", "60"

#define SPEAKERS "rate=48000 format=float32le channels=2"

enum {
    MAX_NAPS = 2000
};

// The option that takes pactl and parec to the server, wherever the game is pointed.
static char server_option[sizeof(test_path) + 16];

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

// Given a whole path, a client of PipeWire tries no other.
static void confine_pipewire(const sound_server *server) {
    setenv("PIPEWIRE_RUNTIME_DIR", server->folder, 1);
    setenv("PIPEWIRE_REMOTE", path_join(server->folder, "pipewire-0").text, 1);
    setenv("PIPEWIRE_CONFIG_DIR", PIPEWIRE_SETTINGS, 1);
    setenv("PIPEWIRE_LOG_SYSTEMD", "false", 1);
    setenv("WIREPLUMBER_CONFIG_DIR", PIPEWIRE_SETTINGS, 1);
    unsetenv("PIPEWIRE_CORE");
}

static void put_behind_alsa(const sound_server *server) {
    char settings[3 * sizeof(test_path)];
    if (server->is_pipewire)
        snprintf(settings, sizeof settings, "pcm_type.pipewire.lib \"%s\" pcm.default { type pipewire }",
                 PIPEWIRE_ALSA_PLUGIN);
    else
        snprintf(settings, sizeof settings, "pcm.default { type pulse server \"unix:%s\" }",
                 path_join(server->folder, "socket").text);
    sound_server_set_alsa(server, settings);
    sound_server_point_at(server, "none");
}

int sound_server_setup(void **state) {
    sound_server *server = *state = calloc(1, sizeof *server);
    if (!server || temp_folder_setup(&server->folder) != 0)
        return -1;
    const char *system = getenv("SOUND_SYSTEM");
    server->is_pipewire = system && strstr(system, "pipewire");
    server->is_behind_alsa = system && strstr(system, "alsa");
    snprintf(server_option, sizeof server_option, "--server=unix:%s",
             path_join(server->folder, "socket").text);
    sound_server_point_at(server, "socket");
    setenv("HOME", server->folder, 1);
    setenv("XDG_RUNTIME_DIR", server->folder, 1);
    setenv("XDG_CONFIG_HOME", server->folder, 1);
    setenv("XDG_STATE_HOME", server->folder, 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    unsetenv("PULSE_RUNTIME_PATH");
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
    confine_pipewire(server);
    if (server->is_behind_alsa)
        put_behind_alsa(server);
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

static program start_pulseaudio(const sound_server *server) {
    char protocol[1200];
    snprintf(protocol, sizeof protocol, "module-native-protocol-unix auth-anonymous=1 socket='%s'",
             path_join(server->folder, "socket").text);
    const char *sink = "module-null-sink sink_name=speakers norewinds=1 " SPEAKERS;
    return program_start((const char *[]){
        WITH_TIME_LIMIT, "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
        "--disable-shm=yes", "--realtime=no", "--high-priority=no", "-L", sink, "-L", protocol, NULL});
}

static program start_pipewire(const sound_server *server) {
    const test_path link = path_join(server->folder, "socket");
    remove(link.text);
    assert_int_equal(symlink("pulse/native", link.text), 0);
    return program_start((const char *[]){WITH_TIME_LIMIT, PIPEWIRE_SETTINGS "/serve.sh", NULL});
}

// PipeWire acts on a request some time after it has answered.
static void await_answer(const char *request, const char *wanted) {
    for (int naps = 0; !strstr(run_program("pactl", server_option, request).output, wanted); naps++, nap())
        if (naps == MAX_NAPS)
            fail_msg("pactl %s never said \"%s\"", request, wanted);
}

void sound_server_start(sound_server *server) {
    server->daemon = server->is_pipewire ? start_pipewire(server) : start_pulseaudio(server);
    await_answer("info", "Server Name");
    if (server->is_pipewire)
        sound_server_plug("speakers", SPEAKERS);
    await_answer("get-default-sink", "speakers");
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
void sound_server_kill(sound_server *server) {
    kill(-server->daemon.id, SIGKILL);
    stop(&server->daemon);
}

void sound_server_freeze(sound_server *server, bool is_frozen) {
    if (server->daemon.id)
        kill(-server->daemon.id, is_frozen ? SIGSTOP : SIGCONT);
}

program_result sound_server_run(const char *const *words) {
    const char *all[16] = {words[0], server_option};
    for (size_t i = 1; words[i]; i++)
        all[i + 1] = words[i];
    const program_result result = program_finish(program_start(all));
    if (result.exit_code != 0)
        fail_msg("pactl %s failed: %s", words[1], result.errors);
    return result;
}

const char *sound_server_id_of(const sound_server *server, const char *device) {
    return server->is_behind_alsa ? "default" : device;
}

static void load(const char *module, const char *kind, const char *name, const char *arguments) {
    char naming[64], listing[16];
    snprintf(naming, sizeof naming, "%s_name=%s", kind, name);
    snprintf(listing, sizeof listing, "%ss", kind);
    sound_server_ask("load-module", module, naming, arguments);
    for (int naps = 0; !strstr(sound_server_ask("list", "short", listing).output, name); naps++, nap())
        if (naps == MAX_NAPS)
            fail_msg("the server has no %s named %s", kind, name);
}

// A null sink that may rewind stalls each new stream for two seconds.
void sound_server_plug(const char *name, const char *arguments) {
    char all[256];
    snprintf(all, sizeof all, "norewinds=1 %s", arguments);
    load("module-null-sink", "sink", name, all);
}

void sound_server_plug_microphone(const char *name, const char *output) {
    char master[64];
    snprintf(master, sizeof master, "master=%s.monitor", output);
    load("module-remap-source", "source", name, master);
}

void sound_server_unplug(const char *name) {
    char naming[64];
    snprintf(naming, sizeof naming, "_name=%s ", name);
    program_result modules = sound_server_ask("list", "short", "modules");
    char *line = strstr(modules.output, naming);
    assert_non_null(line);
    while (line > modules.output && line[-1] != '\n')
        line--;
    sound_server_ask("unload-module", strtok(line, "\t"));
}

void sound_server_set_default(const char *kind, const char *name) {
    char request[32];
    snprintf(request, sizeof request, "set-default-%s", kind);
    sound_server_ask(request, name);
    request[0] = 'g';
    await_answer(request, name);
}

int sound_server_count(const char *kind) {
    const program_result listing = sound_server_ask("list", "short", kind);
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
        WITH_TIME_LIMIT, "parec", server_option, "-d", source, "--raw", "--format=float32le", "--rate=48000",
        "--channels", count, "--channel-map", map, "--latency-msec=50", recording_path(server).text, NULL});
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
