// Draws a waveform and the two kinds of spectrum.
import { colors, type Sheet } from "./canvas.js";

export const LOW_HZ = 40;
export const HIGH_HZ = 16000;
export const FLOOR_DB = -80;
const AXIS_HEIGHT = 18;
// The spectrum's bins read a full-scale sine as this, and its bands as 0.
const FULL_SCALE_BIN_DB = -13.56;

/** Shows half of the samples, from a rising zero crossing, so that a steady tone stands still. */
export function drawWaveform({ pen, width, height }: Sheet, samples: Float32Array): void {
    const count = samples.length / 2;
    const crossing = samples.subarray(0, count).findIndex((sample, i) => sample <= 0 && samples[i + 1] > 0);
    const shown = samples.subarray(Math.max(crossing, 0)).subarray(0, count);
    const peak = shown.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0.15);
    shown.forEach((sample, i) =>
        pen.lineTo((i / (count - 1)) * width, height * (0.5 - (0.42 * sample) / peak)),
    );
    pen.strokeStyle = colors.sky;
    pen.lineWidth = 1.5;
    pen.lineJoin = "round";
    pen.stroke();
}

/** Draws levels from 0 to 1 as bars, over marks at frequencies that `place` maps from 0 to 1. */
function drawBars(
    sheet: Sheet,
    levels: ArrayLike<number>,
    marksHz: number[],
    place: (hz: number) => number,
): void {
    const { pen, width, height } = sheet;
    const floor = height - AXIS_HEIGHT;
    pen.textAlign = "center";
    for (const hz of marksHz) {
        pen.fillStyle = colors.line;
        pen.fillRect(place(hz) * width, 0, 1, floor);
        pen.fillStyle = colors.dim;
        pen.fillText(hz < 1000 ? `${hz} Hz` : `${hz / 1000} kHz`, place(hz) * width, height - 5);
    }
    const gradient = pen.createLinearGradient(0, floor, 0, floor * 0.3);
    gradient.addColorStop(0, colors.sky);
    gradient.addColorStop(1, colors.brass);
    pen.fillStyle = gradient;
    const step = width / levels.length;
    for (let i = 0; i < levels.length; i++)
        pen.fillRect(i * step, floor, step * 0.8, -Math.max(1, levels[i] * floor));
}

export function drawLogSpectrum(sheet: Sheet, bands: Float32Array): void {
    drawBars(sheet, bands, [100, 1000, 10000], (hz) => Math.log(hz / LOW_HZ) / Math.log(HIGH_HZ / LOW_HZ));
}

/** Each bar is the loudest of a few bins. */
export function drawLinearSpectrum(sheet: Sheet, binsDb: Float32Array, sampleRate: number): void {
    const barCount = 128;
    const binsPerBar = binsDb.length / barCount;
    const levels = Array.from({ length: barCount }, (_, bar) => {
        const loudestDb = Math.max(...binsDb.subarray(bar * binsPerBar, (bar + 1) * binsPerBar));
        return 1 - (loudestDb - FULL_SCALE_BIN_DB) / FLOOR_DB;
    });
    drawBars(sheet, levels, [5000, 10000, 15000, 20000], (hz) => hz / (sampleRate / 2));
}
