// The browser's side of browser.h, as a library for Emscripten's linker.
//
// The linker copies each function's text into the game's script, so they share only what the list at the end
// names. The optimiser of Emscripten 3.1.6 knows neither `?.` nor `??`, and drops a declaration that
// destructures, so there are none.

/** @typedef {ReturnType<typeof bellOpenStage>} BellStage */

/**
 * @typedef {object} BellDownload
 * @property {string} url
 * @property {Uint8Array} [bytes]
 * @property {boolean} [isStreamed]
 * @property {{status: number, reason: string}} [failure]
 * @property {ReturnType<typeof setTimeout>} [expiry]
 */

/**
 * @type {{stages: Record<number, BellStage>, devices: MediaDeviceInfo[] | null,
 *         downloads: Record<string, BellDownload>, openDownloads: Record<number, BellDownload>,
 *         holdCounts: Record<string, number>}}
 */
const bellBrowser = { stages: {}, devices: null, downloads: {}, openDownloads: {}, holdCounts: {} };

/** @param {number} address @param {number} byteCount */
function bellCopyOut(address, byteCount) {
    return HEAPU8.subarray(address >>> 0, (address >>> 0) + byteCount).slice();
}

/** The devices of a kind, the default first. A browser lists them only by a promise, so this keeps a copy. */
function bellListDevices(/** @type {boolean} */ isInput) {
    const media = typeof navigator !== "undefined" && navigator.mediaDevices;
    if (media && !bellBrowser.devices) {
        bellBrowser.devices = [];
        media.addEventListener("devicechange", bellRefreshDevices);
        bellRefreshDevices();
    }
    const found = (bellBrowser.devices || []).filter(
        ({ kind }) => kind === (isInput ? "audioinput" : "audiooutput"),
    );
    const usual = found.find(({ deviceId }) => deviceId === "default");
    const others = found.filter((one) => one.deviceId && one !== usual);
    const first = { id: "default", name: (usual && usual.label) || "Default" };
    if (typeof AudioContext === "undefined" || (isInput && !media)) return [];
    return [first, ...others.map(({ deviceId, label }) => ({ id: deviceId, name: label }))];
}

function bellRefreshDevices() {
    navigator.mediaDevices.enumerateDevices().then((devices) => {
        bellBrowser.devices = devices;
        for (const stage of Object.values(bellBrowser.stages)) stage.findDevice();
    }, console.warn);
}

/**
 * An AudioContext, and the lock that a gesture opens.
 * @param {() => void} tell @param {Uint8Array<ArrayBuffer>} script @param {AudioContextOptions} options
 */
function bellOpenStage(tell, script, options) {
    const LOCKED = 0;
    const STARTING = 1;
    const RUNNING = 2;
    const FAILED = 3;
    const GESTURES = ["pointerdown", "touchend", "keydown", "click"];
    // A resume that is not allowed never settles. A wireless headset can take over a second to wake.
    const RESUME_TIMEOUT_MS = 2000;
    const POLL_MS = 20;
    const HIDDEN_POLL_SECONDS = 0.05;
    const stage = {
        /** @type {AudioContext | null} */ context: null,
        /** @type {AudioWorkletNode | null} */ node: null,
        /** @type {Promise<unknown>} */ loaded: new Promise(() => undefined),
        /** @type {BellParcel[]} */ parcels: [],
        /** @type {ArrayBuffer[]} */ spent: [],
        /** @type {Uint8Array<ArrayBuffer> | null} */ news: null,
        /** @type {ReturnType<typeof setTimeout> | 0} */ trial: 0,
        /** @type {ReturnType<typeof setTimeout> | 0} */ poll: 0,
        hasAlarm: false,
        owedAnswers: 1,
        failure: "",
        isReady: false,
        isSuspended: false,
        isClosed: false,
        serial: 0,
        device: { id: "default", name: "Default" },
        newsTime: 0,
        newsMs: 0,
        load: 0,
        worstSeconds: 0,
        // The mixer and the microphone each supply these.
        /** @type {() => void} */ findDevice: () => undefined,
        /** @type {(isOn: boolean) => void} */ setOn: () => undefined,
        /** @type {(id: string, stages: boolean[]) => void} */ choose: () => undefined,

        tell: () => void (stage.isClosed || tell()),
        state() {
            if (stage.failure || !stage.context) return FAILED;
            if (stage.context.state === "running") return stage.isReady ? RUNNING : STARTING;
            return stage.trial ? STARTING : LOCKED;
        },
        // Some browsers hold the context's clock still until a task is over, so a long frame counts too.
        lateSeconds() {
            const frameMs = performance.now() - stage.newsMs;
            stage.newsMs += frameMs;
            return Math.max(stage.context ? stage.context.currentTime - stage.newsTime : 0, frameMs / 1000);
        },
        fail(/** @type {string} */ reason) {
            stage.failure = stage.failure || reason;
            stage.tell();
        },
        resume(/** @type {boolean} */ isLikely) {
            const context = stage.context;
            if (!context || stage.isSuspended || /running|closed/.test(context.state)) return;
            const giveUp = () => {
                clearTimeout(stage.trial);
                stage.trial = 0;
                stage.tell();
            };
            if (isLikely && !stage.trial) stage.trial = setTimeout(giveUp, RESUME_TIMEOUT_MS);
            context.resume().then(giveUp, giveUp);
        },
        /** @param {string} name @param {AudioWorkletNodeOptions} settings */
        addNode(name, settings) {
            const node = (stage.node = new AudioWorkletNode(
                /** @type {AudioContext} */ (stage.context),
                name,
                settings,
            ));
            // Quoted, since the Closure compiler does not know this name and would shorten it.
            node["onprocessorerror"] = () => stage.fail("the AudioWorklet stopped with an error");
            node.port.onmessage = (/** @type {MessageEvent<BellNews>} */ { data }) => {
                if (typeof data === "string") return stage.fail(`the AudioWorklet stopped: ${data}`);
                if (data.length) [stage.news, stage.newsTime, stage.load, stage.worstSeconds] = data;
                stage.isReady = true;
                stage.newsMs = performance.now();
                stage.tell();
                stage.news = null;
                if (!node.numberOfOutputs) return;
                // Large parcels are unpacked a piece for each message.
                if (!--stage.owedAnswers && data[4]) stage.post();
                stage.pollSoon();
            };
            return node;
        },
        /** Sends the mixer its parcels, if there are any, and so asks it for a bulletin. */
        post() {
            if (!stage.node || !stage.context || !stage.isReady || stage.isClosed) return;
            stage.owedAnswers++;
            const buffers = [...stage.spent, ...stage.parcels.map((parcel) => parcel[3].buffer)];
            stage.node.port.postMessage(
                [stage.parcels.splice(0), stage.spent.splice(0), stage.context.state === "running"],
                buffers,
            );
        },
        // Streams are fed on bulletins, so those must come while the game makes no updates.
        pollSoon() {
            const context = stage.context;
            clearTimeout(stage.poll);
            if (!context || context.state !== "running") return;
            stage.poll = setTimeout(stage.post, POLL_MS);
            if (!document.hidden || stage.hasAlarm) return;
            // A hidden page's timers may run once a second or once a minute, but a silent source ends on time.
            const alarm = new ConstantSourceNode(context, { offset: 0 });
            stage.hasAlarm = true;
            alarm.onended = () => {
                alarm.disconnect();
                stage.hasAlarm = false;
                stage.post();
            };
            alarm.connect(context.destination);
            alarm.start();
            alarm.stop(context.currentTime + HIDDEN_POLL_SECONDS);
        },
        close() {
            stage.isClosed = true;
            stage.setOn(false);
            const context = stage.context;
            if (!context) return;
            for (const type of GESTURES) removeEventListener(type, onGesture, true);
            setTimeout(() => context.close().catch(() => undefined), 100);
        },
    };
    function onGesture() {
        if (!stage.context || stage.context.state === "running") return;
        stage.resume(!navigator.userActivation || navigator.userActivation.isActive);
        stage.tell();
    }

    if (typeof AudioContext === "undefined")
        stage.failure = "there is no AudioContext outside a page's main thread";
    else if (typeof AudioWorkletNode === "undefined" || !isSecureContext)
        stage.failure = "a page has an AudioWorklet only if it is served over HTTPS or from localhost";
    try {
        if (!stage.failure) stage.context = new AudioContext(options);
    } catch (thrown) {
        stage.failure = `no AudioContext would open: ${/** @type {Error} */ (thrown).message}`;
    }
    const context = stage.context;
    if (!context) return stage;
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    stage.loaded = context.audioWorklet.addModule(url).finally(() => URL.revokeObjectURL(url));
    context.onstatechange = () => {
        if (context.state === "closed") return stage.fail("the AudioContext was closed");
        stage.tell();
        if (stage.node && stage.node.numberOfOutputs) stage.pollSoon();
    };
    // In the capture phase, so that the game's own handler finds the engine unlocked.
    for (const type of GESTURES) addEventListener(type, onGesture, true);
    stage.resume(navigator.userActivation && navigator.userActivation.hasBeenActive);
    return stage;
}

/** Reports what kept a stage's node from being made. @param {BellStage} stage @param {Error} cause */
function bellFailToLoad(stage, cause) {
    stage.fail(
        `the AudioWorklet did not load, as if a content security policy forbade blob: scripts: ${cause.message}`,
    );
}

/**
 * @param {BellStage} stage @param {AudioContext} context @param {Uint8Array<ArrayBuffer>} bytes
 * @param {Uint8Array} config @param {number} channelCount
 */
function bellAddMixer(stage, context, bytes, config, channelCount) {
    const FADE_SECONDS = 0.01;
    const destination = context.destination;
    const fader = context.createGain();
    const layoutWithin = (/** @type {number} */ count) => Math.min(count - (count % 2), 8) || 1;
    if (channelCount > 2 && destination.maxChannelCount > 2)
        destination.channelCount = layoutWithin(Math.min(channelCount, destination.maxChannelCount));
    const speakerCount = channelCount > 2 ? layoutWithin(destination.channelCount) : channelCount;
    fader.connect(destination);
    Promise.all([WebAssembly.compile(bytes), stage.loaded])
        .then(([module]) => {
            const processorOptions = [module, config, speakerCount];
            const settings = { numberOfInputs: 0, outputChannelCount: [speakerCount], processorOptions };
            if (!stage.isClosed) stage.addNode("bellcote-mixer", settings).connect(fader);
        })
        .catch((cause) => bellFailToLoad(stage, cause));

    let wantedId = "";
    stage.choose = (id) => {
        wantedId = id;
        stage.findDevice();
    };
    // While the chosen one is absent, or the browser cannot choose, the default stands in for it.
    stage.findDevice = () => {
        const setSinkId = /** @type {{setSinkId?: (id: string) => Promise<void>}} */ (context).setSinkId;
        const devices = bellListDevices(false);
        const device = (setSinkId && devices.find(({ id }) => id === wantedId)) || devices[0];
        if (device.id === stage.device.id) stage.device = device;
        else if (setSinkId)
            setSinkId.call(context, device.id === "default" ? "" : device.id).then(() => {
                stage.device = device;
                stage.serial++;
            }, console.warn);
    };
    stage.findDevice();
    // It runs until it has been suspended, so a game that resumes meanwhile has found nothing to resume.
    const suspend = () => context.suspend().then(() => stage.resume(true), console.warn);
    stage.setOn = (isOn) => {
        fader.gain.cancelScheduledValues(0);
        fader.gain.setValueAtTime(fader.gain.value, context.currentTime);
        fader.gain.linearRampToValueAtTime(Number(isOn), context.currentTime + FADE_SECONDS);
        if (isOn) stage.resume(!navigator.userActivation || navigator.userActivation.hasBeenActive);
        else setTimeout(() => stage.isSuspended && !stage.isClosed && suspend(), 5000 * FADE_SECONDS);
    };
}

/** @param {BellStage} stage @param {AudioContext} context */
function bellAddListener(stage, context) {
    if (!navigator.mediaDevices) return void (stage.failure = "this browser gives a page no microphone");
    const settings = {
        channelCount: 1,
        channelCountMode: /** @type {const} */ ("explicit"),
        numberOfOutputs: 0,
    };
    const made = stage.loaded.then(() => stage.addNode("bellcote-listener", settings));
    made.catch((cause) => bellFailToLoad(stage, cause));
    /** @type {() => void} */
    let hangUp = () => undefined;
    let lastRequest = 0;
    bellListDevices(true); // From now on it hears of a microphone that comes back.
    const release = (/** @type {MediaStream} */ stream) =>
        stream.getTracks().forEach((track) => track.stop());
    stage.setOn = () => {
        lastRequest++;
        hangUp();
    };
    stage.choose = (id, [echoCancellation, noiseSuppression, autoGainControl]) => {
        stage.setOn(false);
        const request = lastRequest;
        const deviceId = id && id !== "default" ? { exact: id } : undefined;
        const lose = (/** @type {string} */ reason) => {
            if (request !== lastRequest) return;
            hangUp();
            stage.fail(reason);
            stage.findDevice = () => stage.choose(id, [echoCancellation, noiseSuppression, autoGainControl]);
        };
        stage.findDevice = () => undefined;
        navigator.mediaDevices
            .getUserMedia({ audio: { deviceId, echoCancellation, noiseSuppression, autoGainControl } })
            .then((stream) =>
                made.then((node) => {
                    if (request !== lastRequest) return release(stream);
                    const track = stream.getAudioTracks()[0];
                    track.onended = () => lose("the microphone has gone");
                    hangUp = () => release(stream); // A browser may refuse the next line.
                    const source = context.createMediaStreamSource(stream);
                    source.connect(node);
                    hangUp = () => {
                        source.disconnect();
                        release(stream);
                    };
                    stage.device = { id: track.getSettings().deviceId || "default", name: track.label };
                    stage.serial += Number(stage.failure !== "");
                    stage.failure = "";
                    stage.resume(true);
                    bellRefreshDevices(); // The browser now gives their names.
                }),
            )
            .catch((cause) => lose(`the browser gave no microphone: ${cause.message || cause.name}`));
    };
}

/**
 * Forgets a download after a while, unless a clip streams it. A source that has it open still reads it.
 * @param {BellDownload} download
 */
function bellExpire(download, seconds = 60) {
    const forget = () => {
        const isHeld = download.isStreamed && download.url in bellBrowser.holdCounts;
        if (!isHeld && bellBrowser.downloads[download.url] === download)
            Reflect.deleteProperty(bellBrowser.downloads, download.url);
    };
    clearTimeout(download.expiry);
    if (seconds) download.expiry = setTimeout(forget, 1000 * seconds);
    else forget();
}

/** Fetches a whole file, and tries again after a failure that may pass. @param {BellDownload} download */
function bellFetch(download, /** @type {number} */ timeoutMs, tryCount = 0) {
    const MAX_TRIES = 6;
    const FIRST_PAUSE_MS = 100;
    const control = new AbortController();
    let timer = setTimeout(() => control.abort(), timeoutMs);
    let status = 0;
    const watch = new TransformStream({
        transform(chunk, output) {
            clearTimeout(timer);
            timer = setTimeout(() => control.abort(), timeoutMs);
            output.enqueue(chunk);
        },
    });
    fetch(download.url, { signal: control.signal })
        .then((reply) => {
            if (reply.ok) return new Response(reply.body && reply.body.pipeThrough(watch)).arrayBuffer();
            throw new Error(`the server answered ${(status = reply.status)}`);
        })
        .then((buffer) => {
            download.bytes = new Uint8Array(buffer);
            bellExpire(download);
        })
        .catch((cause) => {
            const mayPass =
                [0, 408, 425, 429].includes(status) || (status >= 500 && status !== 501 && status !== 505);
            if (mayPass && tryCount + 1 < MAX_TRIES)
                return void setTimeout(
                    () => bellFetch(download, timeoutMs, tryCount + 1),
                    FIRST_PAUSE_MS << tryCount,
                );
            const silence = `the server sent nothing for ${timeoutMs / 1000} s`;
            const unreached = `the server cannot be reached, or does not allow this page: ${cause.message}`;
            download.failure = {
                status,
                reason: status ? cause.message : control.signal.aborted ? silence : unreached,
            };
            bellExpire(download, 1); // Time for all that wait for it to hear.
        })
        .finally(() => clearTimeout(timer));
}

/** The only way that a page can wait for a server, and it gives text. @param {string} url @returns {BellDownload} */
function bellFetchNow(url) {
    try {
        const request = new XMLHttpRequest();
        request.open("GET", url, false);
        request.overrideMimeType("text/plain; charset=x-user-defined");
        request.send();
        const status = request.status;
        const responseText = request.responseText;
        if (status < 200 || status > 299)
            return { url, failure: { status, reason: `the server answered ${status}` } };
        // A byte order mark overrules the charset, which would have given only ASCII and U+F780 to U+F7FF.
        if (/[\u0080-\uf77f\uf800-\uffff]/.test(responseText))
            return { url, bytes: new TextEncoder().encode(responseText) };
        const bytes = new Uint8Array(responseText.length);
        for (let i = 0; i < bytes.length; i++) bytes[i] = responseText.charCodeAt(i);
        return { url, bytes };
    } catch (cause) {
        const reason = `the server cannot be reached, or does not allow this page: ${/** @type {Error} */ (cause).message}`;
        return { url, failure: { status: 0, reason } };
    }
}

/** @type {(...values: number[]) => void} */
const bell_stage_open = function (owner, script, scriptBytes, sampleRate, latency) {
    bellBrowser.stages[owner] = bellOpenStage(
        () => _bell_stage_tell(owner),
        bellCopyOut(script, scriptBytes),
        {
            sampleRate,
            latencyHint: latency < 0 ? "interactive" : latency,
        },
    );
};

/** @type {(...values: number[]) => void} */
const bell_stage_add_mixer = function (owner, module, moduleBytes, config, configBytes, channelCount) {
    const stage = bellBrowser.stages[owner];
    const bytes = bellCopyOut(module, moduleBytes);
    if (stage.context)
        bellAddMixer(stage, stage.context, bytes, bellCopyOut(config, configBytes), channelCount);
};

/** @type {(...values: number[]) => void} */
const bell_stage_listen = function (owner, id, cancelsEcho, suppressesNoise, controlsGain) {
    const stage = bellBrowser.stages[owner];
    if (stage.context && !stage.serial) bellAddListener(stage, stage.context);
    stage.serial = stage.serial || 1;
    stage.choose(UTF8ToString(id), [cancelsEcho, suppressesNoise, controlsGain].map(Boolean));
};

/** @type {(...values: number[]) => void} */
const bell_stage_steer = function (owner, id, isSuspended) {
    const stage = bellBrowser.stages[owner];
    stage.choose(UTF8ToString(id), []);
    if (stage.isSuspended === !!isSuspended) return;
    stage.isSuspended = !!isSuspended;
    stage.setOn(!isSuspended);
};

/** @type {(...values: number[]) => number} */
const bell_stage_get = function (owner, which) {
    const stage = bellBrowser.stages[owner];
    const context = stage.context;
    // It can hang for good on being asked for `outputLatency`.
    const isFirefox = "getAutoplayPolicy" in navigator;
    return [
        () => stage.state(),
        () => Number(stage.isReady),
        () => stage.serial,
        () => (context ? context.destination.maxChannelCount : 0),
        () => (context ? context.baseLatency + ((!isFirefox && context.outputLatency) || 0) : 0),
        () => stage.lateSeconds(),
        () => stage.load,
        () => stage.worstSeconds,
        () => (stage.news ? stage.news.length : 0),
    ][which]();
};

/** @type {(...values: number[]) => void} */
const bell_stage_get_text = function (owner, which, text, capacity) {
    const stage = bellBrowser.stages[owner];
    stringToUTF8([stage.failure, stage.device.id, stage.device.name][which], text, capacity);
};

/** @type {(...values: number[]) => void} */
const bell_stage_read = function (owner, address) {
    const stage = bellBrowser.stages[owner];
    if (!stage.news || !stage.node) return;
    if (address) HEAPU8.set(stage.news, address >>> 0);
    if (stage.node.numberOfOutputs) stage.spent.push(stage.news.buffer);
};

/** @type {(...values: number[]) => void} */
const bell_stage_add_parcel = function (owner, kind, target, value, bytes, byteCount) {
    bellBrowser.stages[owner].parcels.push([kind, target, value, bellCopyOut(bytes, byteCount)]);
};

/** @type {(...values: number[]) => void} */
const bell_stage_post = function (owner) {
    const stage = bellBrowser.stages[owner];
    if (stage.parcels.length) stage.post();
};

/** @type {(...values: number[]) => void} */
const bell_stage_close = function (owner) {
    bellBrowser.stages[owner].close();
    Reflect.deleteProperty(bellBrowser.stages, owner);
};

/** @type {(...values: number[]) => boolean} */
const bell_browser_get_device = function (kind, index, id, name, capacity) {
    const device = bellListDevices(kind === 1)[index];
    if (!device) return false;
    stringToUTF8(device.id, id, capacity);
    stringToUTF8(device.name, name, capacity);
    return true;
};

/** @type {(...values: number[]) => number} */
const bell_download_open = function (owner, address, waits, timeoutSeconds, reason, capacity) {
    const UNDER_WAY = -1;
    const NOT_FOUND = -2;
    const FAILED = -3;
    const url = UTF8ToString(address);
    let download = bellBrowser.downloads[url];
    if (waits && !(download && download.bytes)) {
        download = bellFetchNow(url);
        if (download.bytes) bellBrowser.downloads[url] = download;
    } else if (!download) {
        bellFetch((download = bellBrowser.downloads[url] = { url }), 1000 * timeoutSeconds);
    }
    if (download.failure) {
        stringToUTF8(download.failure.reason, reason, capacity);
        return [404, 410].includes(download.failure.status) ? NOT_FOUND : FAILED;
    }
    if (!download.bytes) return UNDER_WAY;
    clearTimeout(download.expiry);
    bellBrowser.openDownloads[owner] = download;
    return download.bytes.length;
};

/** @type {(...values: number[]) => void} */
const bell_download_read = function (owner, offset, address, byteCount) {
    const bytes = /** @type {Uint8Array} */ (bellBrowser.openDownloads[owner].bytes);
    HEAPU8.set(bytes.subarray(offset, offset + byteCount), address >>> 0);
};

/** @type {(...values: number[]) => void} */
const bell_download_hold = function (address, holds) {
    const url = UTF8ToString(address);
    const download = bellBrowser.downloads[url];
    const holdCounts = bellBrowser.holdCounts;
    holdCounts[url] = (holdCounts[url] || 0) + (holds ? 1 : -1);
    if (holdCounts[url]) return;
    Reflect.deleteProperty(holdCounts, url);
    if (download && download.isStreamed) bellExpire(download);
};

/** @type {(...values: number[]) => void} */
const bell_download_close = function (owner, isStreamed) {
    const download = bellBrowser.openDownloads[owner];
    if (isStreamed) download.isStreamed = true;
    bellExpire(download, isStreamed ? undefined : 0);
    Reflect.deleteProperty(bellBrowser.openDownloads, owner);
};

// Older versions of Emscripten have these in every game, and not in their library.
const bellTextFunctions = ["$UTF8ToString", "$stringToUTF8"].filter((name) => name in LibraryManager.library);

mergeInto(LibraryManager.library, {
    $bellBrowser: bellBrowser,
    $bellCopyOut: bellCopyOut,
    $bellRefreshDevices: bellRefreshDevices,
    $bellListDevices: bellListDevices,
    $bellListDevices__deps: ["$bellBrowser", "$bellRefreshDevices"],
    $bellOpenStage: bellOpenStage,
    $bellFailToLoad: bellFailToLoad,
    $bellAddMixer: bellAddMixer,
    $bellAddMixer__deps: ["$bellFailToLoad", "$bellListDevices"],
    $bellAddListener: bellAddListener,
    $bellAddListener__deps: ["$bellFailToLoad", "$bellListDevices"],
    bell_stage_open,
    bell_stage_open__deps: ["$bellBrowser", "$bellCopyOut", "$bellOpenStage"],
    bell_stage_add_mixer,
    bell_stage_add_mixer__deps: ["$bellAddMixer"],
    bell_stage_listen,
    bell_stage_listen__deps: ["$bellAddListener", ...bellTextFunctions],
    bell_stage_steer,
    bell_stage_steer__deps: bellTextFunctions,
    bell_stage_get,
    bell_stage_get_text,
    bell_stage_get_text__deps: bellTextFunctions,
    bell_stage_read,
    bell_stage_add_parcel,
    bell_stage_post,
    bell_stage_close,
    bell_browser_get_device,
    bell_browser_get_device__deps: ["$bellListDevices", ...bellTextFunctions],
    $bellExpire: bellExpire,
    $bellFetch: bellFetch,
    $bellFetchNow: bellFetchNow,
    bell_download_open,
    bell_download_open__deps: [
        "$bellBrowser",
        "$bellExpire",
        "$bellFetch",
        "$bellFetchNow",
        ...bellTextFunctions,
    ],
    bell_download_read,
    bell_download_hold,
    bell_download_hold__deps: ["$bellBrowser", "$bellExpire", ...bellTextFunctions],
    bell_download_close,
});
