// The source that is dragged round the listener, and how its place is heard.
import type { Clip, DistanceCurve, Engine, Panning, Profile, Tap, Voice } from "bellcote";
import { freshSheet } from "./canvas.js";
import type { Crowd } from "./crowd.js";
import { find, offer, quote, say, showCall } from "./dom.js";
import { drawMap, pixelsPerMetre, type Place, turn, WORLD_RADIUS } from "./map.js";

export interface Space {
    /** Offers these cues as the source. Their old loop has stopped if it changed, so it is started again. */
    setCues(names: string[]): void;
    /** Makes a clip the source, in place of any earlier one. */
    setClip(name: string, clip: Clip): void;
    paint: (seconds: number) => void;
}

const ORBIT_RADIANS_PER_SECOND = 0.9;
const ARROWS: Partial<Record<string, [number, number]>> = {
    ArrowLeft: [-0.5, 0],
    ArrowRight: [0.5, 0],
    ArrowUp: [0, -0.5],
    ArrowDown: [0, 0.5],
};
const PROFILES: Record<DistanceCurve, Profile> = {
    inverse: { curve: "inverse", referenceDistance: 2 },
    linear: { curve: "linear", referenceDistance: 2, maxDistance: 15 },
    exponential: { curve: "exponential", referenceDistance: 2, rolloff: 2 },
    power: { curve: "power", maxDistance: 15, rolloff: 2 },
};

/** Calls `moveTo` with the point that a pointer or the arrow keys ask for, kept on the canvas. */
function watchDrags(canvas: HTMLCanvasElement, source: Place, moveTo: (x: number, z: number) => void): void {
    function moveWithin(toPoint: (scale: number) => [number, number]) {
        const scale = pixelsPerMetre(canvas.clientWidth, canvas.clientHeight);
        const hold = (metres: number, pixels: number) =>
            Math.sign(metres) * Math.min(Math.abs(metres), (pixels / 2 - 11) / scale);
        const [x, z] = toPoint(scale);
        moveTo(hold(x, canvas.clientWidth), hold(z, canvas.clientHeight));
    }
    const drag = ({ offsetX, offsetY }: PointerEvent) =>
        moveWithin((scale) => [
            (offsetX - canvas.clientWidth / 2) / scale,
            (offsetY - canvas.clientHeight / 2) / scale,
        ]);
    canvas.onpointerdown = (event) => {
        canvas.setPointerCapture(event.pointerId);
        drag(event);
    };
    canvas.onpointermove = (event) => {
        if (canvas.hasPointerCapture(event.pointerId)) drag(event);
    };
    canvas.onkeydown = (event) => {
        const step = ARROWS[event.key];
        if (!step) return;
        event.preventDefault();
        moveWithin(() => [source.x + step[0], source.z + step[1]]);
    };
}

/** The menu of sounds. Its `level` is that of the one that plays. */
function setUpMenu(audio: Engine, position: Place) {
    const menu = find("source", HTMLSelectElement);
    const [silence, file] = [new Option("(none)"), new Option()];
    let clip: Clip | undefined;
    let voice: Voice | null = null;
    let tap: Tap | undefined;

    function play() {
        const [chosen] = menu.selectedOptions;
        const options = { position, loop: true, fadeInSeconds: 0.1, priority: 1 };
        voice?.stop(0.1);
        voice =
            chosen === silence ? null : audio.play(chosen === file && clip ? clip : chosen.value, options);
        voice?.follow(position);
        tap = voice?.addTap();
    }
    menu.onchange = () => {
        play();
        showCall(
            voice ? `audio.play(${quote(menu.value)}, { loop: true }).follow(source);` : "voice.stop(0.1);",
        );
    };
    return {
        level: () => (tap && voice?.isAlive ? tap.levels.peak : 0),
        setCues(names: string[]) {
            const [chosen] = menu.selectedOptions as Iterable<HTMLOptionElement | undefined>;
            const wanted = chosen === silence || chosen === file ? undefined : (chosen?.value ?? "bee");
            const cues = names.map((name) => new Option(name, name));
            menu.replaceChildren(silence, ...cues, ...(clip ? [file] : []));
            const next = wanted === undefined ? chosen : cues.find((option) => option.value === wanted);
            (next ?? silence).selected = true;
            if (wanted !== undefined) play();
        },
        setClip(name: string, loaded: Clip) {
            clip?.release();
            clip = loaded;
            file.text = name;
            menu.append(file);
            file.selected = true;
            play();
        },
    };
}

export function setUpSpace(audio: Engine, crowd: Crowd): Space {
    const canvas = find("stage", HTMLCanvasElement);
    const orbit = find("orbit", HTMLInputElement);
    const source = { x: 4, y: 0, z: -4 };
    const { level, setCues, setClip } = setUpMenu(audio, source);
    let profile = PROFILES.inverse;
    let gains: number[] = [];
    const mixAt = (position: Place) => audio.spatialMix({}, { position }, profile);

    function useProfile(chosen: Profile) {
        profile = chosen;
        audio.setDefaultProfile(profile);
        gains = Array.from({ length: 4 * WORLD_RADIUS + 1 }, (_, i) => mixAt({ x: i / 2, y: 0, z: 0 }).gain);
    }
    useProfile(profile);
    offer<Panning>("panning", { hrtf: "HRTF", equal_power: "Equal power" }, (panning) => {
        audio.setPanning(panning);
        showCall(`audio.setPanning(${quote(panning)});`);
    });
    const curves = { inverse: "Inverse", linear: "Linear", exponential: "Exponential", power: "Power" };
    offer<DistanceCurve>("curve", curves, (curve) => {
        useProfile(PROFILES[curve]);
        showCall(`audio.setDefaultProfile(${JSON.stringify(profile)});`);
    });
    watchDrags(canvas, source, (x, z) => {
        orbit.checked = false;
        Object.assign(source, { x, z });
        showCall(`voice.follow(source); // source is { x: ${x.toFixed(1)}, y: 0, z: ${z.toFixed(1)} }`);
    });

    function paint(seconds: number) {
        if (orbit.checked) turn(source, ORBIT_RADIANS_PER_SECOND * seconds);
        const { distance, gain } = mixAt(source);
        say(
            "place",
            `${distance.toFixed(1)} m, ${gain ? `${(20 * Math.log10(gain)).toFixed(1)} dB` : "silent"}`,
        );
        drawMap(freshSheet(canvas), { source, level: Math.min(level(), 1), gains, ...crowd(seconds) });
    }
    return { setCues, setClip, paint };
}
