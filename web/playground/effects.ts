// A chain of effects on the master, each with a switch, a knob and a place in the order.
import type { Effect, EffectOptions, Engine, Parameter } from "bellcote";
import { find, make, quote, showCall, slide } from "./dom.js";

interface Pedal {
    label: string;
    options: EffectOptions;
    knob: Parameter;
    /** The knob's two ends. It turns in equal ratios. */
    range: [number, number];
    unit?: string;
}

const PEDALS: Pedal[] = [
    {
        label: "Distortion",
        options: { type: "distortion", amount: 20, wet: 0.35 },
        knob: "amount",
        range: [1, 200],
    },
    {
        label: "Low-pass",
        options: { type: "lowpass", frequencyHz: 700, q: 3 },
        knob: "frequency",
        range: [100, 9900],
        unit: " Hz",
    },
    {
        label: "High-pass",
        options: { type: "highpass", frequencyHz: 1200 },
        knob: "frequency",
        range: [100, 9900],
        unit: " Hz",
    },
    {
        label: "Delay",
        options: { type: "delay", timeSeconds: 0.3 },
        knob: "time",
        range: [0.02, 1],
        unit: " s",
    },
    {
        label: "Reverb",
        options: { type: "reverb", decaySeconds: 2.8, wet: 0.5 },
        knob: "wet",
        range: [0.05, 1.5],
    },
];
const FADE_SECONDS = 0.05;

function makeKnob(effect: Effect, { label, knob, range: [low, high], unit = "" }: Pedal): HTMLElement[] {
    const valueAt = (share: number) => Number((low * (high / low) ** share).toPrecision(2));
    const input = make("input", { type: "range", max: "1", step: "any", ariaLabel: `${label} ${knob}` });
    const output = make("output", {});
    input.valueAsNumber = Math.log(effect.get(knob) / low) / Math.log(high / low);
    new DocumentFragment().append(input, output);
    slide(
        input,
        (share) => `${valueAt(share)}${unit}`,
        (share) => {
            effect.set(knob, valueAt(share), FADE_SECONDS);
            showCall(`effect.set(${quote(knob)}, ${valueAt(share)}, ${FADE_SECONDS});`);
        },
    );
    return [input, output];
}

function makeRow(chain: HTMLElement, effect: Effect, pedal: Pedal): HTMLElement {
    const toggle = make("input", { type: "checkbox" });
    toggle.onchange = () => {
        effect.set("bypass", Number(!toggle.checked), FADE_SECONDS);
        showCall(`effect.set("bypass", ${Number(!toggle.checked)}, ${FADE_SECONDS});`);
    };
    const row = make("li", {}, make("label", {}, toggle, ` ${pedal.label}`), ...makeKnob(effect, pedal));
    for (const [step, arrow, word] of [
        [-1, "↑", "earlier"],
        [1, "↓", "later"],
    ] as const) {
        const button = make("button", { ariaLabel: `Move ${pedal.label} ${word}` }, arrow);
        button.onclick = () => {
            const index = [...chain.children].indexOf(row) + step;
            const neighbour = chain.children.item(index);
            if (index < 0 || !neighbour) return;
            effect.move(index);
            // The neighbour moves in its place, so that the button keeps the focus.
            row.insertAdjacentElement(step < 0 ? "afterend" : "beforebegin", neighbour);
            showCall(`effect.move(${index});`);
        };
        row.append(button);
    }
    return row;
}

export function setUpEffects(audio: Engine): void {
    const chain = find("chain", HTMLElement);
    PEDALS.forEach((pedal, index) => {
        const effect = audio.bus("master").addEffect({ ...pedal.options, bypass: 1 });
        effect.move(index); // Ahead of the limiter.
        chain.append(makeRow(chain, effect, pedal));
    });
}
