// The script of every Worker that decodes: the feeder, and those that load.
import { connect, type Endpoint } from "./peer.js";
import type { PageCalls } from "./protocol.js";
import { DecodingService } from "./service.js";

const service = new DecodingService({
    module: (name) => page.module(name),
    suggestElement: (path) => page.suggestElement(path),
    decodeAudio: (bytes, sampleRate) => page.decodeAudio(bytes, sampleRate),
});
const page: PageCalls = connect(self as Endpoint, service);
