// Reads and writes the framing of WebAssembly's binary format.

export const Section = { CUSTOM: 0, IMPORT: 2, EXPORT: 7, ELEMENT: 9, CODE: 10, DATA: 11, DATA_COUNT: 12 };

const HEADER = Buffer.from("\0asm\x01\0\0\0");
const [I32_CONST, END] = [0x41, 0x0b];

/** @typedef {{address: number, bytes: Uint8Array}} Segment */

export class Reader {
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

    readSigned() {
        const bytes = this.takeNumber();
        return Number(BigInt.asIntN(7 * bytes.length, BigInt(new Reader(bytes).readNumber())));
    }

    /** Bytes that are behind their length. */
    takeRun() {
        return this.take(this.readNumber());
    }

    readName() {
        return Buffer.from(this.takeRun()).toString();
    }

    /** Items that are behind their count. @template T @param {(index: number) => T} readItem */
    readList(readItem) {
        return Array.from({ length: this.readNumber() }, (_, index) => readItem(index));
    }
}

/** Each section's contents, by its id or, for a custom one, its name. @param {Uint8Array} module */
export function readSections(module) {
    /** @type {Map<number | string, Uint8Array>} */
    const sections = new Map();
    for (const reader = new Reader(module.subarray(HEADER.length)); !reader.isDone;) {
        const [id] = reader.take(1);
        const section = new Reader(reader.takeRun());
        sections.set(id === Section.CUSTOM ? section.readName() : id, section.take(Infinity));
    }
    return sections;
}

/** The data section's segments, which must be active. @param {Reader} section */
export function readSegments(section) {
    return section.readList(() => {
        section.take(2); // The memory, and an i32.const.
        const address = section.readNumber();
        section.take(1);
        return { address, bytes: section.takeRun() };
    });
}

/** In LEB128, with so many bytes at least. It may be read as signed. @param {number} number @returns {number[]} */
export const encodeNumber = (number, length = 1) =>
    number < 64 && length <= 1 ? [number] : [(number & 127) | 128, ...encodeNumber(number >>> 7, length - 1)];

/** @param {Uint8Array} bytes */
const counted = (bytes) => Buffer.concat([Uint8Array.from(encodeNumber(bytes.length)), bytes]);

/** The reverse of readSections. @param {Iterable<[number | string, Uint8Array]>} sections */
export function writeSections(sections) {
    const pieces = [...sections].flatMap(([key, bytes]) =>
        typeof key === "number"
            ? [Uint8Array.of(key), counted(bytes)]
            : [Uint8Array.of(Section.CUSTOM), counted(Buffer.concat([counted(Buffer.from(key)), bytes]))],
    );
    return Buffer.concat([HEADER, ...pieces]);
}

/** The contents of a data section. @param {Segment[]} segments */
export function writeSegments(segments) {
    const pieces = segments.flatMap(({ address, bytes }) => [
        Uint8Array.of(0, I32_CONST, ...encodeNumber(address), END),
        counted(bytes),
    ]);
    return Buffer.concat([Uint8Array.from(encodeNumber(segments.length)), ...pieces]);
}
