// Decodes the instructions of a packed module, each byte by how likely it is after the code before it.
//
// A byte is a path down its stream's Huffman tree. At each branch three contexts have a weight each, found by
// a hash. Their sum is the log-odds of a 1, and they learn from the bit that comes. The bits are coded by
// rANS. Nothing here rounds differently between browsers, so it repeats the packer's predictions exactly.
//
// A page waits for nearly two million bits, which no processor can predict, so little here branches on one.

/** A probability is so many bits. */
export const PROBABILITY_BITS = 12;
/** The coder's state stays at least this, and under 256 times this. */
export const LEAST_STATE = 1 << 22;

const CERTAIN = 1 << PROBABILITY_BITS;
const HASH_BITS = 20;
/** A weight is in 65536ths of a nat, but for these bits, which count its uses. It learns fastest at first. */
const USES = 15;

/** The probability of a 1, by log-odds in 64ths of a nat from -8. */
function logisticTable(): Int32Array {
    let odds = 0.000335;
    return new Int32Array(1024).map(() => 1 + (CERTAIN - 1) * (1 - 1 / (1 + (odds *= 1.01575))));
}

/** From the length of each byte's code: the two children of each branch. A leaf is its byte's complement. */
export function treeOf(lengths: Uint8Array): Int16Array {
    const tree: number[] = [];
    for (let depth = 1, branchCount = 1; tree.length < 2 * branchCount && branchCount < 256; depth++) {
        const end = 2 * branchCount;
        lengths.forEach((length, byte) => length === depth && tree.push(~byte));
        while (tree.length < end) tree.push(branchCount++);
    }
    return new Int16Array(tree);
}

const slotOf = (context: number, salt: number) =>
    Math.imul(Math.imul(context, 0x2c9277b5) + salt, 0x9e3779b1 | 0) >>> (32 - HASH_BITS);

function learnt(weight: number, error: number): number {
    const uses = weight & USES;
    const rate = 70 + (160 >> (uses >> 1));
    return (weight + (((error * rate) >> 4) & ~USES) + ((uses - USES) >>> 31)) | 0;
}

export class ByteModel {
    readonly #weights = new Int32Array((1 << HASH_BITS) + 256);
    readonly #logistic = logisticTable();
    #at = 0;

    constructor(
        readonly trees: Int16Array[],
        readonly bits: Uint8Array,
        public state: number,
    ) {}

    /** The packer's model is told each bit instead. */
    nextBit(probabilityOfOne: number): number {
        const ones = Math.imul(probabilityOfOne, this.state >> PROBABILITY_BITS);
        const rest = this.state & (CERTAIN - 1);
        const isOne = (rest - probabilityOfOne) >> 31;
        let state = (isOne & (ones + rest)) | (~isOne & (this.state - ones - probabilityOfOne));
        // Only a damaged file leads to 0.
        while (state < LEAST_STATE && state > 0) state = (state << 8) | this.bits[this.#at++];
        this.state = state;
        return isOne & 1;
    }

    /** `templates` and `written` are the last four templates and bytes of the module, with the newest lowest. */
    nextByte(stream: number, templates: number, written: number): number {
        const weights = this.#weights;
        const logistic = this.#logistic;
        const tree = this.trees[stream];
        // The first stream is of templates, and the others of operands.
        const a = slotOf(templates & 0xff, 3 * stream);
        const b = slotOf(stream ? written & 0xff : templates & 0xffff, 3 * stream + 1);
        const c = slotOf((stream ? templates << 16 : 0) | (written & 0xffff), 3 * stream + 2);
        let node = 0;
        while (node >= 0) {
            const sum = weights[a + node] + weights[b + node] + weights[c + node];
            const probability = logistic[Math.max(0, Math.min(1023, 512 + (sum >> 10)))];
            const bit = this.nextBit(probability);
            const error = (bit << PROBABILITY_BITS) - probability;
            weights[a + node] = learnt(weights[a + node], error);
            weights[b + node] = learnt(weights[b + node], error);
            weights[c + node] = learnt(weights[c + node], error);
            node = tree[2 * node + bit];
        }
        return ~node;
    }
}
