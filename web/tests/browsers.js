// Starts each browser with the autoplay policy that players have. Each gives `visit`, which opens a page that
// can be clicked and closed. Every host but the loopback is reached through `proxy`, which is the test's own server.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { tempFolder } from "./rig.js";
import { closeAtEnd, retry, startProgram } from "./runner.js";

const SPOT = { x: 20, y: 20 };

const shell = (line) => execFileSync("sh", ["-c", line], { encoding: "utf8" }).trim();

async function startChromium(env, proxy) {
    const browser = await chromium.launch({
        executablePath: process.env.CHROMIUM ?? shell("command -v chromium"),
        env,
        args: [
            "--disable-gpu",
            "--autoplay-policy=document-user-activation-required",
            "--use-fake-ui-for-media-stream",
            `--proxy-server=${proxy.host}`,
        ],
        ignoreDefaultArgs: ["--mute-audio"],
    });
    closeAtEnd(() => browser.close());
    return async (url) => {
        const page = await browser.newPage();
        await page.goto(url, { waitUntil: "commit", timeout: 90_000 });
        return { click: () => page.mouse.click(SPOT.x, SPOT.y), close: () => page.close() };
    };
}

/** From two of WebDriver's commands. */
function visitWith(navigate, perform) {
    const actions = [
        { type: "pointerMove", ...SPOT },
        { type: "pointerDown", button: 0 },
        { type: "pointerUp", button: 0 },
    ];
    return async (url) => {
        await navigate({ url });
        return {
            click: () => perform({ actions: [{ type: "pointer", id: "mouse", actions }] }),
            close: () => navigate({ url: "about:blank" }),
        };
    };
}

/** Marionette is Firefox's own WebDriver. Each message is its length in bytes, a colon, and JSON. */
async function connectMarionette(port) {
    const socket = connect(port, "127.0.0.1").setEncoding("latin1");
    closeAtEnd(() => socket.destroy());
    let text = "";
    socket.on("data", (more) => {
        for (text += more; ;) {
            const start = text.indexOf(":") + 1;
            const end = start + parseInt(text);
            if (!start || text.length < end) return;
            const message = JSON.parse(text.slice(start, end));
            text = text.slice(end);
            socket.emit(`reply ${message[1] ?? "greeting"}`, message[2]);
        }
    });
    await once(socket, "reply greeting");
    let lastId = 0;
    return (name) => async (values) => {
        const message = JSON.stringify([0, ++lastId, `WebDriver:${name}`, values]);
        socket.write(`${Buffer.byteLength(message)}:${message}`);
        const [error] = await once(socket, `reply ${lastId}`);
        if (error) throw new Error(`Marionette: ${error.error}: ${error.message}`);
    };
}

async function startFirefox(env, proxy) {
    const profile = tempFolder();
    const preferences = {
        "marionette.port": 0,
        "media.autoplay.default": 1,
        "media.autoplay.block-webaudio": true,
        "media.navigator.permission.disabled": true,
        "network.proxy.type": 1,
        "network.proxy.http": proxy.hostname,
        "network.proxy.http_port": Number(proxy.port),
        "network.proxy.ssl": proxy.hostname,
        "network.proxy.ssl_port": Number(proxy.port),
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "app.update.disabledForTesting": true,
        "datareporting.policy.dataSubmissionEnabled": false,
        "toolkit.telemetry.enabled": false,
        // Or a click that comes soon after a page has loaded is dropped.
        "dom.input_events.security.minNumTicks": 0,
        "dom.input_events.security.minTimeElapsedInMS": 0,
        // A page that has been left must fall silent.
        "browser.sessionhistory.max_total_viewers": 0,
    };
    const lines = Object.entries(preferences).map(
        (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`,
    );
    writeFileSync(join(profile, "user.js"), lines.join(""));
    const words = ["--headless", "--marionette", "--no-remote", "--profile", profile];
    startProgram(process.env.FIREFOX ?? "firefox-esr", words, { env });
    const command = await retry(() =>
        connectMarionette(parseInt(readFileSync(join(profile, "MarionetteActivePort"), "utf8"))),
    );
    await command("NewSession")({ pageLoadStrategy: "none" });
    return visitWith(command("Navigate"), command("PerformActions"));
}

async function freePort() {
    const server = createServer().listen(0, "127.0.0.1");
    await once(server, "listening");
    const { port } = server.address();
    await once(server.close(), "close");
    return port;
}

async function startWebKit(env, { host }) {
    const screen = startProgram("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], {
        stdio: ["ignore", "pipe", "ignore"],
    });
    const DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
    const port = await freePort();
    startProgram("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], {
        env: { ...env, DISPLAY, WEBKIT_DISABLE_COMPOSITING_MODE: "1", NO_AT_BRIDGE: "1" },
    });
    const command = (path) => async (values) => {
        const request = { method: "POST", body: JSON.stringify(values) };
        const { value } = await (await fetch(`http://127.0.0.1:${port}/${path}`, request)).json();
        if (value?.error) throw new Error(`WebKitWebDriver: ${value.error}: ${value.message}`);
        return value;
    };
    await retry(() => fetch(`http://127.0.0.1:${port}/status`));
    const alwaysMatch = {
        pageLoadStrategy: "none",
        proxy: { proxyType: "manual", httpProxy: host, sslProxy: host, noProxy: ["127.0.0.1"] },
        "webkitgtk:browserOptions": {
            binary: shell("ls /usr/lib/*/webkit2gtk-4.1/MiniBrowser"),
            args: ["--automation"],
        },
    };
    const { sessionId } = await command("session")({ capabilities: { alwaysMatch } });
    return visitWith(command(`session/${sessionId}/url`), command(`session/${sessionId}/actions`));
}

export const BROWSERS = { chromium: startChromium, firefox: startFirefox, webkit: startWebKit };
