// The base classes of the API: one for objects that stand for a C handle, and one for groups of calls.
import type { Core } from "../core.js";
import type { Calls } from "../generated/calls.js";

/** The engine gives the same object for the same thing, so they can be compared with `===`. */
export class Handle {
    /** @internal */
    readonly core: Core;
    /** @internal A field, so that a test's deep comparison tells two handles apart. */
    readonly serial: number;

    /** @internal */
    constructor(core: Core, id: number) {
        this.core = core;
        this.serial = id;
    }

    /** Unique among an engine's things of one kind, and never used again. */
    get id(): number {
        return this.serial;
    }

    /** @internal */
    get c(): Calls {
        return this.core.c;
    }
}

/** A group of an engine's calls. */
export class Section {
    /** @internal */
    readonly core: Core;

    /** @internal */
    constructor(core: Core) {
        this.core = core;
    }

    /** @internal */
    get c(): Calls {
        return this.core.c;
    }
}
