// Summarises a page's virtual voices, and bounds their loudness as the listener moves on.
#include "control/voices/page_summary.h"

#include "base/maths.h"
#include "control/voices/voice.h"

page_survey bell_survey_page(const voice_page *page, const listener_frame *listener) {
    page_survey survey = {.ear = listener->given.position, .clearance = INFINITY, .top_priority = INT32_MIN};
    for (uint32_t i = 0; i < VOICE_PAGE_SIZE; i++) {
        if (page->gain[i] == 0)
            continue;
        const float distance =
            bell_acoustic_distance(listener, (bell_vec3){page->x[i], page->y[i], page->z[i]});
        if (distance > page->range[i]) {
            survey.clearance = bell_minf(survey.clearance, distance - page->range[i]);
            continue;
        }
        const bool is_near = page->carry[i] >= page->gain[i] * distance;
        survey.loudest = bell_maxf(survey.loudest, is_near ? page->gain[i] : page->carry[i] / distance);
        survey.clearance = bell_minf(survey.clearance, distance);
        survey.top_priority =
            page->priority[i] > survey.top_priority ? page->priority[i] : survey.top_priority;
    }
    return survey;
}

// Every voice is still at least `kept` of its old distance away, and its bound goes as one over that. Past
// half the clearance, rounding would count for more and more.
float bell_survey_loudest(const page_survey *survey, const listener_frame *listener) {
    const float walked = bell_acoustic_distance(listener, survey->ear);
    if (2 * walked >= survey->clearance)
        return INFINITY;
    const float kept = 1 - walked / survey->clearance;
    return survey->loudest / kept;
}
