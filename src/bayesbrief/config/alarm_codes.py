"""The alarms that `ignore` can overrule. A calculation that failed its checks is not among them."""

from typing import Literal

type AlarmCode = Literal[
    "absurd_value",
    "allocation",
    "baseline_changed",
    "bent_line",
    "constant_group",
    "cross_check",
    "curved_link",
    "drifting_mix",
    "duplicated_rows",
    "event_changed",
    "far_off_values",
    "group_vanished",
    "kind_changed",
    "many_dropped",
    "missing_code",
    "old_data",
    "overdispersed",
    "pooled_visits",
    "prior_conflict",
    "repeated_identifier",
    "rounding_changed",
    "rows_vanished",
    "stray_group",
    "tie_spike",
    "uneven_counts",
    "unmarked_pairs",
]
