// Sorts a WebAssembly module into streams of like things, which compress better.
// src/bindings/unpack.ts describes the file, and reads it.
//
// The module is cut into pieces: an instruction, or a word of data. What many pieces share, such as an opcode
// and its alignment, becomes a template. What varies, such as an offset, goes to the stream for its kind.
// Every byte goes somewhere, so an instruction that is misread costs only size.
import { ByteCoder } from "./byte_coder.js";
import { importSource } from "./import_source.js";

/** @type {typeof import("../src/bindings/unpack.js")} */
const { NEIGHBOUR_BIAS, SECTION_NAME, Step, unpack, writeNumber } = await importSource("bindings/unpack.ts");

const CODED = /** @type {const} */ ([
    ...["order", "label", "tee", "set", "get", "offset", "i32", "pointer", "call", "neighbour"],
]);
// In an order that was found to compress well: plain streams that follow each other share blocks of gzip's.
const STREAMS = /** @type {const} */ ([
    ...CODED,
    ...["address", "i64", "rare", "samples", "locals", "v128", "f64", "f32", "word", "text", "sections"],
]);
const TEMPLATE_COUNT = 256;
/** This many templates are for one piece each, and the others for usual runs of them. */
const SINGLE_COUNT = 200;
const IMPORT_SECTION = 2;
const CODE_SECTION = 10;
const DATA_SECTION = 11;
const GLOBAL_GET = 0x23;
/** The data lies above the stack, whose size is in cmake/wasm32.cmake. */
const DATA_ADDRESS = 917504;
/** A call of a function within so many of its own is likely to be in the same file. */
const NEIGHBOURHOOD = 32;
/** The registers of Keep and Recall. */
const [FRAME, LAST_SET] = [0, 1];
/** So many words with no two zeros in any are text or samples, and are left whole. */
const DENSE_WORDS = 8;

/** @typedef {(typeof STREAMS)[number]} Stream */
/** @typedef {{step: number, argument: number, bytes: Iterable<number>}} Part */
/** @typedef {Part[]} Piece */

/** @param {number} step @param {Stream} stream @param {Iterable<number>} bytes @returns {Part} */
const from = (step, stream, bytes) => ({ step, argument: STREAMS.indexOf(stream), bytes });
/** @param {number} step @returns {Part} */
const bare = (step, argument = 0) => ({ step, argument, bytes: [] });
/** @param {Iterable<number>} bytes */
const literals = (bytes) => [...bytes].map((byte) => bare(Step.Literal, byte));
/** @param {Stream} stream @param {Iterable<number>} bytes */
const singly = (stream, bytes) => [...bytes].map((byte) => from(Step.Byte, stream, [byte]));
/** @param {number} number @param {number[]} bytes */
const encodeNumber = (number, bytes = []) => bytes.slice(0, writeNumber(bytes, 0, number));
/** @param {ArrayLike<number>} bytes */
const counted = (bytes) => encodeNumber(bytes.length).concat(Array.from(bytes));
/** @param {Stream} stream @param {ArrayLike<number>} bytes */
const run = (stream, bytes) => from(Step.Run, stream, counted(bytes));

class Reader {
    at = 0;

    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
    }

    get isDone() {
        return this.at >= this.bytes.length;
    }

    /** @param {number} count */
    take(count) {
        return this.bytes.subarray(this.at, (this.at += count));
    }

    /** The bytes of a LEB128 number. */
    takeNumber() {
        let count = 1;
        while (this.bytes[this.at + count - 1] > 127) count++;
        return this.take(count);
    }

    readNumber() {
        return this.takeNumber().reduceRight((sum, byte) => 128 * sum + (byte & 127), 0);
    }
}

/** @type {Record<number, Stream>} The instructions that have one number after them. */
const OPERANDS = {
    ...{ 0x0c: "label", 0x0d: "label", 0x10: "call", 0x20: "get", 0x21: "set", 0x22: "tee" },
    ...{ 0x41: "i32", 0x42: "i64" },
};

/** What follows an opcode. @param {Reader} reader @param {number} opcode @returns {Part[]} */
function readOperands(reader, opcode) {
    const number = (/** @type {Stream} */ stream) => from(Step.Number, stream, reader.takeNumber());
    const access = () => [...literals(reader.take(1)), number("offset")];
    if (opcode in OPERANDS) return [number(OPERANDS[opcode])];
    if (opcode >= 0x28 && opcode <= 0x3e) return access();
    // A block's type, a global or a memory.
    if ([0x02, 0x03, 0x04, 0x23, 0x24, 0x3f, 0x40].includes(opcode)) return literals(reader.take(1));
    if (opcode === 0x11) return [number("rare"), ...literals(reader.take(1))]; // call_indirect
    if (opcode === 0x43) return singly("f32", reader.take(4));
    if (opcode === 0x44) return singly("f64", reader.take(8));
    const start = reader.at;
    const taken = () => reader.bytes.subarray(start, reader.at);
    if (opcode === 0x0e) {
        for (let labels = reader.readNumber() + 1; labels--;) reader.takeNumber(); // br_table
        return [run("rare", taken())];
    }
    if (opcode !== 0xfc && opcode !== 0xfd) return [];
    const second = reader.readNumber();
    const parts = literals(taken());
    // memory.copy and memory.fill name their memories.
    if (opcode === 0xfc) return [...parts, ...literals(reader.take({ 10: 2, 11: 1 }[second] ?? 0))];
    if (second <= 11 || (second >= 84 && second <= 93)) parts.push(...access());
    if (second === 12 || second === 13) parts.push(...singly("v128", reader.take(16)));
    if ((second >= 21 && second <= 34) || (second >= 84 && second <= 91))
        parts.push(...singly("rare", reader.take(1))); // A lane.
    return parts;
}

/** The instructions whose operand is often known without a stream, by what their function has done so far. */
class Shortcuts {
    #frame = -1;
    #lastSet = -1;
    #isMakingFrame = false;

    /** @param {number} index The function's, not counting imports. @param {number} importCount */
    constructor(index, importCount) {
        this.index = index;
        this.importCount = importCount;
    }

    /** @param {number} opcode @param {Part[]} operands @returns {Part[]} */
    apply(opcode, operands) {
        const stream = OPERANDS[opcode];
        // The stack pointer is the only global, and the next local to be set is the frame's address.
        this.#isMakingFrame ||= opcode === GLOBAL_GET && this.#frame < 0;
        if (!stream) return operands;
        const bytes = Uint8Array.from(operands[0].bytes);
        const value = new Reader(bytes).readNumber();
        if (stream === "call" && Math.abs(value - this.importCount - this.index) < NEIGHBOURHOOD)
            return [from(Step.Neighbour, "neighbour", [value - this.index + NEIGHBOUR_BIAS])];
        if (stream === "i32" && bytes.length === 3 && value >= DATA_ADDRESS)
            return [...singly("pointer", bytes.subarray(0, 2)), ...literals(bytes.subarray(2))];
        if (bytes.length > 1) return operands;
        if (stream === "get") {
            if (value === this.#frame) return [bare(Step.Recall, FRAME)];
            if (value === this.#lastSet) return [bare(Step.Recall, LAST_SET)];
            return value === 0 ? literals(bytes) : operands;
        }
        if (stream !== "set" && stream !== "tee") return operands;
        const register = this.#isMakingFrame ? FRAME : LAST_SET;
        if (this.#isMakingFrame) this.#frame = value;
        else this.#lastSet = value;
        this.#isMakingFrame = false;
        return [...operands, bare(Step.Keep, register)];
    }
}

/** @param {Uint8Array} body @param {Shortcuts} shortcuts @returns {Generator<Piece>} */
function* cutFunction(body, shortcuts) {
    const reader = new Reader(body.subarray(0, -1));
    for (let numbers = 2 * reader.readNumber(); numbers--;) reader.takeNumber();
    yield [bare(Step.Start), run("locals", body.subarray(0, reader.at))];
    while (!reader.isDone) {
        const [opcode] = reader.take(1);
        yield [bare(Step.Literal, opcode), ...shortcuts.apply(opcode, readOperands(reader, opcode))];
    }
    yield [...literals(body.subarray(-1)), bare(Step.End)];
}

/**
 * The tables among the data are mostly zeros and addresses, so a word's template says where its zeros are.
 * @param {Uint8Array} bytes @param {number} address @returns {Generator<Piece>}
 */
function* cutSegment(bytes, address) {
    const reader = new Reader(bytes);
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    const isAddress = (/** @type {number} */ at) => (view.getUint32(at, true) - address) >>> 0 < bytes.length;
    const isDense = (/** @type {number} */ at) =>
        at + 4 <= bytes.length &&
        !isAddress(at) &&
        bytes.subarray(at, at + 4).filter((byte) => !byte).length < 2;
    while (reader.at + 4 <= bytes.length) {
        let count = 0;
        for (let at = reader.at; isDense(at) || (count >= DENSE_WORDS && isDense(at + 4)); at += 4) count++;
        if (count >= DENSE_WORDS) {
            const dense = reader.take(4 * count);
            yield [run(dense.filter((byte) => byte > 127).length > count / 4 ? "samples" : "text", dense)];
            continue;
        }
        const word = reader.take(4);
        if (isAddress(reader.at - 4))
            yield [...singly("address", word.subarray(0, 2)), ...literals(word.subarray(2))];
        else yield [...word].flatMap((byte) => (byte ? singly("word", [byte]) : literals([0])));
    }
    yield [run("rare", reader.take(4))];
}

/** @param {Uint8Array} module @returns {Generator<Piece>} */
function* cutModule(module) {
    const reader = new Reader(new Uint8Array(module));
    let done = 0;
    let importCount = 0;
    /** All that has been read since the last piece. */
    const passed = () => [run("sections", module.subarray(done, reader.at))];
    reader.take(8);
    while (!reader.isDone) {
        const [id] = reader.take(1);
        const end = reader.readNumber() + reader.at;
        if (id === IMPORT_SECTION) importCount = reader.readNumber();
        else if (id === CODE_SECTION) {
            const count = reader.readNumber();
            yield passed();
            for (let i = 0; i < count; i++)
                yield* cutFunction(reader.take(reader.readNumber()), new Shortcuts(i, importCount));
            done = end;
        } else if (id === DATA_SECTION) {
            for (let count = reader.readNumber(); count--; done = reader.at) {
                reader.take(2); // It is active, and its address is an i32.const.
                const address = reader.readNumber();
                reader.take(1);
                const length = reader.readNumber();
                yield passed();
                yield* cutSegment(reader.take(length), address);
            }
        }
        reader.at = end;
    }
    yield passed();
}

/** @param {Piece} piece */
const keyOf = (piece) => String.fromCharCode(...piece.map(({ step, argument }) => 256 * step + argument));

/** A part as a piece of its own, which few enough templates can cover. @param {Part} part */
const spellOut = (part) => (part.step === Step.Literal ? singly("rare", [part.argument]) : [part]);

/**
 * Gives the commonest pieces a template each and spells out the others, and deals their bytes to the streams.
 * @param {Piece[]} pieces @param {number[][]} streams
 */
function deal(pieces, streams) {
    const keys = pieces.map(keyOf);
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    const ranked = [...counts].sort((a, b) => b[1] - a[1]).map(([key]) => key);
    const ids = new Map(ranked.slice(0, SINGLE_COUNT).map((key, id) => [key, id]));
    /** @type {number[][]} */
    const templates = [];
    /** @type {number[]} */
    const order = [];
    const add = (/** @type {Piece} */ piece, key = keyOf(piece)) => {
        const id = ids.get(key) ?? ids.size;
        ids.set(key, id);
        templates[id] ??= piece.flatMap(({ step, argument }) => [step, argument]);
        order.push(id);
        for (const { argument, bytes } of piece) for (const byte of bytes) streams[argument].push(byte);
    };
    pieces.forEach((piece, i) => {
        if (ids.has(keys[i])) add(piece, keys[i]);
        else for (const part of piece) add(spellOut(part));
    });
    return { templates, order: Uint8Array.from(order) };
}

/** The two neighbours that tell most about each other. @param {Uint8Array} order */
function closestPair(order) {
    const singles = new Uint32Array(TEMPLATE_COUNT);
    const pairs = new Uint32Array(TEMPLATE_COUNT ** 2);
    for (let i = 1; i < order.length; i++) {
        singles[order[i]]++;
        pairs[order[i - 1] * TEMPLATE_COUNT + order[i]]++;
    }
    let best = { gain: 0, first: -1, second: -1 };
    for (let first = 0; first < TEMPLATE_COUNT; first++)
        for (let second = 0; second < TEMPLATE_COUNT; second++) {
            const count = pairs[first * TEMPLATE_COUNT + second];
            const gain = count && count * Math.log((count * order.length) / singles[first] / singles[second]);
            if (gain > best.gain) best = { gain, first, second };
        }
    return best;
}

/**
 * Spends the templates that are left on pairs, and gives the shorter order.
 * @param {number[][]} templates @param {Uint8Array} order
 */
function joinPairs(templates, order) {
    while (templates.length < TEMPLATE_COUNT) {
        const { gain, first, second } = closestPair(order);
        if (!gain) break;
        const id = templates.push([Step.Template, first, Step.Template, second]) - 1;
        let length = 0;
        for (let i = 0; i < order.length; i++) {
            const isPair = order[i] === first && order[i + 1] === second;
            order[length++] = isPair ? id : order[i];
            if (isPair) i++;
        }
        order = order.subarray(0, length);
    }
    return order;
}

/** @param {Uint8Array} module */
export function pack(module) {
    /** @type {number[][]} */
    const streams = STREAMS.map(() => []);
    const { templates, order } = deal([...cutModule(module)], streams);
    streams[0] = Array.from(joinPairs(templates, order));
    const coder = new ByteCoder(streams.slice(0, CODED.length));
    /** @param {{state: number, bits: number[]}} coded */
    function fileWith({ state, bits }) {
        const section = [
            counted(Buffer.from(SECTION_NAME)),
            encodeNumber(module.length),
            counted(templates.flatMap((steps) => [steps.length / 2, ...steps])),
            encodeNumber(CODED.length),
            ...coder.lengths.map(counted),
            counted(bits),
            encodeNumber(state),
            encodeNumber(streams[0].length),
            ...streams.slice(CODED.length).map(counted),
        ];
        return Uint8Array.from([...module.subarray(0, 8), 0].concat(counted(section.flat())));
    }
    // A byte's context is what has been unpacked before it, so the coder is led through an unpacking.
    unpack(fileWith({ state: 0, bits: [] }), coder);
    const file = fileWith(coder.finish());
    if (Buffer.compare(unpack(file), module)) throw new Error("The packed module does not unpack to itself");
    return file;
}
