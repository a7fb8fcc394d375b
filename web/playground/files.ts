// Takes a file that is dropped on the page or chosen, and makes it the source.
import type { Engine } from "bellcote";
import { complain, find, say, showCall } from "./dom.js";
import type { Space } from "./space.js";

export function setUpFiles(audio: Engine, space: Space): void {
    const zone = find("drop", HTMLElement);
    const picker = find("file", HTMLInputElement);
    let newest: File | undefined;

    async function take(file: File | undefined) {
        if (!file) return;
        newest = file;
        say("file-note", `Decoding ${file.name}`);
        try {
            const clip = await audio.load(file);
            if (file !== newest) return clip.release();
            space.setClip(file.name, clip);
            say("file-note", `${file.name} (${clip.seconds.toFixed(1)} s) is now the source.`);
            showCall("audio.play(await audio.load(file), { loop: true }).follow(source);");
        } catch (error) {
            if (file === newest) complain("file-note", error);
        }
    }

    picker.onchange = () => {
        void take(picker.files?.[0]);
        picker.value = "";
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
        addEventListener(type, (event) => {
            if (!event.dataTransfer?.types.includes("Files")) return;
            event.preventDefault();
            zone.classList.toggle("over", type === "dragover");
            if (type === "drop") void take(event.dataTransfer.files[0]);
        });
    }
}
