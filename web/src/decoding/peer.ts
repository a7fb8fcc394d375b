// Calls between two threads. Typed arrays, buffers and ports are handed over, and an AbortSignal that is a call's
// last argument reaches the other side.
import { errorOf, type Failure, failureOf } from "../bindings/error.js";

type Message =
    | { id: number; name: string; values: unknown[]; hasSignal: boolean }
    | { id: number; value?: unknown; failure?: Failure }
    | { aborted: number };

type Methods = Record<string, (...values: unknown[]) => unknown>;

export interface Endpoint {
    postMessage(message: unknown, transfer: Transferable[]): void;
    onmessage: ((event: MessageEvent<never>) => unknown) | null;
}

function transferablesOf(value: unknown): Transferable[] {
    if (value instanceof MessagePort || value instanceof ArrayBuffer) return [value];
    if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
    return value instanceof Object ? Object.values(value).flatMap(transferablesOf) : [];
}

/** Answers the other side's calls with `local`, and gives an object that calls that side's. */
export function connect<Remote extends object>(endpoint: Endpoint, local: object): Remote {
    const waiting = new Map<number, (answer: { value?: unknown; failure?: Failure }) => void>();
    const running = new Map<number, AbortController>();
    let lastId = 0;
    const post = (message: Message) => endpoint.postMessage(message, [...new Set(transferablesOf(message))]);

    async function answer(id: number, name: string, values: unknown[], hasSignal: boolean): Promise<void> {
        const controller = new AbortController();
        running.set(id, controller);
        try {
            const value = await (local as Methods)[name](
                ...values,
                ...(hasSignal ? [controller.signal] : []),
            );
            post({ id, value });
        } catch (thrown) {
            post({ id, failure: failureOf(thrown, "io", "Load it again.") });
        }
        running.delete(id);
    }

    function call(name: string, values: unknown[]): Promise<unknown> {
        const id = ++lastId;
        const signal = values[values.length - 1] instanceof AbortSignal && (values.pop() as AbortSignal);
        if (signal) signal.addEventListener("abort", () => waiting.has(id) && post({ aborted: id }));
        post({ id, name, values, hasSignal: !!signal });
        return new Promise((resolve, reject) =>
            waiting.set(id, ({ value, failure }) => (failure ? reject(errorOf(failure)) : resolve(value))),
        );
    }

    endpoint.onmessage = ({ data }: MessageEvent<Message>) => {
        if ("aborted" in data) return running.get(data.aborted)?.abort();
        if ("name" in data) return answer(data.id, data.name, data.values, data.hasSignal);
        waiting.get(data.id)?.(data);
        waiting.delete(data.id);
    };
    // With a `then` it could not be the value of a promise.
    const get = (_: unknown, name: string) =>
        name !== "then" && ((...values: unknown[]) => call(name, values));
    return new Proxy({}, { get }) as Remote;
}
