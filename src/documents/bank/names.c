// Who defines a name: this revision of a bank, another bank, or the game.
#include "documents/bank/groundwork.h"

static const bell_value *defined_in(const revision *bank, const char *section, const char *name) {
    return bell_value_get_field(bell_value_get_field(bank->root.value, section), name);
}

static const revision *other_owner(const revision *from, const char *section, const char *name) {
    const bank_store *store = from->store;
    for (const section_index *index = store->indexes; name && index < store->indexes + BANK_SECTION_COUNT;
         index++) {
        if (!index->section || strcmp(index->section, section) != 0)
            continue;
        const uint64_t id = bell_table_get(&index->owners, BELL_NAME_KEY(name));
        return id == from->id ? NULL : bell_revision_in_force(store, id);
    }
    return NULL;
}

const bell_value *bell_revision_look_up(const revision *from, const char *section, const char *name) {
    const revision *owner = name && defined_in(from, section, name) ? from : other_owner(from, section, name);
    return owner ? defined_in(owner, section, name) : NULL;
}

const bell_value *bell_revision_look_back(const revision *from, const char *section, const char *name) {
    return defined_in(from->replaces, section, name);
}

static void suggest_from(const revision *bank, const char *section, suggestion *search) {
    const field members = bell_field(&bank->root, section);
    EACH_FIELD (member, &members)
        bell_suggest(search, member.name);
}

void bell_revision_suggest(const revision *from, const char *section, suggestion *search) {
    if (!bell_wants_suggestion(&from->root))
        return;
    suggest_from(from, section, search);
    for (uint32_t place = 0; place < from->store->revisions.capacity; place++) {
        const revision *other = bell_revision_at(from->store, place);
        if (other && other->id != from->id)
            suggest_from(other, section, search);
    }
}

// The engine also has what the revision in force defined, but that is about to go.
static bool is_the_games(const revision *from, const char *section, const char *name, game_has *has) {
    return has && !defined_in(from->replaces, section, name) && has(from, name);
}

bool bell_revision_finds_outside(const revision *from, const char *section, const char *name, game_has *has) {
    const bool is_taken = other_owner(from, section, name) || is_the_games(from, section, name, has);
    if (from->is_checking_ahead)
        bell_groundwork_note(from, (name_answer){section, name, has, is_taken});
    return is_taken;
}

bool bell_revision_knows(const revision *from, const char *section, const char *name, game_has *has) {
    return defined_in(from, section, name) || bell_revision_finds_outside(from, section, name, has);
}

void bell_check_reference(const field *at, const char *section, const char *noun, game_has *has) {
    suggestion search = {.unknown = bell_value_get_string(at->value)};
    if (bell_revision_knows(bell_revision_of(at), section, search.unknown, has))
        return;
    bell_revision_suggest(bell_revision_of(at), section, &search);
    bell_complain_unknown(at, noun, &search);
}

void bell_check_definition(const field *member, const char *noun, game_has *has) {
    const revision *from = bell_revision_of(member);
    if (!bell_revision_finds_outside(from, member->parent->name, member->name, has))
        return;
    const revision *owner = other_owner(from, member->parent->name, member->name);
    bell_complain(member, BELL_ERROR_EXISTS, "Rename one of the two, or define it in one place only.",
                  "%s already has a %s of this name", owner ? owner->file.path : "the game", noun);
}

void bell_check_sole_section(const field *section) {
    const revision *from = bell_revision_of(section);
    for (uint32_t place = 0; place < from->store->revisions.capacity; place++) {
        const revision *other = bell_revision_at(from->store, place);
        if (other && other->id != from->id && bell_value_get_field(other->root.value, section->name))
            bell_complain(section, BELL_ERROR_EXISTS,
                          "They hold for the whole engine, so keep them in one bank.",
                          "%s already has the %s", other->file.path, section->name);
    }
}
