// Draws the world from above: the listener, the source, the crowd and how far sound carries.
import { colors, type Sheet } from "./canvas.js";

export const WORLD_RADIUS = 12;

export interface Place {
    x: number;
    y: number;
    z: number;
}

export interface View {
    source: Place;
    /** The source's own level, from 0 to 1. */
    level: number;
    /** The gain at evenly spaced distances, from 0 to twice WORLD_RADIUS. */
    gains: number[];
    mixed: Place[];
    virtual: Place[];
}

export const pixelsPerMetre = (width: number, height: number): number =>
    Math.min(width, height) / 2 / WORLD_RADIUS;

/** Moves a place round the listener. */
export function turn(place: Place, radians: number): void {
    const { x, z } = place;
    place.x = x * Math.cos(radians) - z * Math.sin(radians);
    place.z = x * Math.sin(radians) + z * Math.cos(radians);
}

function disc(pen: CanvasRenderingContext2D, x: number, y: number, radius: number, fill: string): void {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = fill;
    pen.fill();
}

/** The ground glows as brightly as a sound there is loud. */
function drawGround({ pen, width, height }: Sheet, scale: number, gains: number[]): void {
    const glow = pen.createRadialGradient(0, 0, 0, 0, 0, 2 * WORLD_RADIUS * scale);
    gains.forEach((gain, i) => glow.addColorStop(i / (gains.length - 1), `rgb(92 200 232 / ${0.3 * gain})`));
    pen.fillStyle = glow;
    pen.fillRect(-width / 2, -height / 2, width, height);
    pen.strokeStyle = "#ffffff1c";
    pen.fillStyle = colors.dim;
    for (let metres = 5; metres < 2 * WORLD_RADIUS; metres += 5) {
        pen.beginPath();
        pen.arc(0, 0, metres * scale, 0, 2 * Math.PI);
        pen.stroke();
        if (metres < WORLD_RADIUS)
            pen.fillText(
                `${metres} m`,
                metres * scale * Math.SQRT1_2 + 3,
                metres * scale * Math.SQRT1_2 + 10,
            );
    }
}

function drawListener(pen: CanvasRenderingContext2D): void {
    disc(pen, 0, -11, 3.5, "white");
    for (const side of [-1, 1]) disc(pen, 11 * side, 0, 5, colors.sky);
    disc(pen, 0, 0, 11, "white");
}

function drawDots(
    pen: CanvasRenderingContext2D,
    scale: number,
    places: Place[],
    size: number,
    fill: string,
): void {
    pen.fillStyle = fill;
    for (const { x, z } of places) pen.fillRect(x * scale - size / 2, z * scale - size / 2, size, size);
}

export function drawMap(sheet: Sheet, { source, level, gains, mixed, virtual }: View): void {
    const { pen, width, height } = sheet;
    const scale = pixelsPerMetre(width, height);
    pen.translate(width / 2, height / 2);
    drawGround(sheet, scale, gains);
    drawDots(pen, scale, virtual, 1.5, "#98a2b877");
    drawDots(pen, scale, mixed, 2.5, colors.sky);
    const [x, y] = [source.x * scale, source.z * scale];
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.lineTo(x, y);
    pen.setLineDash([3, 4]);
    pen.strokeStyle = colors.brass;
    pen.stroke();
    drawListener(pen);
    disc(pen, x, y, 16 + 30 * level, `${colors.brass}38`);
    disc(pen, x, y, 11, colors.brass);
}
