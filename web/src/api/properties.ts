// Assignment to the API's objects. It works or it throws, also in a script that is not strict, where a browser
// would let a property that is misspelt or cannot be written pass in silence.
import { refuse } from "../bindings/error.js";

// What other libraries call the same things.
const SYNONYMS: Record<string, string> = {
    volume: "setGain",
    gain: "setVolume",
    mute: "setMuted",
    playbackRate: "setRate",
    pitch: "setRate",
    currentTime: "seek",
    paused: "pause",
};

const setterOf = (name: string) =>
    `set${name.replace(/^is(?=[A-Z])/, "").replace(/^./, (first) => first.toUpperCase())}`;

/** The prototypes of an object's classes. */
function prototypesOf(object: object): object[] {
    const prototype = Object.getPrototypeOf(object) as object;
    return prototype === Object.prototype || prototype === lastResort
        ? []
        : [prototype, ...prototypesOf(prototype)];
}

function refuseAssignment(object: object, name: string): never {
    const methods = [object, ...prototypesOf(object)]
        .flatMap((owner) => Object.entries(Object.getOwnPropertyDescriptors(owner)))
        .flatMap(([key, { value }]) => (typeof value === "function" && key !== "constructor" ? key : []));
    const method = [setterOf(name), SYNONYMS[name]].find((key) => methods.includes(key));
    let advice = method ? `call ${method}()` : `its calls are ${methods.join("(), ")}()`;
    if (/^on./.test(name)) advice = "call the engine's on()";
    if (!method && /^(volume|gain|muted?)$/.test(name)) advice = "call setVolume() or setMuted() on a bus";
    refuse(
        `"${name}" cannot be assigned: ${advice}`,
        "Keep the game's own data in a Map, with this object as the key.",
    );
}

/** The objects whose constructors have ended, and their prototypes. */
const guarded = new WeakSet<object>();

// At the end of a chain of prototypes it meets only the names that an object lacks, so it slows no call.
const lastResort = new Proxy(
    {},
    {
        set: (target, name, value, object: object) =>
            guarded.has(object) && typeof name === "string"
                ? refuseAssignment(object, name)
                : Reflect.set(target, name, value, object),
    },
);

function refuseWrites(owner: object, name: string, get: () => unknown): void {
    Object.defineProperty(owner, name, {
        get,
        set(this: object) {
            refuseAssignment(this, name);
        },
    });
}

/** Makes an object refuse new properties, and writes to those that have only a getter. Its methods may be replaced. */
export function guard<T extends object>(object: T): T {
    if (!guarded.has(Object.getPrototypeOf(object) as object)) {
        const prototypes = prototypesOf(object);
        Object.setPrototypeOf(prototypes[prototypes.length - 1] ?? object, lastResort);
        for (const prototype of prototypes) {
            guarded.add(prototype);
            for (const [name, { get, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype)))
                if (get && !set) refuseWrites(prototype, name, get);
        }
    }
    guarded.add(object);
    return object;
}

/** Like `guard`, and its fields cannot be written either. It is too slow for what a game makes on every frame. */
export function guardFields<T extends object>(object: T, names = Object.keys(object)): T {
    for (const name of names) {
        const value = (object as Record<string, unknown>)[name];
        if (typeof value !== "function" && name !== "core") refuseWrites(object, name, () => value);
    }
    return guard(object);
}

/** Gives a class properties that are read by `read`, and whose assignment calls the method that sets them. */
export function addProperties<T extends object, Name extends string & keyof T>(
    made: { prototype: T },
    names: Name[],
    read: (object: T, name: Name) => unknown,
): void {
    for (const name of names)
        Object.defineProperty(made.prototype, name, {
            configurable: true,
            get(this: T) {
                return read(this, name);
            },
            set(this: Record<string, (value: unknown) => void>, value) {
                this[setterOf(name)](value);
            },
        });
}
