// An engine's media elements.
//
// WebKit lets an element play only if that very element has been played in a gesture. So each gesture unlocks those
// that are in use and a few spare ones, and where a new element would be refused, a spare one is taken.
import type { Session } from "../session.js";

const SPARE_COUNT = 4;

/** Whether an element that is paused is allowed to play. In a gesture, asking makes it so. */
function mayPlay(element: HTMLAudioElement): boolean {
    element.play().catch(() => undefined);
    const { paused } = element;
    element.pause();
    return !paused;
}

export class ElementPool {
    /** An element that has fed the graph can never play in another way, or have another node. */
    readonly nodes = new WeakMap<HTMLAudioElement, AudioNode>();
    /** Those that have been refused, or have yet to be tried. */
    readonly locked = new Set<HTMLAudioElement>();
    readonly #spare: HTMLAudioElement[] = [];

    constructor(session: Session) {
        const listeners = new AbortController();
        for (const type of ["touchend", "keydown", "click"])
            addEventListener(type, () => this.#unlockAll(), { capture: true, signal: listeners.signal });
        session.on("closing", () => listeners.abort());
    }

    /** Asks again for one that is locked. */
    unlock(element: HTMLAudioElement): void {
        if (this.locked.has(element) && mayPlay(element)) this.locked.delete(element);
    }

    #unlockAll(): void {
        while (this.#spare.filter((element) => !this.nodes.has(element)).length < SPARE_COUNT) {
            const element = new Audio();
            this.#spare.push(element);
            this.locked.add(element);
        }
        for (const element of this.locked) this.unlock(element);
    }

    take(isForGraph: boolean): HTMLAudioElement {
        const fresh = new Audio();
        if (mayPlay(fresh)) return fresh;
        const spare = this.#spare.filter((element) => !this.locked.has(element));
        const element =
            spare.find((one) => isForGraph && this.nodes.has(one)) ??
            spare.find((one) => !this.nodes.has(one));
        if (element) this.#spare.splice(this.#spare.indexOf(element), 1);
        else this.locked.add(fresh);
        return element ?? fresh;
    }

    giveBack(element: HTMLAudioElement): void {
        element.removeAttribute("src");
        element.load();
        if (!this.locked.delete(element) && this.#spare.length < 4 * SPARE_COUNT) this.#spare.push(element);
    }
}
