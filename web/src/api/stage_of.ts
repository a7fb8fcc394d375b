// The stage, for the calls that need an engine in the page.
import { Stage } from "../audio_thread/stage.js";
import { BellcoteError } from "../bindings/error.js";
import type { Core } from "../core.js";

export function stageOf(core: Core): Stage {
    const { stage } = core.session;
    core.checkOpen();
    if (stage instanceof Stage) return stage;
    throw new BellcoteError(
        "unsupported",
        "this engine has no AudioContext on its own thread",
        "Open it in the page.",
    );
}
