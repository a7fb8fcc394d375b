// Memory that is given back at once. The collector lets tens of megabytes of buffers pile up, and a stream passes
// all of its file through them.

/** Empties the buffer that `bytes` is a view of. An older browser leaves that to its collector. */
export function discard(bytes: Uint8Array): void {
    (bytes.buffer as { transfer?(byteCount: number): unknown }).transfer?.(0);
}
