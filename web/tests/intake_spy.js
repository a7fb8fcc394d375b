// Runs in the worklet's scope ahead of the mixer, and measures the most work that can hold up one block.
//
// It keeps back every message until the next block is due, which is the worst that a busy machine could do. So the
// measure needs no clock. The mixer's node is told whenever it rises.
const scope = globalThis;
let held;
const most = { received: 0, copied: 0 };
let taken = { ...most };

function bytesIn(value) {
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return value.byteLength;
    return value instanceof Object ? Object.values(value).reduce((sum, part) => sum + bytesIn(part), 0) : 0;
}

const listen = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage")?.set;
Object.defineProperty(MessagePort.prototype, "onmessage", {
    set(handler) {
        listen?.call(this, (event) => {
            if (!held) return handler(event);
            taken.received += bytesIn(event.data);
            held.push(() => handler(event));
        });
    },
});

const typedArrays = Object.getPrototypeOf(Uint8Array.prototype);
const { set } = typedArrays;
typedArrays.set = function (from, offset) {
    taken.copied += from.byteLength;
    set.call(this, from, offset);
};

const { registerProcessor } = scope;
scope.registerProcessor = (name, Processor) =>
    registerProcessor(
        name,
        name !== "bellcote"
            ? Processor
            : class extends Processor {
                  process(...values) {
                      for (const deliver of (held ??= []).splice(0)) deliver();
                      const goesOn = super.process(...values);
                      if (taken.received > most.received || taken.copied > most.copied) {
                          most.received = Math.max(most.received, taken.received);
                          most.copied = Math.max(most.copied, taken.copied);
                          this.port.postMessage(most);
                      }
                      taken = { received: 0, copied: 0 };
                      return goesOn;
                  }
              },
    );
