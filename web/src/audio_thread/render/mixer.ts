// The mixer, and render's end of the message channel to control.
import { failureOf } from "../../bindings/error.js";
import { Wasm } from "../../bindings/wasm.js";
import type { FromWorklet, MixerOptions, Packet, RingWrite, ToWorklet, WindowAnswer } from "../messages.js";
import { CustomEffects } from "./custom_effects.js";
import { Hold } from "./hold.js";
import { LoadMeter } from "./load_meter.js";
import { MAX_CHANNELS, Planes } from "./planes.js";
import { Pushed, pushedByKey } from "./pushed.js";
import { quantumFrames } from "./scope.js";
import { Stream } from "./stream.js";

export class Mixer {
    readonly #wasm: Wasm;
    readonly #self: number;
    readonly #output: Planes;
    readonly #input: Planes;
    readonly #effects: CustomEffects;
    readonly #meter = new LoadMeter();
    readonly #hold = new Hold(
        (message) => this.#receive(message),
        () => this.#handle(() => this.#hold.take(null)),
    );
    /** By key: the addresses of resources that have come ahead of their packet. */
    readonly #uploaded = new Map<number, number>();
    readonly #feeds = new Map<number, { resource: number; feed: Stream | Pushed }>();
    #control: MessagePort | undefined;
    #feeder: MessagePort | undefined;

    constructor(
        { module, config, speakerCount }: MixerOptions,
        readonly onClose: () => void,
    ) {
        const wasm = (this.#wasm = new Wasm(module, {
            process_effect: (block): boolean =>
                this.#effects.process(block, wasm.exports.bell_worklet_block_offset(this.#self)),
        }));
        this.#self = wasm.exports.bell_worklet_open(wasm.adopt(config), speakerCount);
        this.#output = new Planes(wasm, speakerCount, quantumFrames);
        this.#input = new Planes(wasm, MAX_CHANNELS, quantumFrames);
        this.#effects = new CustomEffects(wasm);
        this.#refresh();
    }

    connect(control: MessagePort): void {
        this.#control = control;
        this.#listen<ToWorklet>(control, (message) => this.#hold.take(message));
        this.#send({ kind: "ready" });
    }

    /** Folds the mix into so many of the output's channels. */
    setSpeakerCount(count: number): void {
        this.#wasm.exports.bell_worklet_set_speakers(this.#self, count);
    }

    process(speakers: Float32Array[]): void {
        const startMs = Date.now();
        const output = this.#output;
        this.#wasm.exports.bell_worklet_fill(this.#self, output.address, quantumFrames);
        for (let c = 0; c < speakers.length; c++) speakers[c].set(output.channels[c]);
        this.#meter.add(startMs, 1);
        this.#hold.check(startMs);
    }

    #refresh(): void {
        this.#output.refresh();
        this.#input.refresh();
        this.#effects.refresh();
    }

    #listen<Message>(port: MessagePort, receive: (message: Message) => void): void {
        port.onmessage = ({ data }: MessageEvent<Message>) => this.#handle(() => receive(data));
    }

    #handle(work: () => void): void {
        const startMs = Date.now();
        try {
            work();
            this.#refresh();
        } catch (thrown) {
            this.#send({ kind: "fault", failure: failureOf(thrown, "device", "Open a new engine.") });
            this.close();
        }
        this.#meter.add(startMs, 0);
    }

    #send(message: FromWorklet, transfer: Transferable[] = []): void {
        this.#control?.postMessage(message, transfer);
    }

    // An open port keeps its handler, and so all of this.
    close(): void {
        for (const { feed } of this.#feeds.values()) if (feed instanceof Pushed) feed.close();
        for (const port of [this.#control, this.#feeder]) {
            if (port) port.onmessage = null;
            port?.close();
        }
        this.onClose();
    }

    #receive(message: ToWorklet): void {
        switch (message.kind) {
            case "turn":
                if (message.packet) this.#apply(message.packet, message.buffer);
                this.#requestWindows();
                return this.#report(message.buffer);
            case "piece": {
                const { key, byteCount, offset, bytes } = message;
                const address = this.#uploaded.get(key) ?? this.#wasm.allocate(byteCount);
                this.#uploaded.set(key, address);
                this.#wasm.bytes(address + offset, bytes.length).set(bytes);
                return this.#send({ kind: "done", buffer: bytes.buffer }, [bytes.buffer]);
            }
            case "discard":
                return this.#wasm.free(this.#claim(message.key));
            case "writes":
                return this.#write(message.writes);
            case "feeder":
                this.#feeder = message.port;
                return this.#listen<WindowAnswer | null>(message.port, (answer) => this.#takeWindow(answer));
            case "close":
                return this.close();
        }
    }

    #claim(key: number): number {
        const address = this.#uploaded.get(key) ?? 0;
        this.#uploaded.delete(key);
        return address;
    }

    #apply({ byteCount, reportBytes, resources, feeds, writes }: Packet, buffer: ArrayBuffer): void {
        const wasm = this.#wasm;
        const list = wasm.allocate(4 * resources.length);
        resources.forEach((resource, i) => {
            const isAhead = typeof resource === "number";
            const address = isAhead ? this.#claim(resource) : wasm.allocate(resource.byteCount);
            if (!isAhead) wasm.bytes(address, resource.bytes.length).set(resource.bytes);
            wasm.setWord(list + 4 * i, address);
        });
        const copy = wasm.adopt(new Uint8Array(buffer, 0, byteCount));
        if (!wasm.exports.bell_worklet_apply(this.#self, copy, list, reportBytes))
            throw new Error("no memory for a report");
        wasm.free(copy);
        wasm.free(list);

        const addressOf = (resource: number) => wasm.exports.bell_worklet_resource(this.#self, resource);
        for (const [key, { resource, feed }] of this.#feeds) {
            if (addressOf(resource) === feed.address) continue;
            feed.close();
            this.#feeds.delete(key);
        }
        for (const { key, resource, channelCount, isStream } of feeds) {
            const address = addressOf(resource);
            if (!address) continue;
            const feed = isStream
                ? new Stream(wasm, address, key)
                : new Pushed(this.#input, address, channelCount, key);
            this.#feeds.set(key, { resource, feed });
        }
        this.#write(writes);
        // So that a start or a seek is asked for now, and not at the next message.
        wasm.exports.bell_worklet_plan_windows(this.#self);
    }

    #write(writes: RingWrite[]): void {
        for (const write of writes) pushedByKey.get(write.key)?.write(write);
    }

    #requestWindows(): void {
        if (!this.#feeder) return;
        for (const { feed } of this.#feeds.values()) if (feed instanceof Stream) feed.request(this.#feeder);
    }

    #takeWindow(answer: WindowAnswer | null): void {
        if (!answer) return this.#requestWindows();
        const stream = this.#feeds.get(answer.key)?.feed as Stream | undefined;
        stream?.take(answer);
        stream?.request(this.#feeder as MessagePort);
    }

    #report(buffer: ArrayBuffer): void {
        for (const thrown of this.#effects.thrown.splice(0))
            this.#send({
                kind: "warning",
                failure: failureOf(thrown, "state", "Mend the effect's processor."),
            });
        const span = this.#wasm.exports.bell_worklet_report(this.#self);
        const report = span ? this.#wasm.span(span) : [];
        new Uint8Array(buffer).set(report);
        const feeds = [...this.#feeds.values()].flatMap(({ feed }) => feed.news() ?? []);
        const load = this.#meter.read();
        const { worstMs } = this.#meter;
        this.#send({ kind: "report", buffer, byteCount: report.length, feeds, load, worstMs }, [buffer]);
    }
}
