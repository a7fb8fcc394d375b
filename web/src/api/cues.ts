// Cues: sounds that the game plays by name.
import { check, countOf } from "../bindings/checks.js";
import { type FileSource, locate } from "./clip.js";
import { BellcoteError, refuse } from "../bindings/error.js";
import type {
    CueInfo,
    CueOptions,
    Explanation,
    Layer,
    PlayOptions,
    Recipe,
    RecipeForm,
    TakeOptions,
} from "../generated/types.js";
import type { FileMap } from "../loading/file_map.js";
import { Section } from "./handle.js";
import { type Point, SMOOTH } from "./options.js";
import type { Voice } from "./voice.js";

export interface TakeFiles extends Omit<TakeOptions, "background" | "files"> {
    /** A browser cannot list a folder, so this is needed: URLs, or a map whose keys have the files' names. */
    files: readonly string[] | FileMap;
}

const isMap = (files: TakeFiles["files"]): files is FileMap => !Array.isArray(files);

/** The options as C takes them. */
function listed(options: TakeFiles): TakeOptions & { files: readonly string[] } {
    const files = check("files", check("options", options, "object").files, "array or object");
    if (!Object.keys(files).length)
        refuse("there are no files", "Check the pattern that import.meta.glob was given.");
    if (!isMap(files)) return { ...options, files };
    if (options.folder) refuse("a map's keys are whole paths, so it takes no folder", "Leave `folder` out.");
    return { ...options, files: Object.keys(files) };
}

export interface TakeMatch {
    cue: string;
    path: string;
    /**
     * Null for a take. Otherwise the file looks meant for the cue but is not a take of any cue, and this says
     * why.
     */
    nearMiss: BellcoteError | null;
}

export class Cues extends Section {
    /** One of the same name is replaced: its loop stops, or follows if both are trees, and its other voices play on. */
    declare(name: string, options: CueOptions): void {
        this.c.cue_declare(name, options);
    }

    /** Declares a cue from one layer, such as `bleep` gives. */
    declareLayer(name: string, layer: Layer): void {
        this.c.cue_declare_layer(name, layer);
    }

    /** Declares a cue with a file as its only take. */
    async declareFile(name: string, source: FileSource, options?: CueOptions): Promise<void> {
        const { fetchCache, path } = locate(this.core, source);
        await this.core.loads.run(() => this.c.cue_declare_file(name, path, options), fetchCache);
    }

    /** Declares several, and removes those that are null: all or none. */
    declareAll(cues: Record<string, CueOptions | null>, keepUnchanged = false): void {
        const declarations = Object.entries(check("cues", cues, "object")).map(([name, options]) => ({
            name,
            options,
        }));
        this.c.cues_declare(declarations, declarations.length, keepUnchanged);
    }

    remove(name: string): void {
        this.c.cue_remove(name);
    }

    has(name: string): boolean {
        return this.c.cue_exists(name);
    }

    list(): string[] {
        return this.c.list_cues();
    }

    info(name: string): CueInfo {
        return this.c.cue_get_info(name);
    }

    /** Those of its voices that have not begun to stop. */
    voices(name: string): Voice[] {
        return this.c.cue_list_voices(name);
    }

    /** Gives null if a rule drops the play: see the engine's `lastDrop`. `options` go on top of the cue's. */
    play(name: string, options?: PlayOptions): Voice | null {
        return this.core.session.play(() => this.c.cue_play(name, options));
    }

    /** Starts the cue's one loop. If it is looping this only gives the voice, so it may be called every tick. */
    loop(name: string, options?: PlayOptions): Voice | null {
        return this.core.session.play(() => this.c.cue_loop(name, options));
    }

    /** Fades its loop out. */
    stop(name: string, seconds = SMOOTH): void {
        this.c.cue_stop(name, seconds);
    }

    /** Moves its loop. */
    place(name: string, position: Point): void {
        this.c.cue_place(name, position);
    }

    /** Why its last play cannot be heard. */
    explain(name: string): Explanation {
        return this.c.cue_explain(name);
    }

    /** Sets the rules that cues inherit. Null turns them all off. */
    setDefaultRules(rules: CueOptions | null): void {
        this.c.set_default_rules(rules);
    }

    /** Restarts every cue's jitter and choice of takes. */
    setSeed(seed: number): void {
        this.c.set_cue_seed(seed);
    }

    /**
     * Gives every declared cue the takes that are named after it. Its recipe stands in while they load. It throws if
     * no file is a take.
     */
    loadTakes(options: TakeFiles): void {
        const [first] = listed(options).files;
        const matches = this.findTakes(options, this.list());
        if (matches.every(({ nearMiss }) => nearMiss))
            throw new BellcoteError(
                "not_found",
                `no file is a take of a declared cue: ${matches[0]?.nearMiss?.message ?? `the first is "${first.slice(0, 100)}"`}`,
                "Declare the cues first. A build changes the names in URLs, so give the map of import.meta.glob itself.",
            );
        const { mappedFiles } = this.core;
        let { files } = options;
        if (isMap(files)) mappedFiles.add((files = mappedFiles.setApart(files)));
        this.c.takes_load({ ...listed({ ...options, files }), background: true });
    }

    /** Matches files to the names in `cues`, and loads nothing. */
    findTakes(options: TakeFiles, cues: readonly string[]): TakeMatch[] {
        const matches: TakeMatch[] = [];
        const user = this.core.retain((cue: string, path: string, nearMiss: BellcoteError | null) =>
            matches.push({ cue, path, nearMiss }),
        );
        try {
            this.c.takes_find(listed(options), cues, countOf(cues), this.core.addressOf("visit_take"), user);
        } finally {
            this.core.release(user);
        }
        return matches;
    }

    /** A recipe's samples, in mono. */
    renderRecipe(recipe: Recipe, form: RecipeForm = "one_shot"): Float32Array {
        const samples = new Float32Array(this.c.recipe_measure(recipe, form));
        this.c.recipe_render(recipe, form, samples, samples.length);
        return samples;
    }
}
