"""Imported before the stages, to spare them a fifth of a second.

For each optional library that it lacks, ArviZ searches every loaded module for every frame of the call stack. So it
loads first, while there are few of either.
"""

import arviz_stats  # noqa: F401
