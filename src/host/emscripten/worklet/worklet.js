// An Emscripten game's audio thread: the mixer, and the node that listens to a microphone.
//
// The mixer's `process` only mixes. Parcels are unpacked, and bulletins posted, in answer to the game's messages.

const BLOCK_FRAMES = 128;
// The most that is copied for one message while the mixer runs. It takes a small part of a block's time.
const PIECE_BYTES = 512 * 1024;
const BLOCKS_PER_INPUT = 4;

class Mixer extends AudioWorkletProcessor {
    /** @type {BellParcel[]} */
    parcels = [];
    /** @type {ArrayBuffer[]} */
    spare = [];
    /** Of the first parcel: where it is being copied to, and how much has been. */
    address = 0;
    copiedBytes = 0;
    hasBegun = false;
    blockCount = 0;
    busyMs = 0;
    load = 0;
    worstMs = 0;
    isOpen = true;
    speakerCount = 0;
    output = 0;
    /** @type {Float32Array[]} */
    channels = [];

    /** @param {{processorOptions: [WebAssembly.Module, Uint8Array, number]}} options */
    constructor({ processorOptions: [module, config, speakerCount] }) {
        super();
        // It is told when its memory grows, and calls nothing else that it imports.
        const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => this.view() }) });
        this.c = /** @type {BellWorkletExports} */ (new WebAssembly.Instance(module, imports).exports);
        this.bytes = new Uint8Array(this.c.memory.buffer);
        this.words = new Uint32Array(this.c.memory.buffer);
        this.c._initialize();
        const address = this.allocate(config.length);
        this.bytes.set(config, address);
        this.mixer = this.c.bell_worklet_open(address, speakerCount);
        this.receiver = this.c.bell_receiver_open(this.mixer);
        this.need(this.receiver);
        this.speakerCount = speakerCount;
        this.output = this.allocate(4 * BLOCK_FRAMES * speakerCount);
        this.view();
        this.port.onmessage = ({ data }) => this.guard(() => this.receive(data));
        this.port.postMessage([]);
    }

    view() {
        this.bytes = new Uint8Array(this.c.memory.buffer);
        this.words = new Uint32Array(this.c.memory.buffer);
        this.channels = Array.from(
            { length: this.speakerCount },
            (_, c) =>
                new Float32Array(this.c.memory.buffer, this.output + 4 * BLOCK_FRAMES * c, BLOCK_FRAMES),
        );
    }

    /** @param {number} result */
    need(result) {
        if (!result) throw new Error("it has run out of memory");
        return result;
    }

    /** @param {number} byteCount */
    allocate(byteCount) {
        return this.need(this.c.bell_worklet_allocate(byteCount));
    }

    /** @param {() => void} work */
    guard(work) {
        try {
            if (this.isOpen) work();
        } catch (thrown) {
            this.isOpen = false;
            this.port.postMessage(/** @type {Error} */ (thrown).message);
        }
    }

    /** @param {BellDelivery} delivery */
    receive([parcels, spent, isRunning]) {
        const startMs = Date.now();
        for (const parcel of parcels) this.parcels.push(parcel);
        this.spare.push(...spent);
        // Until a packet has been applied there is no sound to break, and the first one is waiting.
        this.unpack(isRunning && this.hasBegun ? PIECE_BYTES : Infinity);
        if (isRunning) this.busyMs += Date.now() - startMs;
        this.measure();
        this.post();
    }

    /** Copies up to so many bytes, and hands over each parcel that is whole. @param {number} room */
    unpack(room) {
        let doneCount = 0;
        for (const [kind, target, value, bytes] of this.parcels) {
            const piece = bytes.subarray(this.copiedBytes, this.copiedBytes + room);
            this.address ||= this.allocate(bytes.length);
            this.bytes.set(piece, this.address + this.copiedBytes);
            room -= piece.length;
            if ((this.copiedBytes += piece.length) < bytes.length) break;
            this.need(
                this.c.bell_receiver_take(this.receiver, kind, target, value, this.address, bytes.length),
            );
            this.address = this.copiedBytes = 0;
            doneCount++;
        }
        this.parcels.splice(0, doneCount);
    }

    post() {
        const span = this.c.bell_receiver_write(this.receiver) / 4;
        if (!span) return this.port.postMessage([]);
        this.hasBegun = true;
        const start = this.words[span];
        const byteCount = this.words[span + 1];
        const spare = this.spare.pop();
        const buffer = spare && spare.byteLength >= byteCount ? spare : new ArrayBuffer(byteCount);
        const bulletin = new Uint8Array(buffer, 0, byteCount);
        bulletin.set(this.bytes.subarray(start, start + byteCount));
        this.port.postMessage(
            [bulletin, currentTime, this.load, this.worstMs / 1000, this.parcels.length > 0],
            [buffer],
        );
    }

    /** A worklet's only clock counts whole milliseconds, which evens out over a quarter of a second. */
    measure() {
        const soundMs = (1000 * this.blockCount * BLOCK_FRAMES) / sampleRate;
        if (soundMs < 250) return;
        this.load = this.busyMs / soundMs;
        this.busyMs = this.blockCount = 0;
    }

    /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
    process(_inputs, outputs) {
        if (!this.isOpen) return false;
        const startMs = Date.now();
        this.c.bell_worklet_fill(this.mixer, this.output, BLOCK_FRAMES);
        for (let c = 0; c < this.speakerCount; c++) outputs[0][c].set(this.channels[c]);
        const blockMs = (Date.now() - startMs) | 0;
        this.busyMs += blockMs;
        this.worstMs = Math.max(this.worstMs, blockMs);
        this.blockCount++;
        return true;
    }
}

/** Posts what it is given, which the node has mixed down to one channel. */
class Listener extends AudioWorkletProcessor {
    samples = new Float32Array(BLOCKS_PER_INPUT * BLOCK_FRAMES);
    frameCount = 0;

    /** @param {Float32Array[][]} inputs */
    process([[heard]]) {
        if (!heard) return true;
        this.samples.set(heard, this.frameCount);
        this.frameCount = (this.frameCount + BLOCK_FRAMES) % this.samples.length;
        if (!this.frameCount)
            this.port.postMessage([new Uint8Array(this.samples.buffer), currentTime, 0, 0, false]);
        return true;
    }
}

registerProcessor("bellcote-mixer", Mixer);
registerProcessor("bellcote-listener", Listener);
