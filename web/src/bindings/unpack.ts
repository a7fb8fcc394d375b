// Restores a WebAssembly module that web/tools/pack.js has sorted into streams, which compress better.
//
// The module is a series of pieces, and the first stream names a template for each. A template is a few steps,
// which each write part of the module. That stream and those of the usual operands are coded for
// byte_model.ts. The others are plain, since the server's gzip or Brotli does as well with them.
//
// A packed file is an empty module with one custom section. That holds the length of the real module, the
// table of templates, the number of coded streams, the lengths of each one's codes, their bits, the coder's
// state, the number of pieces and the plain streams. Every run of bytes is behind its length.
import { ByteModel, treeOf } from "./byte_model.js";

export const SECTION_NAME = "bellcote.packed";

/** What a Neighbour's byte has added, so that it can count back. */
export const NEIGHBOUR_BIAS = 64;

/** A step is two bytes: one of these, and an argument. */
export enum Step {
    /** Writes the argument. */
    Literal,
    /** Copies a byte from the stream that the argument names. */
    Byte,
    /** Likewise a LEB128 number. */
    Number,
    /** Likewise as many bytes as a number before them says. */
    Run,
    /** Keeps the last byte that was written, in the register that the argument names. */
    Keep,
    /** Writes that register's byte again. */
    Recall,
    /** Writes a function's index. The stream's byte says how far that is from this function. */
    Neighbour,
    /** Notes where a function starts. */
    Start,
    /** Puts that function's length before it. */
    End,
    /** Stands for the steps of the earlier template that the argument names. */
    Template,
}

/** Writes a LEB128 number, and gives where it ends. */
export function writeNumber(bytes: Uint8Array | number[], at: number, number: number): number {
    for (; number > 127; number >>>= 7) bytes[at++] = (number & 127) | 128;
    bytes[at] = number;
    return at + 1;
}

/** The place in `places` of the framing round the streams. */
const FRAME = 255;

/** Moves a stream's place past a LEB128 number. */
function readNumber(file: Uint8Array, places: Int32Array, stream: number): number {
    const byte = file[places[stream]++];
    return byte > 127 ? byte - 128 + 128 * readNumber(file, places, stream) : byte;
}

function readRun(file: Uint8Array, places: Int32Array, stream: number): Uint8Array {
    const length = readNumber(file, places, stream);
    return file.subarray(places[stream], (places[stream] += length));
}

/** Each template's steps, with none that stands for others. */
function readTemplates(table: Uint8Array): Uint8Array[] {
    const templates: Uint8Array[] = [];
    for (let at = 0; at < table.length;) {
        const steps: number[] = [];
        for (let count = table[at++]; count--; at += 2) {
            const step: Step = table[at];
            steps.push(...(step === Step.Template ? templates[table[at + 1]] : [step, table[at + 1]]));
        }
        templates.push(new Uint8Array(steps));
    }
    return templates;
}

/**
 * A file that is not packed, or is cut short, comes back as it is, for the compiler to judge. The packer gives
 * a model of its own.
 */
export function unpack(file: Uint8Array<ArrayBuffer>, given?: ByteModel): Uint8Array<ArrayBuffer> {
    // Where each plain stream has got to.
    const places = new Int32Array(FRAME + 1);
    const number = () => readNumber(file, places, FRAME);
    const run = () => readRun(file, places, FRAME);
    places[FRAME] = 9; // Past the header and the section's id.
    if (number() + places[FRAME] !== file.length) return file;
    if (new TextDecoder().decode(run()) !== SECTION_NAME) return file;
    const module = new Uint8Array(number());
    const templates = readTemplates(run());
    const trees = Array.from({ length: number() }, () => treeOf(run()));
    const model = new ByteModel(trees, run(), number());
    const pieceCount = number();
    for (let stream = trees.length; places[FRAME] < file.length; stream++) {
        const { length } = run();
        places[stream] = places[FRAME] - length;
    }
    follow(templates, pieceCount, given ?? model, file, places, module);
    return module;
}

const lastFour = (module: Uint8Array, at: number) =>
    at && (module[at - 4] << 24) | (module[at - 3] << 16) | (module[at - 2] << 8) | module[at - 1];

// It has no closures, which would make its variables slow.
function follow(
    templates: Uint8Array[],
    pieceCount: number,
    model: ByteModel,
    file: Uint8Array,
    places: Int32Array,
    module: Uint8Array,
) {
    const registers = new Uint8Array(2);
    let at = 0;
    let start = 0;
    let functionCount = 0;
    let latest = 0;
    while (pieceCount--) {
        latest = (latest << 8) | model.nextByte(0, latest, lastFour(module, at));
        const steps = templates[latest & 255];
        for (let j = 0; j < steps.length; j += 2) {
            const step: Step = steps[j];
            const argument = steps[j + 1];
            if (step === Step.Literal) module[at++] = argument;
            else if (step === Step.Recall) module[at++] = registers[argument];
            else if (step === Step.Keep) registers[argument] = module[at - 1];
            else if (step === Step.Start) start = at;
            else if (step === Step.Run)
                for (let count = readNumber(file, places, argument); count > 0 && at < module.length; count--)
                    module[at++] = file[places[argument]++];
            else if (step === Step.End) {
                // The length goes after the function first, to learn how much room it takes.
                const length = at - start;
                at = writeNumber(module, at, length);
                module.copyWithin(at - length, start, start + length);
                writeNumber(module, start, length);
                functionCount++;
            } else
                do {
                    const byte =
                        argument < model.trees.length
                            ? model.nextByte(argument, latest, lastFour(module, at))
                            : file[places[argument]++];
                    if (step === Step.Neighbour)
                        at = writeNumber(module, at, functionCount + byte - NEIGHBOUR_BIAS);
                    else module[at++] = byte;
                } while (step === Step.Number && module[at - 1] > 127);
        }
    }
}
