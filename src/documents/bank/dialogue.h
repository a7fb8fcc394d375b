// What a bank's dialogue offers to scenes.
#ifndef BELL_DOCUMENTS_BANK_DIALOGUE_H
#define BELL_DOCUMENTS_BANK_DIALOGUE_H

#include "documents/bank/revision.h"

/// Checks for a rule whose string names a line, or is a language.
void bell_check_line_name(const field *at);
void bell_check_language(const field *at);

#endif
