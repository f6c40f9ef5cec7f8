// Merges edits that touch but do not overlap. git calls those a conflict, to have a person look. A
// probe is built and measured anyway, and a failed revert costs a build from the middle of a range.
#pragma once

#include <git2.h>
#include <glib.h>

// `base` with the edits that lead to `one` and to `other`. NULL where both change the same line,
// where both add lines at the same place, and for binary files.
GString *splice_edits(const git_blob *base, const git_blob *one, const git_blob *other);
