// Calls the C API with JavaScript's values, by the tables that were made from its headers.
import { check, show } from "./checks.js";
import { errorOf, refuse } from "./error.js";
import { errorAt } from "../generated/offsets.js";
import { PATH, RAW } from "../api/options.js";
import { type Field, type Parameter, schema, type Signature } from "./schema.js";
import { readFailure, readString, writeString } from "./text.js";
import type { Wasm } from "./wasm.js";

type Options = Record<string | symbol, unknown>;

/** What only the engine knows. */
export interface Context {
    /** The address of the bell_engine. */
    readonly address: number;
    wrap(type: string, id: number): object;
    idOf(type: string, value: unknown, name: string): number;
    /** Rewrites a struct's options before they are checked. */
    adapt(type: string, options: object): object;
}

const SCRATCH_BYTES = 1 << 16;
const FIRST_LIST_CAPACITY = 2048;
const RANGES: Record<string, [number, number]> = {
    i32: [-(2 ** 31), 2 ** 31 - 1],
    u32: [0, 2 ** 32 - 1],
    u64: [0, Number.MAX_SAFE_INTEGER],
};
const SIZES: Record<string, number> = { f64: 8, u64: 8, vec3: 12, text: 1 };

const isHandle = (type: string) => schema.handles.includes(type);
const sizeOf = (type: string) => (isHandle(type) ? 8 : (schema.structs[type]?.size ?? SIZES[type] ?? 4));

export class Marshal {
    readonly #wasm: Wasm;
    readonly #context: Context;
    // A stack, since a handler may make calls of its own. What does not fit is allocated.
    readonly #scratch: number;
    #scratchUsed = 0;
    readonly #allocated: number[] = [];

    constructor(wasm: Wasm, context: Context) {
        this.#wasm = wasm;
        this.#context = context;
        this.#scratch = wasm.allocate(SCRATCH_BYTES);
    }

    /** Runs `work`, and then frees what it has reserved. */
    scoped<T>(work: () => T): T {
        const used = this.#scratchUsed;
        const allocatedCount = this.#allocated.length;
        try {
            return work();
        } finally {
            this.#scratchUsed = used;
            for (const address of this.#allocated.splice(allocatedCount)) this.#wasm.free(address);
        }
    }

    reserve(byteCount: number): number {
        const room = Math.ceil(byteCount / 8) * 8;
        if (this.#scratchUsed + room <= SCRATCH_BYTES)
            return this.#scratch + (this.#scratchUsed += room) - room;
        this.#allocated.push(this.#wasm.allocate(room));
        return this.#allocated[this.#allocated.length - 1];
    }

    blank(type: string, options?: Options): number {
        const size = sizeOf(type);
        const address = this.reserve(size);
        this.#initialize(type, address, options);
        return address;
    }

    #initialize(type: string, address: number, options?: Options): void {
        const struct = schema.structs[type];
        this.#wasm.bytes(address, sizeOf(type)).fill(0);
        if (struct?.isSized) this.#wasm.setWord(address, struct.size);
        if (!options || !struct.init) return;
        // An effect's defaults depend on its type.
        const variant = type === "effect_options" ? this.#encode("effect_type", options.type, "type") : 0;
        this.#wasm.exports[`bell_${struct.init}`](address, struct.size, variant);
    }

    /** A value that fits one number. */
    #encode(type: string, value: unknown, name: string): number {
        if (type === "flag") {
            if (typeof value !== "boolean") refuse(`${name} is ${show(value)}, but must be true or false`);
            return Number(value);
        }
        if (type === "string") return value === null ? 0 : this.#encodeString(value, name);
        const names = schema.enums[type];
        if (names) return names.indexOf(check(name, value as string, names));
        if (isHandle(type)) return value === null ? 0 : this.#context.idOf(type, value, name);
        if (typeof value !== "number") refuse(`${name} is ${show(value)}, but must be a number`);
        const range = RANGES[type];
        if (range && !(Number.isInteger(value) && value >= range[0] && value <= range[1]))
            refuse(`${name} is ${value}, but must be a whole number from ${range[0]} to ${range[1]}`);
        return value;
    }

    #encodeString(value: unknown, name: string): number {
        if (typeof value !== "string") refuse(`${name} is ${show(value)}, but must be a string`);
        if (value.includes("\0")) refuse(`${name} has a NUL in it`);
        const capacity = 3 * value.length + 1;
        const address = this.reserve(capacity);
        writeString(this.#wasm, address, capacity, value);
        return address;
    }

    #write(type: string, address: number, value: unknown, name: string): void {
        if (type === "vec3") return this.#writePoint(address, value, name);
        if (type in schema.structs) return this.#writeStruct(type, address, value, name);
        const number = this.#encode(type, value, name);
        const view = this.#wasm.view;
        if (type === "f32") view.setFloat32(address, number, true);
        else if (type === "f64") view.setFloat64(address, number, true);
        else if (sizeOf(type) === 8) view.setBigUint64(address, BigInt(number), true);
        else view.setUint32(address, number, true);
    }

    #writePoint(address: number, value: unknown, name: string): void {
        const point = (value ?? {}) as Options;
        const x = point.x ?? point[0],
            y = point.y ?? point[1],
            z = point.z ?? point[2] ?? 0;
        if (typeof x !== "number" || typeof y !== "number" || typeof z !== "number")
            refuse(`${name} is ${show(value)}, but must be {x, y, z} or [x, y, z]`);
        const floats = this.#wasm.allFloats;
        floats[address / 4] = x;
        floats[address / 4 + 1] = y;
        floats[address / 4 + 2] = z;
    }

    #writeStruct(type: string, address: number, value: unknown, name: string): void {
        if (typeof value !== "object" || !value || Array.isArray(value))
            refuse(`${name} is ${show(value)}, but must be an object`);
        const { fields } = schema.structs[type];
        const options = this.#context.adapt(type, value) as Options;
        const path = options[PATH] as string | undefined;
        this.#initialize(type, address, options);
        for (const [key, given] of Object.entries(options)) {
            const field = fields.find((one) => one.name === key && one.type !== "raw");
            if (!field) this.#refuseOption(key, path ?? name, fields);
            if (given !== undefined) this.#writeField(field, address, given, path ? `${path}.${key}` : key);
        }
        const raw = options[RAW] as Record<string, number> | undefined;
        if (raw)
            for (const { name, at } of fields) if (name in raw) this.#wasm.setWord(address + at, raw[name]);
    }

    #refuseOption(key: string, owner: string, fields: Field[]): never {
        const distanceTo = (name: string) =>
            name.startsWith(key)
                ? 0
                : this.#wasm.exports.bell_name_distance(
                      this.#encodeString(key, owner),
                      this.#encodeString(name, owner),
                  );
        const names = fields.filter(({ type }) => type !== "raw").map(({ name }) => name);
        names.sort((a, b) => distanceTo(a) - distanceTo(b));
        // `volume` is a media element's word for `gain`, and so the likeliest mistake, but by spelling it is
        // nearest to "source".
        const nearest = key === "volume" && names.includes("gain") ? "gain" : names[0];
        refuse(`there is no option "${key}" in ${owner}`, `The nearest is "${nearest}".`);
    }

    #writeField(
        { at, type, isPointer, length, countAt }: Field,
        base: number,
        value: unknown,
        name: string,
    ): void {
        if (isPointer && value === null) return this.#wasm.setWord(base + at, 0);
        if ((length ?? countAt) === undefined)
            return isPointer
                ? this.#wasm.setWord(base + at, this.#place(type, value, name))
                : this.#write(type, base + at, value, name);
        const items = this.#itemsOf(value, name, length);
        const address = isPointer ? this.reserve(items.length * sizeOf(type)) : base + at;
        this.#writeItems(type, address, items, name);
        if (isPointer) this.#wasm.setWord(base + at, items.length ? address : 0);
        if (countAt) this.#wasm.setWord(base + countAt, items.length);
    }

    #itemsOf(value: unknown, name: string, length?: number): ArrayLike<unknown> {
        if (!Array.isArray(value) && !ArrayBuffer.isView(value))
            refuse(`${name} is ${show(value)}, but must be an array`);
        const items = value as ArrayLike<unknown>;
        if (length && items.length !== length)
            refuse(`${name} has ${items.length} numbers, but needs ${length}`);
        return items;
    }

    #writeItems(type: string, address: number, items: ArrayLike<unknown>, name: string): void {
        if (type === "f32" && items instanceof Float32Array)
            return this.#wasm.floats(address, items.length).set(items);
        const size = sizeOf(type);
        // A game moves thousands of voices a frame, so their two types are not looked up for each.
        if (type === "vec3")
            for (let i = 0; i < items.length; i++) this.#writePoint(address + i * size, items[i], name);
        else if (isHandle(type))
            for (let i = 0; i < items.length; i++)
                this.#writeHandle(type, address + i * size, items[i], name);
        else for (let i = 0; i < items.length; i++) this.#write(type, address + i * size, items[i], name);
    }

    #writeHandle(type: string, address: number, value: unknown, name: string): void {
        const id = value === null ? 0 : this.#context.idOf(type, value, name);
        this.#wasm.setWord(address, id >>> 0);
        this.#wasm.setWord(address + 4, Math.floor(id / 2 ** 32));
    }

    #place(type: string, value: unknown, name: string): number {
        const address = this.reserve(sizeOf(type));
        this.#write(type, address, value, name);
        return address;
    }

    #decode(type: string, number: number): unknown {
        if (type === "flag") return number !== 0;
        if (type === "string") return number ? readString(this.#wasm, number) : null;
        if (isHandle(type)) return number ? this.#context.wrap(type, number) : null;
        return schema.enums[type]?.[number] ?? number;
    }

    read(type: string, address: number): unknown {
        const wasm = this.#wasm;
        if (type === "f32") return wasm.allFloats[address >>> 2];
        if (type === "f64") return wasm.view.getFloat64(address, true);
        if (type === "i32") return wasm.word(address) | 0;
        if (type === "text" || type === "guid") return readString(wasm, address);
        if (type === "error")
            return wasm.word(address + errorAt.code) ? errorOf(readFailure(wasm, address)) : null;
        if (type === "vec3") {
            const [x, y, z] = wasm.floats(address, 3);
            return { x, y, z };
        }
        if (type in schema.structs) return this.#readStruct(type, address >>> 0);
        return this.#decode(
            type,
            wasm.word(address) + (sizeOf(type) === 8 ? wasm.word(address + 4) * 2 ** 32 : 0),
        );
    }

    #readItems(type: string, address: number, length: number): unknown[] {
        return Array.from({ length }, (_, i) => this.read(type, address + i * sizeOf(type)));
    }

    /** The fields that hold addresses go under RAW, so that options can be written back as they were read. */
    #readStruct(struct: string, base: number): Options {
        const result: Options = {};
        for (const { name, at, type, isPointer, length, countAt } of schema.structs[struct].fields) {
            const address = isPointer ? this.#wasm.word(base + at) : base + at;
            const count = countAt ? this.#wasm.word(base + countAt) : length;
            if (type === "raw") ((result[RAW] ??= {}) as Options)[name] = this.#wasm.word(base + at);
            else if (count !== undefined && type !== "text")
                result[name] = this.#readItems(type, address, count);
            else result[name] = address ? this.read(type, address) : null;
        }
        return result;
    }

    #argument({ name, type, role }: Parameter, value: unknown): number | bigint {
        if (role === "pointer")
            return value === null || value === undefined ? 0 : this.#place(type, value, name);
        if (role === "bytes" || role === "samples") {
            if (role === "samples" && !(value instanceof Float32Array))
                refuse(`${name} must be a Float32Array`);
            const { byteLength } = value as ArrayBufferView;
            const address = this.reserve(byteLength);
            if (role === "bytes") this.#wasm.bytes(address, byteLength).set(value as Uint8Array);
            return address;
        }
        if (role === "array") {
            const items = this.#itemsOf(value, name, name === "transform" ? 16 : undefined);
            const address = this.reserve(items.length * sizeOf(type));
            this.#writeItems(type, address, items, name);
            return address;
        }
        // WebAssembly takes a struct of several fields by its address.
        if (type === "vec3") return this.#place(type, value, name);
        const number = this.#encode(type, value, name);
        return type === "u64" || isHandle(type) ? BigInt(number) : number;
    }

    #invoke(name: string, { returns, parameters }: Signature, values: unknown[], capacity: number): unknown {
        const wasm = this.#wasm;
        const at: Partial<Record<Parameter["role"], number>> = {};
        let next = 0;
        let samples: Float32Array | undefined;
        let outType = "";
        let listType = "";
        const passed = parameters.map((parameter) => {
            const { role, type } = parameter;
            if (role === "engine") return this.#context.address;
            if (role === "capacity") return capacity;
            if (role === "error") return (at.error = this.reserve(errorAt.end));
            if (role === "out") return (at.out = this.blank((outType = type)));
            if (role === "list") return (at.list = this.reserve(capacity * sizeOf((listType = type))));
            const argument = this.#argument(parameter, values[next++]);
            if (role === "samples")
                [samples, at.samples] = [values[next - 1] as Float32Array, Number(argument)];
            return argument;
        });
        const returned = wasm.exports[`bell_${name}`](...passed);
        if (returns === "result" && returned)
            throw errorOf(readFailure(wasm, at.error ?? wasm.exports.bell_last_error(this.#context.address)));
        if (samples && at.samples) samples.set(wasm.floats(at.samples, samples.length));
        if (at.list) {
            if (listType === "text") return this.read(listType, at.list);
            const count = at.out ? wasm.word(at.out) : returned;
            if (count > capacity) return this.#invoke(name, { returns, parameters }, values, count);
            return this.#readItems(listType, at.list, count);
        }
        if (at.out) return this.read(outType, at.out);
        if (returns === "result" || returns === "void") return undefined;
        return this.#decode(
            returns,
            returns === "u32" || returns === "raw" ? returned >>> 0 : Number(returned),
        );
    }

    call(name: string, values: unknown[]): unknown {
        return this.scoped(() => this.#invoke(name, schema.functions[name], values, FIRST_LIST_CAPACITY));
    }
}
