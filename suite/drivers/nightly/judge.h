// Decides what a survey means for its case: what is new, what is gone, and where its history
// stands.
#pragma once

#include "suite/drivers/nightly/survey.h"

// Adds the case's points to `run`, and saves its watch and its records.
gboolean judge_survey(Night *night, Survey *survey, Run *run, GError **error);
// Adds the point of a change against the watch's anchor, and fixes the anchor's value if it has
// none.
Point judge_point(Watch *watch, const Comparison *comparison, const Change *change);
