// Checks a bank's long sections a slice at a time, and decides whether that still holds.
#include "documents/bank/groundwork.h"

groundwork *bell_groundwork_of(const field *at) {
    revision *bank = bell_revision_of(at);
    const bell_allocator *allocator = bell_get_allocator(bank->engine);
    if (!bank->work && (bank->work = bell_allocate_record(allocator, sizeof *bank->work)))
        bank->work->memory.allocator = allocator;
    if (!bank->work)
        bell_complain(at, BELL_ERROR_MEMORY, NULL, "no memory to read it");
    return bank->work;
}

void bell_groundwork_close(bell_engine *engine, groundwork *work) {
    if (!work)
        return;
    const bell_allocator *allocator = bell_get_allocator(engine);
    for (uint32_t i = 0; i < work->draft_count; i++)
        bell_kit_free_draft(engine, work->drafts[i]);
    for (size_t i = 0; i < BELL_COUNT_OF(work->source_numbers); i++)
        bell_table_free(&work->source_numbers[i], allocator);
    bell_table_free(&work->doubtful, allocator);
    bell_free(allocator, work->sources.items);
    bell_free(allocator, work->answers.items);
    bell_arena_free(&work->memory);
    bell_free(allocator, work);
}

static void check_member(groundwork *work, const field *member, const field_rule *rule) {
    const reading *file = member->file;
    const uint32_t remark_count = file->problem_count + file->warning_count;
    bell_field_check(member, rule);
    if (file->problem_count + file->warning_count == remark_count)
        return;
    if (bell_table_reserve(&work->doubtful, work->memory.allocator, 1))
        bell_table_put(&work->doubtful, BELL_NAME_KEY(member->name), 1);
    else
        work->lacks_memory = true;
}

bool bell_check_slice(const field *section, const field_rule *rule) {
    groundwork *work = bell_revision_of(section)->work;
    const uint32_t least_end = work->member_index + bell_value_get_count(section->value) / MOST_SLICES;
    for (field member;
         member = bell_field_after(section, work->last_member, work->member_index), member.value;) {
        if (section->file->checked_count >= SLICE_VALUES && member.index >= least_end)
            return false;
        check_member(work, &member, rule->item);
        work->last_member = member.name;
        work->member_index++;
    }
    work->last_member = NULL;
    work->member_index = 0;
    return true;
}

void bell_groundwork_note(const revision *from, name_answer answer) {
    groundwork *work = from->work;
    if (BELL_RESERVE(work->memory.allocator, work->answers, work->answers.count + 1))
        work->answers.items[work->answers.count++] = answer;
    else
        work->lacks_memory = true;
}

// With no handler, nobody hears of a warning or of a second problem. Which of the two a member had is not
// kept, so it is checked again until there has been a problem.
static bool has_passed(const field *member) {
    return (member->file->problem_count && !member->file->on_problem) ||
           !bell_table_get(&bell_revision_of(member)->work->doubtful, BELL_NAME_KEY(member->name));
}

bool bell_groundwork_trust(revision *next) {
    const groundwork *work = next->work;
    bool holds = work && !work->lacks_memory;
    for (uint32_t i = 0; holds && i < work->answers.count; i++) {
        const name_answer *old = &work->answers.items[i];
        holds = bell_revision_finds_outside(next, old->section, old->name, old->has) == old->is_taken;
    }
    next->file.has_passed = holds ? has_passed : NULL;
    return holds;
}
