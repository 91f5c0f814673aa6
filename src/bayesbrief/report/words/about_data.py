"""What the data are, and what changed since the last report."""

from bayesbrief.report.sentences import page_one
from bayesbrief.report.sentences.catalogue import say
from bayesbrief.report.words.nouns import singular
from bayesbrief.report.words.numbers import counted, day, listed
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.changes import Changes

# The notes that bear on what the answer means, and not just on how it was reached.
FOR_READERS = ("clustered", "cluster_variation", "detection_limit", "effect_varies", "informed_prior")


def rows_sentence(voice: Voice) -> str:
    rows, empty = voice.results.rows, voice.results.data.empty_rows
    dropped = [f"{each.n:,} ({each.reason})" for each in rows.dropped]
    sentence = say(
        page_one.BASED_ON,
        "combined" if rows.observations < rows.used else None,
        "tallied" if rows.observations > rows.used else None,
        "dropped" if dropped else None,
        start=say(page_one.START, voice.results.verdict),
        used=rows.used,
        read=f"{rows.read:,} {voice.file_records}",
        observations=voice.sample_size,
        dropped=listed(dropped) if dropped else None,
    )
    return f"{sentence} {say(page_one.SKIPPED, empty=counted(empty, 'empty line'))}" if empty else sentence


def dates_sentence(voice: Voice) -> str:
    """Only dates in the data count. A file may be saved long after its data were gathered."""
    data = voice.results.data
    return say(page_one.RUNS_TO, day=day(data.runs_to)) if data.runs_to and data.has_dates else ""


def notes_for_readers(voice: Voice) -> list[str]:
    notes = [note.message for note in voice.results.notes if note.code in FOR_READERS]
    return [note for note in notes if note not in reversals(voice)]


def reversals(voice: Voice) -> list[str]:
    """An effect that goes the other way in some clusters belongs in the answer box."""
    notes = [] if voice.results.verdict == "withheld" else voice.results.notes
    return [note.message for note in notes if (note.code, note.case) == ("cluster_variation", "reverses")]


def notes_for_the_analyst(voice: Voice) -> list[str]:
    """How the models were set up, which may take the analyst's terms."""
    notes = [note.message for note in voice.results.notes if note.code not in FOR_READERS]
    changed = voice.results.changes.settings if voice.results.changes else []
    return list(filter(None, [settings_sentence(changed), covariates_sentence(voice), *notes]))


def settings_sentence(changed: list[str]) -> str:
    return say(page_one.SETTINGS_CHANGED, keys=", ".join(changed)) if changed else ""


def covariates_sentence(voice: Voice) -> str:
    by_form: dict[str, list[str]] = {}
    for covariate in voice.results.covariates:
        by_form.setdefault(covariate.entered_as, []).append(voice.quoted(covariate.name))
    parts = [say(page_one.COVARIATE_FORMS, form, names=listed(names)) for form, names in by_form.items()]
    return say(page_one.COVARIATES, covariates="; ".join(parts)) if parts else ""


def changes_sentences(voice: Voice) -> str | None:
    if not (changes := voice.results.changes):
        return None
    return f"{since_sentence(voice, changes)} {_verdict_changes(voice, changes)}"


def since_sentence(voice: Voice, changes: Changes) -> str:
    causes = _row_changes(voice, changes)
    if changes.settings:
        causes.append(say(page_one.CAUSES, "settings"))
    if changes.prior_moved:
        causes.append(say(page_one.CAUSES, "prior", source=voice.settings.prior_from))
    return say(page_one.SINCE, day=day(changes.since), causes=listed(causes or [say(page_one.CAUSES, "software")]))


def _row_changes(voice: Voice, changes: Changes) -> list[str]:
    if changes.is_new_dataset:
        return [say(page_one.CAUSES, "new_dataset")]
    if not changes.data_changed:
        return []
    # An edited row looks like one removed and one added.
    edited = min(changes.rows.added, changes.rows.removed)
    counts = {"added": changes.rows.added - edited, "edited": edited, "removed": changes.rows.removed - edited}
    nouns = {"records": voice.file_records, "record": singular(voice.file_records)}
    found = [
        say(page_one.CAUSES, what, "one" if count == 1 else None, count=count, **nouns)
        for what, count in counts.items()
        if count
    ]
    return found or [say(page_one.CAUSES, "file")]


def _verdict_changes(voice: Voice, changes: Changes) -> str:
    if not changes.verdict_moved:
        return say(page_one.MOVED, "still")
    moves = []
    for group, now in voice.results.standings.items():
        before = changes.verdicts_before.get(group, now)
        if before != now:
            old, new = (page_one.VERDICT_WORDS[each.verdict].lower() for each in (before, now))
            what = "side" if before.verdict == now.verdict else "verdict"
            moves.append(say(page_one.MOVES, what, voice.several, old=old, new=new, group=voice.group(group)))
    if not moves:
        return say(page_one.MOVED, "other_groups")
    return say(page_one.MOVED, "moved", moves=listed(moves, most=3))
