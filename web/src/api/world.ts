// The kits that tie sound to a game's world: dials, regions, footsteps and entities.
import { jsonBytes } from "./bank.js";
import { check, someOptions } from "../bindings/checks.js";
import type {
    DialInfo,
    DialOptions,
    EntityInfo,
    EntityLoadOptions,
    EntityOptions,
    FootstepsOptions,
    RegionInfo,
    RegionOptions,
    StepOptions,
} from "../generated/types.js";
import { Section } from "./handle.js";
import { INHERIT, isState, type Point, type Vector } from "./options.js";
import type { Voice } from "./voice.js";

/** Game parameters, such as "rpm", that drive the sound through curves and switches. */
export class Dials extends Section {
    declare(name: string, options: DialOptions): void {
        this.c.dial_declare(name, options);
    }

    remove(name: string): void {
        this.c.dial_remove(name);
    }

    /** Eases a dial to a value, by default in its own time. A state is set at once. */
    set(name: string, value: number | string, seconds = INHERIT): void {
        if (isState(name, value)) this.c.dial_set_state(name, value);
        else this.c.dial_set(name, value, seconds);
    }

    info(name: string): DialInfo {
        return this.c.dial_get_info(name);
    }

    list(): string[] {
        return this.c.list_dials();
    }
}

/** Boxes and spheres that change how things sound inside them. */
export class Regions extends Section {
    declare(name: string, options: RegionOptions): void {
        this.c.region_declare(name, options);
    }

    /** Declares several, and removes those that are null: all or none. */
    declareAll(regions: Record<string, RegionOptions | null>): void {
        const declarations = Object.entries(check("regions", regions, "object")).map(([name, options]) => ({
            name,
            options,
        }));
        this.c.regions_declare(declarations, declarations.length);
    }

    remove(name: string): void {
        this.c.region_remove(name);
    }

    /** 16 numbers, column-major, from the region to the world. */
    setTransform(name: string, transform: ArrayLike<number>): void {
        this.c.region_set_transform(name, transform);
    }

    setEnabled(name: string, enabled: boolean): void {
        this.c.region_set_enabled(name, enabled);
    }

    /** A region's own weight at a point. */
    weightAt(name: string, position: Point): number {
        return this.c.region_get_weight(name, position);
    }

    has(name: string): boolean {
        return this.c.region_exists(name);
    }

    info(name: string): RegionInfo {
        return this.c.region_get_info(name);
    }

    list(): string[] {
        return this.c.list_regions();
    }
}

/** A step at a point becomes the cue for the ground there. */
export class Footsteps extends Section {
    #finder = 0;

    declare(options: FootstepsOptions): void {
        this.c.footsteps_declare(options);
    }

    /** Sets the look-up that names what the ground at a point is made of. */
    setFinder(finder: ((position: Vector) => string | null | undefined) | null): void {
        const user = check("finder", finder, "function or null")
            ? this.core.retain((position: Vector) => finder?.(position))
            : 0;
        this.c.footsteps_set_finder(user && this.core.addressOf("find_surface"), user);
        this.core.release(this.#finder);
        this.#finder = user;
    }

    play(position: Point, options?: StepOptions): Voice | null {
        return this.core.session.play(() => this.c.footsteps_play(position, options));
    }
}

/** A source and a listener for the entities of a scene graph or an ECS, by the game's own whole numbers. */
export class Entities extends Section {
    /** Gives an entity its components, or changes them. Only what differs from the last time acts. */
    attach(entity: number, options: EntityOptions): void {
        this.c.entity_attach(entity, options);
    }

    /** Like `attach`, for an entity that lasts only while it is declared between every two sweeps. */
    declare(entity: number, options: EntityOptions): void {
        this.c.entity_declare(entity, options);
    }

    /** Ends a tick: detaches the declared entities that were not declared since the last sweep. */
    sweep(): void {
        this.c.entities_sweep();
    }

    /** Like `attach`, from JSON such as `{ source: { file: "bee.ogg", autoplay: true } }`. */
    load(entity: number, components: object, options?: Omit<EntityLoadOptions, "background">): void {
        const text = jsonBytes({ ...check("components", components, "object") }) as Uint8Array;
        const document = this.c.document_parse(text, text.length);
        try {
            this.c.entity_load(entity, this.c.document_get_root(document), {
                ...someOptions(options),
                background: true,
            });
        } finally {
            this.c.document_close(document);
        }
    }

    detach(entity: number): void {
        this.c.entity_detach(entity);
    }

    /** The transform is 16 numbers, column-major, from the entity to the world. */
    move(entity: number, transform: ArrayLike<number>, velocity?: Point): void {
        this.c.entity_move(entity, transform, velocity);
    }

    /** Starts its source over. */
    play(entity: number): Voice | null {
        return this.core.session.play(() => this.c.entity_play(entity));
    }

    stop(entity: number): void {
        this.c.entity_stop(entity);
    }

    info(entity: number): EntityInfo {
        return this.c.entity_get_info(entity);
    }
}
