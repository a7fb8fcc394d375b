// A private PulseAudio server with no sound card: speakers that can be recorded, and a microphone.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { tempFolder } from "./rig.js";
import { retry, startProgram } from "./runner.js";

const FORMAT = "rate=48000 format=float32le";
// Without rescue-streams, a recording ends with its microphone, and is not moved to the speakers' monitor.
const SETTINGS = `daemonize = no
exit-idle-time = -1
use-pid-file = no
enable-shm = no
realtime-scheduling = no
high-priority = no
rescue-streams = no
`;
const MICROPHONE = [
    `module-null-sink sink_name=feed ${FORMAT} channels=1 norewinds=1`,
    "module-sine sink=feed frequency=1000",
    "module-remap-source source_name=mic master=feed.monitor",
];

export async function startSoundServer() {
    const home = tempFolder();
    const socket = join(home, "pulse.socket");
    /** For a program that is to find this server, and none of the user's settings, proxies or buses. */
    const env = {
        PATH: process.env.PATH,
        HOME: home,
        XDG_RUNTIME_DIR: home,
        PULSE_SERVER: `unix:${socket}`,
        DBUS_SESSION_BUS_ADDRESS: "disabled:",
        DBUS_SYSTEM_BUS_ADDRESS: "disabled:",
    };
    const control = async (...words) => (await promisify(execFile)("pactl", words, { env })).stdout.trim();
    writeFileSync(join(home, "daemon.conf"), SETTINGS);
    const modules = [
        `module-native-protocol-unix socket=${socket} auth-anonymous=1`,
        // Without norewinds, playback stalls for 2 s as it starts.
        `module-null-sink sink_name=speakers ${FORMAT} channels=2 norewinds=1`,
    ];
    startProgram("pulseaudio", ["-n", ...modules.flatMap((one) => ["-L", one])], {
        env: { ...env, PULSE_CONFIG: join(home, "daemon.conf") },
    });
    await retry(() => control("set-default-sink", "speakers"));

    return {
        env,
        /** Runs `pactl`, and gives its output. */
        control,
        /** Records the speakers. What it returns ends that, and gives the left and right channels at 48 kHz. */
        async record() {
            const words =
                "-d speakers.monitor --format=float32le --rate=48000 --channels=2 --latency-msec=50";
            const recorder = startProgram("parec", words.split(" "), { env, stdio: "pipe" });
            const chunks = [];
            recorder.stdout.on("data", (chunk) => chunks.push(chunk));
            await once(recorder.stdout, "data");
            return async () => {
                await recorder.stop();
                const { buffer } = new Uint8Array(Buffer.concat(chunks));
                const samples = new Float32Array(buffer, 0, 2 * (buffer.byteLength >> 3));
                return [0, 1].map((channel) => samples.filter((_, index) => index % 2 === channel));
            };
        },
        /** Plugs in a microphone that hears 1 kHz at half scale. What it returns unplugs it. */
        async plugMicrophone() {
            const ids = [];
            for (const module of MICROPHONE) ids.unshift(await control("load-module", ...module.split(" ")));
            await control("set-default-source", "mic");
            return async () => {
                for (const id of ids) await control("unload-module", id);
            };
        },
    };
}
