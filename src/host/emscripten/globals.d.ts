// What browser.js and worklet/worklet.js find around them, and what they send each other.

/** As in parcel.h. */
type BellParcel = [kind: number, target: number, value: number, bytes: Uint8Array<ArrayBuffer>];

/** To the worklet, which answers with a bulletin. `spent` has the buffers of bulletins that have been read, to use again. */
type BellDelivery = [parcels: BellParcel[], spent: ArrayBuffer[], isRunning: boolean];

/** From the worklet: a bulletin or a microphone's samples. Empty until the first packet, and text if it has failed. */
type BellNews =
    | [
          bytes: Uint8Array<ArrayBuffer>,
          time: number,
          load: number,
          worstSeconds: number,
          hasParcelsLeft: boolean,
      ]
    | []
    | string;

type BellWorkletExports = Record<string, (...values: number[]) => number> & { memory: WebAssembly.Memory };

// In Emscripten's runtime, and as it links.
declare const HEAPU8: Uint8Array<ArrayBuffer>;
declare const LibraryManager: { library: object };
declare function mergeInto(library: object, additions: object): void;
declare function _bell_stage_tell(owner: number): void;
declare function UTF8ToString(address: number): string;
declare function stringToUTF8(text: string, address: number, capacity: number): void;

// In an AudioWorklet.
declare const sampleRate: number;
declare const currentTime: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: new (options: never) => object): void;
