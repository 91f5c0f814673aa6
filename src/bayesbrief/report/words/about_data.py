"""What the data are, and what changed since the last report."""

from bayesbrief.records import Record
from bayesbrief.report.words.answers import VERDICT_WORDS
from bayesbrief.report.words.numbers import counted, day, listed
from bayesbrief.report.words.voice import Voice

KINDS = {"continuous": "a measurement", "binary": "yes or no", "count": "a count"}
FORMS = {
    "line": "as a straight line",
    "log": "on a log scale",
    "curve": "as a curve",
    "categories": "as categories",
    "periods": "as periods of time",
}


def rows_sentence(voice: Voice) -> str:
    rows = voice.results["rows"]
    sentence = f"{rows['used']:,} of {counted(rows['read'], 'row')} used"
    if rows["observations"] != rows["used"]:
        sentence += f", making {counted(rows['observations'], voice.record_noun)}"
    dropped = [f"{each['n']:,} ({each['reason']})" for each in rows["dropped"]]
    sentence += f"; dropped: {listed(dropped)}" if dropped else "; none dropped"
    empty = voice.results["data"]["empty_rows"]
    return f"{sentence}; {counted(empty, 'empty line')} skipped." if empty else f"{sentence}."


def dates_sentence(voice: Voice) -> str:
    data = voice.results["data"]
    produced = f"Produced on {day(voice.results['produced'])}"
    if not data["runs_to"]:
        return f"{produced}."
    source = "" if data["has_dates"] else ", when the file was last changed"
    return f"{produced}. The data run to {day(data['runs_to'])}{source}."


def reading_sentence(voice: Voice) -> str:
    """Whatever was inferred is stated, so that a wrong guess shows."""
    results, first = voice.results, voice.results["comparisons"][0]
    sentence = f"The outcome is read as {KINDS[results['inferred']['kind']]}"
    if voice.is_rate and results["inferred"]["event"]:
        sentence += f", with “{results['inferred']['event']}” as the event"
    if voice.design in ("groups", "paired"):
        pairs = ", within pairs" if voice.design == "paired" else ""
        return f"{sentence}. Differences are measured from {voice.baseline(first)}{pairs}."
    return f"{sentence}."


def covariates_sentence(voice: Voice) -> str:
    by_form: dict[str, list[str]] = {}
    for covariate in voice.results["covariates"]:
        by_form.setdefault(covariate["entered_as"], []).append(voice.quoted(covariate["name"]))
    parts = [f"{listed(names)} {FORMS[form]}" for form, names in by_form.items()]
    return f"The models allow for {'; '.join(parts)}." if parts else ""


def changes_sentences(voice: Voice) -> str | None:
    changes = voice.results["changes"]
    if not changes:
        return None
    causes = _row_changes(changes)
    if changes["settings"]:
        causes.append(f"the settings changed ({', '.join(changes['settings'])})")
    if changes["prior_moved"]:
        causes.append(f"the prior taken from “{voice.results['settings']['prior']['from']}” changed")
    opening = f"Since the report of {day(changes['since'])}, {listed(causes or ['only the software changed'])}."
    return f"{opening} {_verdict_changes(voice, changes)}"


def _row_changes(changes: Record) -> list[str]:
    rows = changes["rows"]
    if changes["is_new_dataset"]:
        return ["the earlier rows were replaced, so this is a new dataset and the trend restarts"]
    if not changes["data_changed"]:
        return []
    # An edited row looks like one removed and one added.
    edited = min(rows["added"], rows["removed"])
    counts = {"added": rows["added"] - edited, "edited or replaced": edited, "removed": rows["removed"] - edited}
    found = [
        f"{counted(count, 'row' if what == 'added' else 'earlier row')} {'was' if count == 1 else 'were'} {what}"
        for what, count in counts.items()
        if count
    ]
    return found or ["the file changed but the values used did not"]


def _verdict_changes(voice: Voice, changes: Record) -> str:
    if not changes["verdict_moved"]:
        return "The verdict has not moved."
    moves, comparisons = [], voice.results["comparisons"]
    for each in comparisons:
        before = changes["verdicts_before"].get(each["group"])
        group = f" for {voice.quoted(each['group'])}" if len(comparisons) > 1 else ""
        if before and before["verdict"] != each["verdict"]:
            old, new = (VERDICT_WORDS[one["verdict"]].lower() for one in (before, each))
            moves.append(f"from “{old}” to “{new}”{group}")
        elif before and before["side"] * each["estimate"] < 0:
            moves.append(f"to the opposite direction{group}")
    return f"The verdict moved {listed(moves, most=3)}." if moves else "The groups compared are not the same as before."
