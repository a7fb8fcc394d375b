// The bank's editor, and a pad for each of its cues.
import type { Engine } from "bellcote";
import { colors } from "./canvas.js";
import { complain, find, make, quote, say, showCall } from "./dom.js";
import type { Space } from "./space.js";

const TYPING_PAUSE_MS = 400;
const LOOP_FADE_SECONDS = 3;

/** Each cue's description, as text to compare. The engine has already accepted the bank. */
function descriptions(text: string): Map<string, string> {
    const { cues = {} } = JSON.parse(text) as { cues?: object };
    return new Map(Object.entries(cues).map(([name, cue]) => [name, JSON.stringify(cue)]));
}

export async function setUpCues(audio: Engine, space: Space): Promise<void> {
    const editor = find("bank", HTMLTextAreaElement);
    const pads = find("pads", HTMLElement);
    editor.value = await (await fetch("bank.json")).text();
    const bank = await audio.loadBank(new Blob([editor.value]));
    let cues = new Map<string, string>();

    function audition(name: string) {
        const voice = audio.play(name);
        if (voice?.info?.loop) voice.stop(LOOP_FADE_SECONDS);
    }

    function makePad(name: string) {
        const pad = make("button", { title: name }, name);
        pad.onclick = () => {
            audition(name);
            showCall(`audio.play(${quote(name)});`);
            pad.animate({ backgroundColor: colors.brass, offset: 0 }, 350);
        };
        return pad;
    }

    /** Shows the bank's cues, and gives the first that is new or changed. */
    function showCues(text: string) {
        const before = cues;
        cues = descriptions(text);
        const names = [...cues.keys()];
        pads.replaceChildren(...names.map(makePad));
        space.setCues(names);
        say("bank-note", `${names.length} ${names.length === 1 ? "cue" : "cues"} loaded.`);
        return names.find((name) => cues.get(name) !== before.get(name));
    }

    async function reload(text: string) {
        await bank.reload(new Blob([text]));
        const changed = showCues(text);
        if (changed !== undefined) audition(changed);
        showCall(
            "await bank.reload(edited); // All or nothing: after a mistake, the last good bank plays on.",
        );
    }

    showCues(editor.value);
    let timer: ReturnType<typeof setTimeout> | undefined;
    let reloads = Promise.resolve();
    editor.oninput = () => {
        clearTimeout(timer);
        timer = setTimeout(() => {
            reloads = reloads
                .then(() => reload(editor.value))
                .catch((error: unknown) => complain("bank-note", error));
        }, TYPING_PAUSE_MS);
    };
    addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
        if (target === editor || repeat || ctrlKey || metaKey || altKey || !/^[1-9]$/.test(key)) return;
        pads.querySelector<HTMLElement>(`:nth-child(${key})`)?.click();
    });
}
