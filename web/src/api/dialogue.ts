// Dialogue: spoken lines with subtitles, which take turns in queues, in a language that can change.
import { someOptions } from "../bindings/checks.js";
import type { DialogueOptions, LineInfo, LineOptions, QueueInfo, SayOptions } from "../generated/types.js";
import { Handle, Section } from "./handle.js";
import type { Point } from "./options.js";

/** With a `position` the line is in the world. */
export type SayingOptions = Omit<SayOptions, "hasPosition">;

/** One saying of a line, from `say` until it ends. */
export class Speech extends Handle {
    /** True while it waits or plays. */
    get isAlive(): boolean {
        return this.c.speech_is_alive(this);
    }

    /** Moves the speaker, whether the line waits or plays. */
    setPosition(position: Point): void {
        this.c.speech_set_position(this, position);
    }

    /** Fades it out, or takes it out of its queue. The next line follows. */
    stop(): void {
        this.c.speech_stop(this);
    }
}

/** The events "line_started" and "line_ended" say when to show and hide a subtitle. */
export class Dialogue extends Section {
    /** Replaces the settings that hold for all lines. */
    declare(options: DialogueOptions): void {
        this.c.dialogue_declare(options);
    }

    /** Declares a line, or with a `language` its translation. It fetches nothing. */
    declareLine(name: string, options: LineOptions): void {
        this.c.line_declare(name, options);
    }

    hasLine(name: string, language: string | null = null): boolean {
        return this.c.line_exists(name, language);
    }

    removeLine(name: string, language: string | null = null): void {
        this.c.line_remove(name, language);
    }

    /** A line's subtitle, in the present language. */
    lineInfo(name: string): LineInfo {
        return this.c.line_get_info(name);
    }

    /** Puts a line in its queue. */
    say(line: string, options?: SayingOptions): Speech {
        const given = someOptions(options);
        let speech!: Speech;
        this.core.session.play(() => {
            speech = this.c.say(line, { ...given, hasPosition: given.position !== undefined });
        });
        return speech;
    }

    /** Stops every line that waits or plays in a queue, or by default in all of them. */
    stop(queue: string | null = null): void {
        this.c.dialogue_stop(queue);
    }

    /** What a queue is doing: by default "dialogue". */
    info(queue: string | null = null): QueueInfo {
        return this.c.dialogue_get_info(queue);
    }

    get language(): string | null {
        return this.c.get_language();
    }

    set language(language: string | null) {
        this.setLanguage(language);
    }

    /** The line that is playing finishes as it was. Null returns to the language of the settings. */
    setLanguage(language: string | null): void {
        this.c.set_language(language);
    }

    /** Null lets the subtitles follow the speech. */
    setSubtitleLanguage(language: string | null): void {
        this.c.set_subtitle_language(language);
    }
}
