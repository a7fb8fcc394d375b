// Which decoder to try first, and what to do about the formats that only the browser decodes.
import type { Bytes, DecoderName } from "./protocol.js";

/** The browser does not tell a file's own rate. */
export const BROWSER_RATE = 48000;

/** How much of a file's start tells its format. */
export const MAGIC_BYTES = 40;

export type BrowserFormat = "mp4" | "webm" | "aac";

// A wrong guess costs only a download: the decoder then names the right one.
const GUESSES: [RegExp, DecoderName][] = [
    [/^OggS.*OpusHead/s, "opus"],
    [/^(fLaC|OggS.*FLAC)/s, "flac"],
    [/^OggS/, "vorbis"],
    [/^(ID3|\xff[\xe0-\xff])/, "mp3"],
];

const BROWSER_FORMATS: [RegExp, BrowserFormat][] = [
    [/^.{4}ftyp/s, "mp4"],
    [/^.E\xdf\xa3/s, "webm"],
    [/^\xff[\xf0\xf1\xf8\xf9]/, "aac"],
];

const match = <T>(table: [RegExp, T][], start: Uint8Array) =>
    table.find(([pattern]) => pattern.test(String.fromCharCode(...start.subarray(0, MAGIC_BYTES))))?.[1];

export const guessDecoder = (start: Uint8Array) => match(GUESSES, start) ?? "pcm";

export const browserFormatOf = (start: Uint8Array) => match(BROWSER_FORMATS, start);

/** The length of any ID3 tag that a file starts with, as AAC may as well as MP3. */
export function id3BytesOf(start: Uint8Array): number {
    if (String.fromCharCode(...start.subarray(0, 3)) !== "ID3") return 0;
    const footerBytes = start[5] & 0x10 ? 10 : 0;
    return 10 + start.subarray(6, 10).reduce((sum, digit) => sum * 128 + digit, 0) + footerBytes;
}

/** A WAV file of floats, so that what the browser has decoded can be read as any other file. */
export function wavFileOf(channels: Float32Array[]): Bytes {
    const frameBytes = 4 * channels.length;
    const dataBytes = frameBytes * channels[0].length;
    const file = new Uint8Array(44 + dataBytes);
    const words = new Uint32Array(file.buffer);
    new TextEncoder().encodeInto("RIFF....WAVEfmt ....................data", file);
    words[1] = file.length - 8;
    words.set(
        [16, 3 | (channels.length << 16), BROWSER_RATE, BROWSER_RATE * frameBytes, frameBytes | (32 << 16)],
        4,
    );
    words[10] = dataBytes;
    const samples = new Float32Array(file.buffer, 44);
    for (const [c, channel] of channels.entries())
        for (let i = 0; i < channel.length; i++) samples[i * channels.length + c] = channel[i];
    return file;
}
