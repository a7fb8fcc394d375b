// Restores a WebAssembly module that web/tools/pack.js has sorted into streams, which compress better.
//
// A packed file is an empty module with one custom section. That holds the length of the real module, the
// number of streams, and each stream behind its length. The first stream is a table of templates, and the
// second names one template after another. A template is a few steps, which each write part of the module.

export const SECTION_NAME = "bellcote.packed";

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
    /** Notes where a function starts. */
    Start,
    /** Puts that function's length before it. */
    End,
    /** Stands for the steps of the earlier template that the argument names. */
    Template,
}

export function encodeNumber(number: number): number[] {
    return number < 128 ? [number] : [(number & 127) | 128, ...encodeNumber(number >>> 7)];
}

/** A file that is not packed, or is cut short, comes back as it is, for the compiler to judge. */
export function unpack(file: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
    // Where each stream has got to. The last place is for the framing round them.
    const FRAME = 255;
    const places = new Int32Array(FRAME + 1);
    const readNumber = (stream: number): number => {
        const byte = file[places[stream]++];
        return byte > 127 ? byte - 128 + 128 * readNumber(stream) : byte;
    };
    const readRun = (stream: number) => {
        const length = readNumber(stream);
        return file.subarray(places[stream], (places[stream] += length));
    };

    places[FRAME] = 9; // Past the header and the section's id.
    if (readNumber(FRAME) + places[FRAME] !== file.length) return file;
    if (new TextDecoder().decode(readRun(FRAME)) !== SECTION_NAME) return file;
    const module = new Uint8Array(readNumber(FRAME));
    const [table, order] = Array.from({ length: readNumber(FRAME) }, (_, stream) => {
        const bytes = readRun(FRAME);
        places[stream] = places[FRAME] - bytes.length;
        return bytes;
    });

    const templates: number[][] = [];
    for (let at = 0; at < table.length;) {
        const steps: number[] = [];
        for (let count = table[at++]; count--; at += 2) {
            const step: Step = table[at];
            steps.push(...(step === Step.Template ? templates[table[at + 1]] : [step, table[at + 1]]));
        }
        templates.push(steps);
    }

    let at = 0;
    let start = 0;
    for (let i = 0; i < order.length; i++) {
        const steps = templates[order[i]];
        for (let j = 0; j < steps.length; j += 2) {
            const step: Step = steps[j];
            const argument = steps[j + 1];
            if (step === Step.Literal) module[at++] = argument;
            else if (step === Step.Byte) module[at++] = file[places[argument]++];
            else if (step === Step.Number) while ((module[at++] = file[places[argument]++]) > 127);
            else if (step === Step.Start) start = at;
            else if (step === Step.Run) {
                const run = readRun(argument);
                module.set(run, at);
                at += run.length;
            } else {
                const length = encodeNumber(at - start);
                module.copyWithin(start + length.length, start, at).set(length, start);
                at += length.length;
            }
        }
    }
    return module;
}
