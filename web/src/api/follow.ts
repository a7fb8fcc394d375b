// Things in the game's world that a voice or the listener follows, and their velocity for Doppler.
import { show } from "../bindings/checks.js";
import { refuse } from "../bindings/error.js";
import type { Point } from "./options.js";
import type { Session } from "../session.js";

/** An object of three.js. As a voice it faces its +Z, unless it is a camera or a light. As the listener it faces its -Z. */
export interface Object3D {
    /** 16 numbers, column-major. */
    readonly matrixWorld: { readonly elements: ArrayLike<number> };
    readonly isCamera?: boolean;
    readonly isLight?: boolean;
    updateWorldMatrix?(parents: boolean, children: boolean): void;
}

export interface Pose {
    readonly position: Point;
    readonly forward?: Point;
    readonly up?: Point;
    /** Default: as it is seen to move. */
    readonly velocity?: Point;
}

/** Something in the world that is read again in every update. */
export type Followed = Point | Pose | Object3D;

function poseOf(target: Followed, isListener: boolean): Pose {
    if (typeof target !== "object") refuse(`only an object or a point can be followed, not ${show(target)}`);
    if (!("matrixWorld" in target)) return "position" in target ? target : { position: target };
    // Or it would be where it was last drawn, which at first is the origin.
    target.updateWorldMatrix?.(true, false);
    const m = target.matrixWorld?.elements;
    if (m?.length !== 16) refuse("matrixWorld.elements must be 16 numbers");
    const z = isListener || target.isCamera || target.isLight ? -1 : 1;
    return {
        position: [m[12], m[13], m[14]],
        forward: [z * m[8], z * m[9], z * m[10]],
        up: [m[4], m[5], m[6]],
    };
}

/** Over about this long, the unevenness of a game's frames is averaged out. */
const SMOOTHING_SECONDS = 0.08;
/** Steps that are further apart are not one motion. */
const LONGEST_STEP_SECONDS = 0.25;
/** A step that is this much faster than either of the two before it is a teleport. */
const TELEPORT_RATIO = 2.5;

/** Finds a velocity from positions. A step is a change of position, which a game need not make in every update. */
class Speedometer {
    velocity = { x: 0, y: 0, z: 0 };
    #place: number[] | undefined;
    #waitedSeconds = 0;
    #stepSeconds = Infinity;
    #lastSpeed = 0;
    #earlierSpeed = 0;
    /** The time of the steps that `velocity` is the mean of, with the older ones counting for less. */
    #weight = 0;

    pass(seconds: number): void {
        if (seconds > 0) this.#waitedSeconds += seconds;
    }

    see(point: Point): void {
        const place = "x" in point ? [point.x, point.y, point.z ?? 0] : [point[0], point[1], point[2] ?? 0];
        if (!Number.isFinite(place[0] + place[1] + place[2])) return;
        const before = (this.#place ??= place);
        const seconds = this.#waitedSeconds;
        if (seconds === 0) return;
        const [x, y, z] = [place[0] - before[0], place[1] - before[1], place[2] - before[2]];
        const speed = Math.sqrt(x * x + y * y + z * z) / seconds;
        if (speed === 0) {
            if (seconds > Math.min(2.5 * this.#stepSeconds + 0.02, LONGEST_STEP_SECONDS)) this.#rest();
            return;
        }
        if (speed <= TELEPORT_RATIO * Math.min(this.#lastSpeed, this.#earlierSpeed)) {
            const { velocity } = this;
            const kept = this.#weight * Math.exp(-seconds / SMOOTHING_SECONDS);
            const weight = (this.#weight = kept + seconds);
            velocity.x = (velocity.x * kept + x) / weight;
            velocity.y = (velocity.y * kept + y) / weight;
            velocity.z = (velocity.z * kept + z) / weight;
        }
        this.#earlierSpeed = this.#lastSpeed;
        this.#lastSpeed = speed;
        this.#place = place;
        this.#stepSeconds = seconds;
        this.#waitedSeconds = 0;
    }

    #rest(): void {
        this.velocity = { x: 0, y: 0, z: 0 };
        this.#stepSeconds = Infinity;
        this.#lastSpeed = this.#weight = this.#waitedSeconds = 0;
    }
}

/** Calls `move` now and in every update, until it returns false or the function that this gives is called. */
export function follow(
    session: Session,
    target: Followed,
    isListener: boolean,
    move: (pose: Pose) => boolean,
): () => void {
    const speedometer = new Speedometer();
    function step(isFrame: boolean): boolean {
        const { position, forward, up, velocity } = poseOf(target, isListener);
        if (isFrame && !velocity && typeof position === "object" && position) speedometer.see(position);
        return move({ position, forward, up, velocity: velocity ?? speedometer.velocity });
    }
    function task(seconds: number, isFrame: boolean): void {
        speedometer.pass(seconds);
        try {
            if (!step(isFrame)) session.tasks.delete(task);
        } catch {
            // While the object's position is not finite, its follower stays where it was.
        }
    }
    if (step(true)) session.tasks.add(task);
    return () => void session.tasks.delete(task);
}
