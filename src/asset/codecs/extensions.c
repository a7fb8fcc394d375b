// The endings of audio files' names.
#include "asset/codecs/extensions.h"

#include "asset/codecs/custom.h"

#include <string.h>

// Of libopenmpt's, those that in a game's folder more often mean something else are left out: fmt, mdl, mus,
// ppm, sfx and stp.
static const char built_in[] = "wav wave bwf rf64 aif aiff aifc ogg oga opus flac mp3"
                               " mod s3m xm it mptm mo3 669 amf ams c67 dbm digi dmf dsm dsym dtm far gdm ice"
                               " imf j2b m15 med mmcmp mms mt2 mtm nst okt oxm plm psm pt36 ptm sfx2 st26 stk"
                               " stm stx symmod ult umx wow xpk";

static int lowered(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// The end of the list is one too.
static bool is_separator(char letter) {
    return strchr(" ,;.", letter);
}

static bool is_listed(const char *extension, const char *list) {
    for (const char *word = list; *word; word++) {
        size_t length = 0;
        while (!is_separator(word[length]) && lowered(extension[length]) == lowered(word[length]))
            length++;
        if (length && !extension[length] && is_separator(word[length]) &&
            (word == list || is_separator(word[-1])))
            return true;
    }
    return false;
}

bool bell_is_audio_extension(const char *extension, const custom_format *custom_formats) {
    for (const custom_format *format = custom_formats; BELL_HAS_CUSTOM_FORMATS && format;
         format = format->next)
        if (is_listed(extension, format->decoder.extensions))
            return true;
    return is_listed(extension, built_in);
}
