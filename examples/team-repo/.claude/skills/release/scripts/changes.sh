#!/bin/sh
# The commits since the last tag, or all of them if there is none.
last=$(git describe --tags --abbrev=0 2>/dev/null)
git log --oneline "${last:+$last..}HEAD"
