// An Emscripten game's audio thread: the mixer, and the node that listens to a microphone.

const BLOCK_FRAMES = 128;
const BLOCKS_PER_BULLETIN = 6;
// The most that is copied at a time while the mixer runs. It takes a small part of a block's time.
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
    unreadCount = 0;
    blocksSinceBulletin = 0;
    blockCount = 0;
    busyMs = 0;
    load = 0;
    worstMs = 0;
    isOpen = true;

    /** @param {{processorOptions: [WebAssembly.Module, Uint8Array, number]}} options */
    constructor({ processorOptions: [module, config, speakerCount] }) {
        super();
        // It is told when its memory grows, and calls nothing else that it imports.
        const imports = new Proxy({}, { get: () => new Proxy({}, { get: () => () => this.view() }) });
        this.c = /** @type {BellWorkletExports} */ (new WebAssembly.Instance(module, imports).exports);
        this.bytes = new Uint8Array(this.c.memory.buffer);
        this.floats = new Float32Array(this.c.memory.buffer);
        this.words = new Uint32Array(this.c.memory.buffer);
        this.c._initialize();
        const address = this.allocate(config.length);
        this.bytes.set(config, address);
        this.mixer = this.c.bell_worklet_open(address, speakerCount);
        this.receiver = this.c.bell_receiver_open(this.mixer);
        this.need(this.receiver);
        this.port.onmessage = ({ data }) => this.guard(() => this.receive(data));
        this.port.postMessage([]);
    }

    view() {
        this.bytes = new Uint8Array(this.c.memory.buffer);
        this.floats = new Float32Array(this.c.memory.buffer);
        this.words = new Uint32Array(this.c.memory.buffer);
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
        for (const parcel of parcels) this.parcels.push(parcel);
        this.spare.push(...spent);
        this.unreadCount -= spent.length;
        // Until a packet has been applied there is no sound to break, and the first one is waiting.
        this.unpack(isRunning && this.spare.length + this.unreadCount ? PIECE_BYTES : Infinity);
        // A context that is suspended makes no bulletins, but the game needs them to free its resources.
        if (!isRunning && parcels.length && !this.unreadCount) this.post();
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
        if (!span) return;
        const start = this.words[span];
        const byteCount = this.words[span + 1];
        const spare = this.spare.pop();
        const buffer = spare && spare.byteLength >= byteCount ? spare : new ArrayBuffer(byteCount);
        const bulletin = new Uint8Array(buffer, 0, byteCount);
        bulletin.set(this.bytes.subarray(start, start + byteCount));
        this.port.postMessage([bulletin, currentTime, this.load, this.worstMs / 1000], [buffer]);
        this.unreadCount++;
        this.blocksSinceBulletin = 0;
    }

    /** A worklet's only clock counts whole milliseconds, which evens out over a quarter of a second. */
    measure(/** @type {number} */ blockMs) {
        this.busyMs += blockMs;
        this.worstMs = Math.max(this.worstMs, blockMs);
        const soundMs = (1000 * ++this.blockCount * BLOCK_FRAMES) / sampleRate;
        if (soundMs < 250) return;
        this.load = this.busyMs / soundMs;
        this.busyMs = this.blockCount = 0;
    }

    /** @param {Float32Array[][]} _inputs @param {Float32Array[][]} outputs */
    process(_inputs, [speakers]) {
        if (!this.isOpen) return false;
        const startMs = Date.now();
        let at = this.c.bell_worklet_render(this.mixer) / 4;
        for (const speaker of speakers) for (let i = 0; i < BLOCK_FRAMES; i++) speaker[i] = this.floats[at++];
        if (this.parcels.length) this.guard(() => this.unpack(PIECE_BYTES));
        // While the game stalls they come ever more seldom, so that the newest is fresh but few pile up.
        if (++this.blocksSinceBulletin >= BLOCKS_PER_BULLETIN + Math.max(this.unreadCount - 4, 0))
            this.post();
        this.measure(Date.now() - startMs);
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
        if (!this.frameCount) this.port.postMessage([new Uint8Array(this.samples.buffer), currentTime, 0, 0]);
        return true;
    }
}

registerProcessor("bellcote-mixer", Mixer);
registerProcessor("bellcote-listener", Listener);
