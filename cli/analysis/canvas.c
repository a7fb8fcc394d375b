// Pixels to draw on, with just enough of a font to label axes, and the one use of libpng.
#include "analysis/canvas.h"

#include "io/output_file.h"
#include "io/text.h"

#include <string.h>

#define GLYPH_WIDTH 6
#define GLYPH_HEIGHT 7
#define GLYPHS_ACROSS 10
#define SCALE 2

static const char characters[] = "0123456789.-BHcdhksz";

// clang-format off
static const char *const glyphs[] = {
    ".###. ..#.. .###. ####. #...# ##### .###. ##### .###. .###.",
    "#...# .##.. #...# ....# #...# #.... #.... ....# #...# #...#",
    "#..## ..#.. ....# ....# #...# ####. #.... ...#. #...# #...#",
    "#.#.# ..#.. ..##. .###. ##### ....# ####. ..#.. .###. .####",
    "##..# ..#.. .#... ....# ....# ....# #...# ..#.. #...# ....#",
    "#...# ..#.. #.... ....# ....# #...# #...# ..#.. #...# ....#",
    ".###. .###. ##### ####. ....# .###. .###. ..#.. .###. .###.",
    "..... ..... ####. #...# ..... ....# #.... #.... ..... .....",
    "..... ..... #...# #...# ..... ....# #.... #.... ..... .....",
    "..... ..... #...# #...# .#### .#### ####. #..#. .#### #####",
    "..... .###. ####. ##### #.... #...# #...# #.#.. #.... ...#.",
    "..... ..... #...# #...# #.... #...# #...# ##... .###. ..#..",
    "..... ..... #...# #...# #.... #...# #...# #.#.. ....# .#...",
    "..#.. ..... ####. #...# .#### .#### #...# #..#. ####. #####",
};
// clang-format on

void canvas_fill(canvas *page, int left, int top, int width, int height, colour ink) {
    for (int y = top < 0 ? 0 : top; y < top + height && y < page->height; y++)
        for (int x = left < 0 ? 0 : left; x < left + width && x < page->width; x++)
            page->pixels[y * page->width + x] = ink;
}

void canvas_label(canvas *page, int x, int y, double anchor, const char *text, colour ink) {
    x -= (int)(anchor * (double)strlen(text) * GLYPH_WIDTH * SCALE);
    y -= GLYPH_HEIGHT * SCALE / 2;
    for (; *text; text++, x += GLYPH_WIDTH * SCALE) {
        const char *known = strchr(characters, *text);
        for (int row = 0; known && row < GLYPH_HEIGHT; row++) {
            const ptrdiff_t index = known - characters;
            const char *dots =
                glyphs[index / GLYPHS_ACROSS * GLYPH_HEIGHT + row] + index % GLYPHS_ACROSS * GLYPH_WIDTH;
            for (int column = 0; column < GLYPH_WIDTH; column++)
                if (dots[column] == '#')
                    canvas_fill(page, x + column * SCALE, y + row * SCALE, SCALE, SCALE, ink);
        }
    }
}

#if BELL_WITH_PNG

#include <png.h>

bool canvas_can_write(bell_error *error) {
    (void)error;
    return true;
}

bool canvas_write(const canvas *page, const char *path, bell_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)page->width,
                       .height = (png_uint_32)page->height,
                       .format = PNG_FORMAT_RGB};
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    if (png_image_write_to_stdio(&image, file.stream, false, page->pixels, 0, NULL))
        return output_commit(&file, error);
    const path_text reason = last_reason();
    fail_with(error, BELL_ERROR_IO, "", "%s: cannot write the picture: %s", path,
              ferror(file.stream) ? reason.text : image.message);
    output_discard(&file);
    return false;
}

#else

bool canvas_can_write(bell_error *error) {
    *error = (bell_error){BELL_ERROR_UNSUPPORTED, "this build cannot write pictures",
                          "Build with libpng and BELL_WITH_PNG."};
    return false;
}

bool canvas_write(const canvas *page, const char *path, bell_error *error) {
    (void)page, (void)path;
    return canvas_can_write(error);
}

#endif
