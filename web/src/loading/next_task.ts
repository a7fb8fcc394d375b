// A pause in long work.

/** Lets the page run. Unlike a timer, it is not slowed in a hidden tab. */
export function nextTask(): Promise<unknown> {
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(0);
    return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
