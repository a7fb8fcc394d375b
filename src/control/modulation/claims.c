// The order of the claims on one setting.
#include "control/modulation/setting.h"

#include <string.h>

// Of two that tie, the newer comes first.
static bool comes_before(const setting_claim *a, const setting_claim *b) {
    if (a->layer != b->layer)
        return a->layer < b->layer;
    const int order = a->layer == LAYER_OVERRIDE ? strcmp(b->owner, a->owner)
                                                 : (a->priority > b->priority) - (a->priority < b->priority);
    return order ? order < 0 : a->serial > b->serial;
}

static claim_list *list_of(const setting_claim *claim) {
    return claim->layer == LAYER_OVERRIDE ? &claim->setting->overrides : &claim->setting->weighted;
}

// Takes `count` claims, at least one, from the front of `*rest`, and returns them in order.
static setting_claim *merge_sort(setting_claim **rest, uint32_t count) {
    setting_claim *first = *rest;
    if (count == 1) {
        *rest = first->next;
        first->next = NULL;
        return first;
    }
    setting_claim *a = merge_sort(rest, count / 2), *b = merge_sort(rest, count - count / 2), **end = &first;
    for (; a && b; end = &(*end)->next) {
        setting_claim **earlier = comes_before(a, b) ? &a : &b;
        *end = *earlier;
        *earlier = (*earlier)->next;
    }
    *end = a ? a : b;
    return first;
}

static void sort(claim_list *list) {
    uint32_t count = 0;
    for (const setting_claim *claim = list->first; list->is_unsorted && claim; claim = claim->next)
        count++;
    list->is_unsorted = false;
    if (!count)
        return;
    list->first = merge_sort(&(setting_claim *){list->first}, count);
    for (setting_claim **link = &list->first; *link; link = &(*link)->next)
        (*link)->link = link;
}

void bell_claim_enter(setting_claim *claim) {
    if (claim->link)
        return;
    claim_list *list = list_of(claim);
    claim->link = list->first && comes_before(list->first, claim) ? &list->first->next : &list->first;
    claim->next = *claim->link;
    *claim->link = claim;
    if (claim->next) {
        claim->next->link = &claim->next;
        list->is_unsorted |= comes_before(claim->next, claim);
    }
}

void bell_claim_withdraw(setting_claim *claim) {
    if (!claim->link)
        return;
    *claim->link = claim->next;
    if (claim->next)
        claim->next->link = claim->link;
    if (claim->link == &claim->setting->overrides.first)
        sort(&claim->setting->overrides);
    claim->link = NULL;
}

const float *bell_setting_override(const setting_record *setting) {
    return setting && setting->overrides.first ? &setting->overrides.first->value : NULL;
}

const setting_claim *bell_setting_weighted(setting_record *setting) {
    sort(&setting->weighted);
    return setting->weighted.first;
}
