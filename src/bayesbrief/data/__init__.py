"""From files to a checked sample, with alarms."""
