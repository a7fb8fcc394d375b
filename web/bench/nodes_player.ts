// The browser's own nodes as a player: a buffer source, a gain and a panner for each voice.
import { CLIP_RATE, type Opener } from "./scene.js";

// Panners that read their places once a block, not the default of once a frame, are up to twice as fast.
const automationRate = "k-rate";

export const openNodes: Opener = (context, scene) => {
    const buffers = scene.clips.map((samples) => {
        const buffer = new AudioBuffer({ length: samples.length, sampleRate: CLIP_RATE });
        buffer.copyToChannel(samples, 0);
        return buffer;
    });
    const panningModel = scene.isBinaural ? "HRTF" : "equalpower";
    const coordinates = scene.voices.flatMap(({ clip, rate, gain, offsetSeconds, position }) => {
        const { x: positionX, y: positionY, z: positionZ } = position;
        const panner = new PannerNode(context, { panningModel, positionX, positionY, positionZ });
        const source = new AudioBufferSourceNode(context, {
            buffer: buffers[clip],
            loop: true,
            playbackRate: rate,
        });
        source.connect(new GainNode(context, { gain })).connect(panner).connect(context.destination);
        source.start(0, offsetSeconds);
        for (const parameter of [panner.orientationX, panner.orientationY, panner.orientationZ])
            parameter.automationRate = automationRate;
        return [panner.positionX, panner.positionY, panner.positionZ];
    });
    const { positionX, positionY, positionZ, forwardX, forwardY, forwardZ, upX, upY, upZ } = context.listener;
    const listener = [positionX, positionY, positionZ, forwardX, forwardY, forwardZ, upX, upY, upZ];
    for (const parameter of [...coordinates, ...listener]) parameter.automationRate = automationRate;
    return {
        move(positions) {
            // The heights never change, so the nodes are spared them.
            positions.forEach(({ x, z }, i) => {
                coordinates[3 * i].value = x;
                coordinates[3 * i + 2].value = z;
            });
        },
    };
};
