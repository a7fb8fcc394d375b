// Codes streams of bytes for src/bindings/byte_model.ts, which describes the code, and decodes it.
import { importSource } from "./import_source.js";

/** @type {typeof import("../src/bindings/byte_model.js")} */
const { ByteModel, LEAST_STATE, PROBABILITY_BITS, treeOf } = await importSource("bindings/byte_model.ts");

/** The length of each byte's Huffman code, or 0 for one that never comes. @param {number[]} stream */
function codeLengths(stream) {
    const groups = Array.from({ length: 256 }, (_, byte) => ({ count: 0, bytes: [byte] }));
    // A tree needs two leaves.
    for (const byte of [0, 1, ...stream]) groups[byte].count++;
    const lengths = new Uint8Array(256);
    for (const open = groups.filter(({ count }) => count); open.length > 1;) {
        const [a, b] = open.sort((one, other) => one.count - other.count).splice(0, 2);
        const bytes = [...a.bytes, ...b.bytes];
        for (const byte of bytes) lengths[byte]++;
        open.push({ count: a.count + b.count, bytes });
    }
    return lengths;
}

/** The bits that lead to each byte. @param {Int16Array} tree */
function pathsOf(tree) {
    /** @type {Map<number, number[]>} */
    const paths = new Map([[0, []]]);
    tree.forEach((child, at) => paths.set(child, [...(paths.get(at >> 1) ?? []), at & 1]));
    return Array.from({ length: 256 }, (_, byte) => paths.get(~byte) ?? []);
}

/** Stands in for the decoder's model: it gives the streams' own bytes, and notes how likely each bit was. */
export class ByteCoder extends ByteModel {
    /** @type {number[]} Twice each probability of a 1, plus the bit. */
    #notes = [];
    /** @type {number[]} */
    #path = [];
    #depth = 0;
    #streams;
    #paths;

    /** @param {number[][]} streams */
    constructor(streams) {
        const lengths = streams.map(codeLengths);
        super(lengths.map(treeOf), new Uint8Array(), 0);
        this.lengths = lengths;
        this.#streams = streams.map((stream) => stream.values());
        this.#paths = this.trees.map(pathsOf);
    }

    /** @override @param {number} stream @param {number} templates @param {number} written */
    nextByte(stream, templates, written) {
        this.#path = this.#paths[stream][this.#streams[stream].next().value ?? 0];
        this.#depth = 0;
        return super.nextByte(stream, templates, written);
    }

    /** @override @param {number} probabilityOfOne */
    nextBit(probabilityOfOne) {
        const bit = this.#path[this.#depth++];
        this.#notes.push(2 * probabilityOfOne + bit);
        return bit;
    }

    /** What the decoder starts from. rANS codes the last bit first. */
    finish() {
        const bits = [];
        let state = LEAST_STATE;
        for (const note of this.#notes.reverse()) {
            const ones = note >> 1;
            const [first, count] = note & 1 ? [0, ones] : [ones, (1 << PROBABILITY_BITS) - ones];
            for (; state >= ((256 * LEAST_STATE) >> PROBABILITY_BITS) * count; state >>= 8)
                bits.push(state & 255);
            state = (Math.floor(state / count) << PROBABILITY_BITS) + (state % count) + first;
        }
        return { state, bits: bits.reverse() };
    }
}
