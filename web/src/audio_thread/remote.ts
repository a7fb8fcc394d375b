// For an engine in a Worker: forwards its calls to the Stage, which must live in the page.
import { allOptions } from "../bindings/checks.js";
import { errorOf, type Failure, failureOf } from "../bindings/error.js";
import { FILES_OPTIONS, type FilesOptions, setFilesUrl } from "../bindings/own_files.js";
import { guardFields } from "../api/properties.js";
import { Stage, STAGE_OPTIONS, type StageCalls, type StageOptions, type StageState } from "./stage.js";

interface Call {
    id: number;
    name: keyof StageCalls;
    values: unknown[];
}

type Answer = { id: number; value?: unknown; failure?: Failure } | { state: StageState };

const transferablesOf = (values: unknown[]) =>
    values.flatMap((value): Transferable[] => {
        if (value instanceof MessagePort || value instanceof ArrayBuffer) return [value];
        return value instanceof Float32Array ? [value.buffer as ArrayBuffer] : [];
    });

/** The page's side of an engine that runs in a Worker. */
export interface Server {
    /** To transfer to the Worker, for `open({ port })`. */
    readonly port: MessagePort;
    /** Closes the context, and the engine with it. Call it if the Worker is terminated. */
    close(): Promise<void>;
}

/** Lets one engine in a Worker sound through this page. */
export function serve(given?: StageOptions & FilesOptions): Server {
    const { filesUrl, ...options } = allOptions(given, { ...STAGE_OPTIONS, ...FILES_OPTIONS });
    const stage = new Stage(options);
    if (filesUrl !== undefined) setFilesUrl(filesUrl);
    const { port1, port2 } = new MessageChannel();
    const answer = (message: Answer, transfer: Transferable[] = []) => port1.postMessage(message, transfer);
    stage.onState = (state) => answer({ state });
    port1.onmessage = ({ data: { id, name, values } }: MessageEvent<Call>) =>
        (stage[name] as (...values: unknown[]) => Promise<unknown>)(...values).then(
            (value) => answer({ id, value }, transferablesOf([value].flat())),
            (thrown) => answer({ id, failure: failureOf(thrown, "device", "") }),
        );
    return guardFields({ port: port2, close: () => stage.close() });
}

export type AnyStage = StageCalls & { onState: (state: StageState) => void };

export function remoteStage(port: MessagePort): AnyStage {
    const waiters = new Map<number, (answer: { value?: unknown; failure?: Failure }) => void>();
    let lastId = 0;
    const forward =
        (name: keyof StageCalls) =>
        (...values: unknown[]) =>
            new Promise<never>((resolve, reject) => {
                waiters.set(++lastId, ({ value, failure }) =>
                    failure ? reject(errorOf(failure)) : resolve(value as never),
                );
                port.postMessage({ id: lastId, name, values } satisfies Call, transferablesOf(values));
            });
    const stage: AnyStage = {
        onState: () => undefined,
        borrowedRate: forward("borrowedRate"),
        connect: forward("connect"),
        wake: forward("wake"),
        setSuspended: forward("setSuspended"),
        addModule: forward("addModule"),
        decode: forward("decode"),
        listDevices: forward("listDevices"),
        setDevice: forward("setDevice"),
        close: forward("close"),
    };
    port.onmessage = ({ data }: MessageEvent<Answer>) => {
        if ("state" in data) return stage.onState(data.state);
        waiters.get(data.id)?.(data);
        waiters.delete(data.id);
    };
    return stage;
}
