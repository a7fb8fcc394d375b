// Pixels to draw on, with just enough of a font to label axes.
#ifndef BELL_CLI_ANALYSIS_CANVAS_H
#define BELL_CLI_ANALYSIS_CANVAS_H

#include <bellcote/base.h>

typedef struct colour {
    uint8_t red, green, blue;
} colour;

typedef struct canvas {
    int width, height;
    colour *pixels; ///< Row by row, from the top.
} canvas;

/// Fills as much of a rectangle as lies on the canvas.
void canvas_fill(canvas *page, int left, int top, int width, int height, colour ink);

/// Writes a label whose middle is at height `y`. `anchor` is the share of its width that lies left of `x`.
void canvas_label(canvas *page, int x, int y, double anchor, const char *text, colour ink);

/// Whether this build can write PNG files. If not, `error` says so.
bool canvas_can_write(bell_error *error);

/// Writes the whole PNG file or nothing.
bool canvas_write(const canvas *page, const char *path, bell_error *error);

#endif
