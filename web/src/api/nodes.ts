// Connections between the mixer and Web Audio's own nodes: any node as a voice, a bus as a node, and the
// microphone. Few games have any, so it is fetched when it is first used.
import type { Bus } from "./bus.js";
import { allOptions, check, someOptions } from "../bindings/checks.js";
import { openRing } from "./clip.js";
import type { Core } from "../core.js";
import { BellcoteError, refuse } from "../bindings/error.js";
import type { PlayOptions } from "../generated/types.js";
import { processorId, SMOOTH } from "./options.js";
import { uniqueKey } from "../audio_thread/messages.js";
import { BLOCK_FRAMES, inletFrames } from "../audio_thread/ring.js";
import { guardFields } from "./properties.js";
import { stageOf } from "./stage_of.js";
import type { Tap } from "./tap.js";
import type { Voice } from "./voice.js";

export interface InputOptions extends PlayOptions {
    /** What the node's output is mixed up or down to. Default 2. */
    channelCount?: number;
    /** Whether `stopVoices` spares it, as it should the return of a diverted bus. Default false. */
    permanent?: boolean;
}

/** Plays a node's output as a voice. Once that ends, the node is disconnected from the engine. */
export async function playNode(core: Core, source: AudioNode, given?: InputOptions): Promise<Voice> {
    const { channelCount = 2, permanent, ...options } = someOptions(given, { permanent: "boolean" });
    const stage = stageOf(core);
    const { context } = stage;
    if (check("node", source, "AudioNode").context !== context)
        refuse("the node is not one of the engine's context", "Make it on the engine's `context`.");
    await stage.node;
    const sampleRate = context.sampleRate;
    const { renderQuantumSize = BLOCK_FRAMES } = context as { renderQuantumSize?: number };
    const { start, most } = inletFrames(renderQuantumSize, sampleRate);
    const { clip, key } = openRing(
        core,
        {
            sampleRate,
            channelCount,
            capacitySeconds: Math.max((2 * most) / sampleRate, 0.1),
            startSeconds: start / sampleRate,
        },
        false,
    );
    if (permanent) core.wasm.exports.bell_page_spare_clip(core.address, BigInt(clip.id));
    let voice: Voice | null = null;
    try {
        voice = core.session.play(() => core.c.play(clip, options));
    } finally {
        if (!voice) clip.release();
    }
    if (!voice)
        throw new BellcoteError(
            "state",
            `the play was dropped: ${core.c.last_drop()}`,
            "Start it within range.",
        );
    const stopFeeding = feedRing(core, key, channelCount, source);
    core.session.whenEnded(voice, () => {
        stopFeeding();
        if (!core.isClosed) clip.release();
    });
    return voice;
}

/** Writes a node's output, or else silence, to a pushed clip, until the function that it gives is called. */
export function feedRing(core: Core, key: number | undefined, channelCount: number, source?: AudioNode) {
    const { context } = stageOf(core);
    // The inlet is not connected to the mixer's node, so a bus may leave through other nodes and come back in
    // without a cycle.
    const inlet = new AudioWorkletNode(context, "bellcote-inlet", {
        channelCount,
        channelCountMode: "explicit",
        outputChannelCount: [1],
        processorOptions: { key },
    });
    source?.connect(inlet);
    inlet.connect(context.destination);
    return () => {
        inlet.port.postMessage(null);
        inlet.disconnect();
        try {
            source?.disconnect(inlet);
        } catch {
            // The game has disconnected it already.
        }
    };
}

/** A bus's output as a Web Audio node. */
export interface Outlet {
    /** It has the bus's sound after its fader. Connect it to anything. */
    readonly node: AudioNode;
    /** Gives the bus back to the parent that it had. */
    close(): void;
}

export async function divertBus(core: Core, given: Bus | string): Promise<Outlet> {
    const stage = stageOf(core);
    const mixer = await stage.node;
    const { c } = core;
    const bus = core.bus(given);
    const { parent } = c.bus_get_info(bus);
    if (!parent) refuse("the master leaves through the engine's own node", "See the option `destination`.");
    // The bus gets a parent whose one effect takes the sound away. Its tap keeps the voices from going virtual.
    const processor = `outlet ${uniqueKey()}`;
    const exit = c.bus_create(`${bus.name} (outlet)`, "master");
    exit.addEffect({ type: "custom", processor });
    exit.addTap({ point: "before_effects", windowFrames: 32 });
    const node = new AudioWorkletNode(stage.context, "bellcote-outlet", {
        outputChannelCount: [c.get_status().channelCount],
        processorOptions: { key: processorId(processor) },
    });
    mixer.connect(node);
    bus.setParent(exit);
    core.session.updateSoon();
    let isOpen = true;
    const close = () => {
        if (!isOpen) return;
        isOpen = false;
        node.port.postMessage(null);
        if (core.isClosed) return;
        mixer.disconnect(node);
        if (bus.name !== null && bus.info.parent === exit)
            bus.setParent(parent.name === null ? "master" : parent, 0);
        if (exit.name !== null) exit.remove();
    };
    core.session.on("closing", () => node.port.postMessage(null));
    return guardFields({ node, close });
}

export interface MicrophoneOptions {
    /** Each of the three is on by default, which suits speech. Turn them off for an instrument. */
    cancelEcho?: boolean;
    suppressNoise?: boolean;
    controlGain?: boolean;
    /** From `listDevices("input")`. Default: the player's choice. */
    device?: string;
    /** Where it is heard. Default: nowhere, since speakers would feed back into it. */
    bus?: Bus | string;
}

const REFUSALS: Record<string, [string, string]> = {
    NotAllowedError: ["the microphone was refused", "Ask the player to allow it in the site's settings."],
    NotFoundError: ["there is no microphone", "Ask the player to connect one."],
    OverconstrainedError: ["there is no such microphone", "Take an id from listDevices()."],
};

/** An open microphone. If its device is lost it closes, and "microphone_changed" fires with the error. */
export class Microphone {
    /** Its level, waveform and spectrum, whether or not it is heard. */
    readonly tap: Tap;
    readonly #source: AudioNode;
    /** As natively, the tap listens to a silent voice that the game does not steer. */
    readonly #tapped: Voice;
    #voice: Voice;

    /** @internal */
    constructor(
        readonly stream: MediaStream,
        source: AudioNode,
        tapped: Voice,
        voice: Voice,
    ) {
        const { session } = tapped.core;
        this.#source = source;
        this.#tapped = tapped;
        this.#voice = voice;
        this.tap = tapped.addTap({ point: "before_effects" });
        session.whenEnded(tapped, () => this.close());
        stream.getTracks()[0].onended = () => {
            this.close();
            const error = new BellcoteError(
                "device",
                "the microphone was lost",
                "Ask the player to connect it, and open it again.",
            );
            session.fire("microphone_changed", { error });
        };
    }

    /**
     * By which it is heard. Its gain starts at 0 unless it was given a bus. Steer it like any other: when it stops,
     * the microphone stays open.
     */
    get voice(): Voice {
        return this.#voice;
    }

    /** Gives it a new `voice`, and stops the old. */
    async play(options?: PlayOptions): Promise<Voice> {
        if (!this.isOpen) throw new BellcoteError("state", "the microphone is closed", "Open it again.");
        const voice = await playNode(this.#tapped.core, this.#source, {
            bus: "voice",
            ...someOptions(options),
            channelCount: 1,
        });
        this.#voice.stop(SMOOTH);
        this.#voice = voice;
        if (!this.isOpen) voice.stop(0);
        return voice;
    }

    /** True until it is closed, or its device is lost. */
    get isOpen(): boolean {
        return this.stream.getTracks()[0].readyState === "live";
    }

    get isMuted(): boolean {
        return !this.stream.getTracks()[0].enabled;
    }

    /** Muting keeps the device open, so that unmuting is instant. */
    setMuted(muted: boolean): void {
        check("muted", muted, "boolean");
        for (const track of this.stream.getTracks()) track.enabled = !muted;
    }

    /** Releases the device, and ends the voice. */
    close(): void {
        for (const track of this.stream.getTracks()) track.stop();
        this.#voice.stop(SMOOTH);
        this.#tapped.stop(SMOOTH);
    }
}

export async function openMicrophone(core: Core, given?: MicrophoneOptions): Promise<Microphone> {
    const options = allOptions(given, {
        cancelEcho: "boolean",
        suppressNoise: "boolean",
        controlGain: "boolean",
        device: "string",
        bus: "string or object",
    });
    const { cancelEcho = true, suppressNoise = true, controlGain = true, device, bus } = options;
    const { context } = stageOf(core);
    if (!(context instanceof AudioContext))
        throw new BellcoteError("state", "an offline context has no microphone", "Use a live one.");
    if (!navigator.mediaDevices)
        throw new BellcoteError("device", "this page may not use a microphone", "Allow it in the web view.");
    // The player is not asked for a call that is going to fail.
    if (bus !== undefined) core.bus(bus);
    // The ambient session forbids recording.
    const session = (navigator as { audioSession?: { type: string } }).audioSession;
    if (session?.type === "ambient") session.type = "play-and-record";
    const audio = {
        echoCancellation: cancelEcho,
        noiseSuppression: suppressNoise,
        autoGainControl: controlGain,
        deviceId: device && { exact: device },
    };
    const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(({ name, message }: Error) => {
        // With no microphone at all, WebKit blames the constraints.
        const [reason, hint] = REFUSALS[
            name === "OverconstrainedError" && !device ? "NotFoundError" : name
        ] ?? ["the microphone would not open", "Close other programs that use it."];
        throw new BellcoteError("device", `${reason}: ${message || name}`, hint);
    });
    let tapped: Voice | undefined;
    try {
        const source = context.createMediaStreamSource(stream);
        tapped = await playNode(core, source, { channelCount: 1, bus: "master", gain: 0, permanent: true });
        const voice = await playNode(core, source, {
            channelCount: 1,
            bus: bus ?? "voice",
            gain: bus ? 1 : 0,
        });
        return guardFields(new Microphone(stream, source, tapped, voice));
    } catch (error) {
        tapped?.stop(0);
        for (const track of stream.getTracks()) track.stop();
        throw error;
    }
}
