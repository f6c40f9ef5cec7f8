// Notices that a regression is gone. With one on a case that is plain: the case is back where it
// was. Where several lie on top of each other it takes care to close the right one.
#pragma once

#include "suite/drivers/nightly/survey.h"

// The commit whose level the case must get back to.
const Landmark *fixes_floor(const Regression *record);
// Marks the records of the point's case and metric that are gone as fixed, with their fixing commit
// still to be found.
gboolean fixes_notice(Night *night, const Survey *survey, const Point *point, GError **error);
// Whether the commits after `old`, up to `new`, change a file that the record's culprit changed.
gboolean fixes_touch_culprit(Context *context, const Regression *record, const char *old,
                             const char *new);
