// The page's controls. Text only ever enters the page as text nodes, so no name can become markup.
import { BellcoteError } from "bellcote";

export function find<T extends HTMLElement>(id: string, kind: new () => T): T {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`The page has no ${kind.name} "${id}".`);
    return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]>,
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/** Fills a fieldset with a radio button for each entry of `labels`. The first is chosen. */
export function offer<Value extends string>(
    id: string,
    labels: Partial<Record<Value, string>>,
    onChoice: (value: Value) => void,
): void {
    const buttons = (Object.entries(labels) as [Value, string][]).map(([value, label], index) => {
        const input = make("input", { type: "radio", name: id, checked: index === 0 });
        input.onchange = () => onChoice(value);
        return make("label", {}, input, label);
    });
    find(id, HTMLFieldSetElement).append(...buttons);
}

/** Keeps the output after a slider up to date. */
export function slide(
    input: HTMLInputElement,
    describe: (value: number) => string,
    onSlide?: (value: number) => void,
): void {
    const label = () => {
        input.ariaValueText = describe(input.valueAsNumber);
        input.nextElementSibling?.replaceChildren(input.ariaValueText);
    };
    input.oninput = () => {
        label();
        onSlide?.(input.valueAsNumber);
    };
    label();
}

export function say(id: string, text: string, isError = false): void {
    const place = find(id, HTMLElement);
    if (place.textContent !== text) place.textContent = text;
    place.classList.toggle("error", isError);
}

function explain(error: unknown): string {
    if (error instanceof BellcoteError) return `${error.message}. ${error.hint}`;
    return error instanceof Error ? error.message : String(error);
}

export function complain(id: string, error: unknown): void {
    say(id, explain(error), true);
}

/** Shows the call that a control has just made. */
export function showCall(code: string): void {
    say("call", code);
}

export const quote = (name: string): string => JSON.stringify(name);
