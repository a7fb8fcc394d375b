// Shows what the engine puts out: waveform, spectrum, meters and voice counts.
import type { Engine } from "bellcote";
import { freshSheet } from "./canvas.js";
import { find, make, offer, say, showCall } from "./dom.js";
import { drawLinearSpectrum, drawLogSpectrum, drawWaveform, FLOOR_DB, HIGH_HZ, LOW_HZ } from "./plots.js";

const WINDOW_FRAMES = 4096;
const BAND_COUNT = 48;
const METER_FLOOR_DB = -60;
const METER_FALL_DB_PER_SECOND = 40;

const decibels = (level: number) => 20 * Math.log10(level);
const figure = (db: number) => (db > -70 ? db.toFixed(1) : "–");

/** Makes a meter show peaks, and fall slowly. Call the result on each frame. */
export function driveMeter(meter: HTMLMeterElement): (peak: number, seconds: number) => void {
    Object.assign(meter, { min: METER_FLOOR_DB, max: 0, value: METER_FLOOR_DB });
    return (peak, seconds) => {
        meter.value = Math.max(decibels(peak), meter.value - METER_FALL_DB_PER_SECOND * seconds);
    };
}

export function setUpAnalysis(audio: Engine): (seconds: number) => void {
    const waveform = find("waveform", HTMLCanvasElement);
    const spectrum = find("spectrum", HTMLCanvasElement);
    const master = audio.bus("master");
    const bandOptions = { bandCount: BAND_COUNT, lowHz: LOW_HZ, highHz: HIGH_HZ, floorDb: FLOOR_DB };
    const tap = master.addTap({ windowFrames: WINDOW_FRAMES, measureLoudness: true, ...bandOptions });
    const samples = new Float32Array(WINDOW_FRAMES / 2);
    const binsDb = new Float32Array(WINDOW_FRAMES / 2);
    const bands = new Float32Array(BAND_COUNT);

    const meters = Object.entries({
        left: master.addTap({ channel: 0 }),
        right: master.addTap({ channel: 1 }),
        sfx: audio.bus("sfx").addTap(),
        music: audio.bus("music").addTap(),
    }).map(([name, listened]) => {
        const meter = make("meter", { ariaLabel: name });
        find("meters", HTMLElement).append(make("label", {}, name, meter));
        return { listened, drive: driveMeter(meter) };
    });

    let isLinear = false;
    offer("scale", { log: "Log", linear: "Linear" }, (scale) => {
        isLinear = scale === "linear";
        showCall(isLinear ? "tap.readSpectrum(binsDb);" : "tap.readBands(levels);");
    });

    return (seconds) => {
        const { sampleRate, realCount, virtualCount } = audio.status;
        const { shortTermLufs, peak } = tap.levels;
        tap.readWaveform(samples);
        drawWaveform(freshSheet(waveform), samples);
        if (isLinear) {
            tap.readSpectrum(binsDb);
            drawLinearSpectrum(freshSheet(spectrum), binsDb, sampleRate);
        } else {
            tap.readBands(bands);
            drawLogSpectrum(freshSheet(spectrum), bands);
        }
        for (const { listened, drive } of meters) drive(listened.levels.peak, seconds);
        say("real", String(realCount));
        say("virtual", String(virtualCount));
        say("loudness", figure(shortTermLufs));
        say("peak", figure(decibels(peak)));
    };
}
