// Control and render run as two WebAssembly instances that share nothing, and give the native hash.
// Usage: node boundary_test.mjs FOLDER, where the folder holds scene.wasm and bellcote.wasm.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

const CHANNEL_COUNT = 2;
const BLOCK_FRAMES = 128;
const OUTPUT_DEVICE = 0;
const ISA_BEST = 0;

/** What crosses from control to render. */

const page = new Proxy({}, { get: (_, name) => () => assert.fail(`it called ${String(name)}`) });

/** An instance with a memory of its own. It may want nothing of the system, and call nothing of a page's. */
class Half {
    constructor(file) {
        const module = new WebAssembly.Module(readFileSync(join(process.argv[2], file)));
        const { exports } = new WebAssembly.Instance(module, { page });
        this.memory = exports.memory;
        this.call = exports;
        this.call._initialize();
    }

    words(address, count) {
        return new Uint32Array(this.memory.buffer, address, count);
    }

    bytes(address, count) {
        return new Uint8Array(this.memory.buffer, address, count);
    }

    copyOut(span) {
        const [address, count] = this.words(span, 2);
        return this.bytes(address, count).slice();
    }

    copyIn(address, bytes) {
        assert.ok(address, "out of memory");
        this.bytes(address, bytes.length).set(bytes);
        return address;
    }
}

class Control extends Half {
    constructor() {
        super("scene.wasm");
        this.scene = this.call.scene_open(OUTPUT_DEVICE, ISA_BEST);
        assert.ok(this.scene);
        this.engine = this.call.scene_engine(this.scene);
    }

    config() {
        return this.copyOut(this.call.bell_page_config(this.engine));
    }

    /** Returns how many frames to mix. */
    tick(report) {
        if (report) this.copyIn(this.call.bell_page_report_room(this.engine, report.length), report);
        const frameCount = this.call.scene_tick(this.scene);
        assert.ok(frameCount >= 0, `the scene failed at scene.c:${-frameCount}`);
        return frameCount;
    }

    takeMessage() {
        const message = this.call.bell_page_take_message(this.engine);
        assert.ok(message);
        const [reportBytes, length, spans] = this.words(message + 8, 3);
        const resources = Array.from({ length }, (_, index) => this.copyOut(spans + 8 * index));
        return { packet: this.copyOut(message), reportBytes, resources };
    }
}

class Render extends Half {
    constructor(config) {
        super("bellcote.wasm");
        this.worklet = this.call.bell_worklet_open(this.adopt(config), CHANNEL_COUNT);
        assert.ok(this.worklet);
        this.inHand = [];
    }

    adopt(bytes) {
        return this.copyIn(this.call.bell_worklet_allocate(bytes.length), bytes);
    }

    apply(message) {
        const addresses = Uint32Array.from(message.resources, (resource) => this.adopt(resource));
        const resources = this.adopt(new Uint8Array(addresses.buffer));
        const packet = this.adopt(message.packet);
        assert.ok(this.call.bell_worklet_apply(this.worklet, packet, resources, message.reportBytes));
        this.call.bell_worklet_free(packet);
        this.call.bell_worklet_free(resources);
    }

    mix(frameCount) {
        while (this.inHand.length < CHANNEL_COUNT * frameCount) {
            const address = this.call.bell_worklet_render(this.worklet);
            const block = new Float32Array(this.memory.buffer, address, CHANNEL_COUNT * BLOCK_FRAMES);
            for (let frame = 0; frame < BLOCK_FRAMES; frame++)
                for (let c = 0; c < CHANNEL_COUNT; c++) this.inHand.push(block[c * BLOCK_FRAMES + frame]);
        }
        return Float32Array.from(this.inHand.splice(0, CHANNEL_COUNT * frameCount));
    }

    report() {
        const span = this.call.bell_worklet_report(this.worklet);
        return span ? this.copyOut(span) : undefined;
    }
}

/** Yields the samples of each game frame. */
function* playScene() {
    const control = new Control();
    const render = new Render(control.config());
    for (;;) {
        const frameCount = control.tick(render.report());
        if (frameCount === 0) return;
        render.apply(control.takeMessage());
        yield render.mix(frameCount);
    }
}

/** FNV-1a, as in golden_test.c. */
function hashOf(pieces) {
    let hash = 0xcbf29ce484222325n;
    for (const samples of pieces)
        for (const byte of new Uint8Array(samples.buffer))
            hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    return hash.toString(16).padStart(16, "0");
}

const golden = readFileSync(new URL("golden.txt", import.meta.url), "utf8").trim();

test("two instances give the native hash", () => {
    const pieces = [...playScene()];
    for (const samples of pieces) assert.ok(samples.some((sample) => Math.abs(sample) > 0.01));
    assert.equal(hashOf(pieces), golden);
});
