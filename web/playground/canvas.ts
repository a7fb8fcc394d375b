// Sharp canvases in the style sheet's colours.

const style = getComputedStyle(document.documentElement);
const color = (name: string) => style.getPropertyValue(name);

export const colors = {
    line: color("--line"),
    dim: color("--dim"),
    brass: color("--brass"),
    sky: color("--sky"),
};

export interface Sheet {
    pen: CanvasRenderingContext2D;
    width: number;
    height: number;
}

/** Clears a canvas, and readies it for drawing in CSS pixels. */
export function freshSheet(canvas: HTMLCanvasElement): Sheet {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("This browser cannot draw on a canvas.");
    const { clientWidth: width, clientHeight: height } = canvas;
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down)
        Object.assign(canvas, { width: across, height: down });
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    return { pen, width, height };
}
