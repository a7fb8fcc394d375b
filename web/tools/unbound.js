// The public C functions that the package does not call, and why. A test holds that it calls all the others.

/** @type {[RegExp, string][]} */
const REASONS = [
    [
        /^(kit_\w+|value_\w+|document_load|cue_combine|get_allocator|get_file_system)$/,
        "It is for kits, which are C.",
    ],
    [
        /^(result|isa|effect_type|preset|silence)_name$|^parameter_describe$/,
        "Enums are strings, and options objects.",
    ],
    [
        /^(effect|cue|region|play)_check$|^guid_parse$/,
        "The call that takes the value checks it, and changes nothing.",
    ],
    [/^name_distance$|^last_error$|^take_clean$/, "The bindings use it directly."],
    [/^cue_play_at$/, "A play takes the option `position`."],
    [/^clips_load$/, "clips.loadAll does it with promises."],
    [/_int16$/, "The calls for floats take an Int16Array too."],
    [/^decoder_\w+$/, "clips.decode has a Worker do it."],
    [/^unsubscribe$/, "The engine subscribes once to each kind, and keeps the handlers itself."],
    [/^voice_follow$/, "voice.follow reads a JavaScript object in place of an address."],
    [/^(list_devices|[gs]et_device|[gs]et_latency|set_suspended)$/, "The AudioContext does it."],
    [/^microphone_\w+$/, "getUserMedia does it."],
    [/^enable_http$/, "Every path is a URL."],
    [
        /^(add_decoder|custom_file_\w+)$/,
        "Native only: a page decodes for itself, and gives the samples to clips.fromPcm.",
    ],
    [/^is_audio_name$/, "Native only: a page has no folders to look through."],
    [/^isa_is_available$/, "Native only: a module has one instruction set."],
    [/^(capture|replay)_\w+$/, "Native only: a capture is a file."],
    [/^lines_check$/, "It is for tools, and would fetch every line in every language."],
    [/^cook_hrtf$/, "Native only: SOFA files need zlib."],
];

/** @param {string} name */
export const reasonFor = (name) => REASONS.find(([pattern]) => pattern.test(name.replace(/^bell_/, "")))?.[1];
