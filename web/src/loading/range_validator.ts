// Validates replies to Range requests by calling C, so that the rules are those of the native client.
import { errorOf } from "../bindings/error.js";
import { allocateString, readFailure } from "../bindings/text.js";
import type { Wasm } from "../bindings/wasm.js";
import { errorAt } from "../generated/offsets.js";

/** For the replies about one file, which must all agree with the first. */
export class RangeValidator {
    readonly #wasm: Wasm;
    // Kept outside the module's memory, so that nothing has to free it.
    readonly #identity: Uint8Array;
    /** Whether it has accepted a reply. */
    hasSeenFile = false;

    constructor(wasm: Wasm) {
        this.#wasm = wasm;
        this.#identity = new Uint8Array(wasm.exports.bell_page_identity_bytes());
    }

    /** Throws unless the status and headers promise the range that was asked for. */
    checkHeaders(
        response: Response,
        offset: number,
        byteCount: number,
    ): { bodyBytes: number; fileBytes: number } {
        const wasm = this.#wasm;
        let text = "";
        response.headers.forEach((value, name) => (text += `${name}\0${value}\0`));
        const owned = [allocateString(wasm, text), wasm.adopt(this.#identity), wasm.allocate(16)];
        const [, identity, lengths] = owned;
        try {
            this.#call("bell_page_check_headers", offset, byteCount, response.status, ...owned);
            this.#identity.set(wasm.bytes(identity, this.#identity.length));
            this.hasSeenFile = true;
            const [bodyBytes, fileBytes] = [0, 8].map((at) => wasm.view.getFloat64(lengths + at, true));
            return { bodyBytes, fileBytes };
        } finally {
            for (const address of owned) wasm.free(address);
        }
    }

    /** Throws if the body so far is too long, or has ended and is too short. */
    checkBody(bodyBytes: number, receivedBytes: number, hasEnded: boolean): void {
        this.#call("bell_page_check_body", bodyBytes, receivedBytes, Number(hasEnded));
    }

    #call(name: string, ...values: number[]): void {
        const wasm = this.#wasm;
        const error = wasm.allocate(errorAt.end);
        const failure = wasm.exports[name](...values, error) ? readFailure(wasm, error) : undefined;
        wasm.free(error);
        if (failure) throw errorOf(failure);
    }
}
