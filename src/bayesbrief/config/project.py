"""The whole config. Each analysis is checked alone, so that a bad one stops no other."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from bayesbrief.config.analysis import Analysis
from bayesbrief.config.experiment import Experiment, Outcome, roles_of, settings_by_outcome
from bayesbrief.config.messages import validate
from bayesbrief.config.strict import NAME_PATTERN, RawSettings, Strict
from bayesbrief.errors import InputError, offer

RESERVED_NAMES = ("index", "summary", "calibration")


class ReportStyle(Strict):
    title: str = Field("Evidence briefs", description="Title of the index and of each report's masthead.")
    organisation: str | None = Field(None, description="Shown beside the title.")
    logo: Path | None = Field(None, description="PNG, JPEG or SVG file for the masthead.")
    paper: Literal["A4", "Letter", "letter", "a4"] = Field("A4", description="Paper size of the PDFs.")
    templates: Path | None = Field(None, description="Folder of templates that replace those of the same name.")
    show_values: bool = Field(True, description="`false` keeps single observations out of the pages and the JSON.")


class _Sections(Strict):
    report: ReportStyle = Field(ReportStyle(), description="How the reports look.")
    notify: str | None = Field(None, description="Shell command to run when a verdict changes or a run fails.")
    defaults: dict[str, Any] = Field({}, description="Keys for every analysis that does not set them itself.")
    analyses: dict[str, Any] = Field(min_length=1, description="The analyses, by name.")


@dataclass(frozen=True)
class Project:
    analyses: dict[str, Analysis] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    style: ReportStyle = field(default_factory=ReportStyle)
    notify: str | None = None
    experiments: dict[str, Experiment] = field(default_factory=dict)
    """The analyses with `outcomes`. Each outcome is among `names`."""

    @property
    def names(self) -> list[str]:
        return [*self.analyses, *self.errors]

    @property
    def report_names(self) -> list[str]:
        return [*self.names, *self.experiments]

    def experiment_of(self, name: str) -> str | None:
        return next((key for key, experiment in self.experiments.items() if name in experiment.names), None)


def check_project(content: RawSettings) -> Project:
    sections = validate(_Sections, _without_blanks(content))
    entries: list[tuple[str, object]] = []
    errors: dict[str, str] = {}
    analyses, experiments = {}, {}
    for name, own in sections.analyses.items():
        settings = _with_defaults(own, sections.defaults)
        if not (outcomes := settings_by_outcome(settings) if isinstance(settings, dict) else {}):
            entries.append((name, settings))
            continue
        names = [f"{name}-{file_name(column)}" for column in outcomes]
        entries += zip(names, map(_without_blanks, outcomes.values()), strict=True)
        try:
            roles = roles_of(outcomes)
        except InputError as error:
            errors |= dict.fromkeys(map(file_name, names), error.marked)
            roles = roles_of({column: {} for column in outcomes})
        members = list(map(Outcome, map(file_name, names), outcomes, roles, strict=True))
        question = settings.get("question")
        experiments[name] = Experiment(members, question if isinstance(question, str) else None)

    uses = Counter(file_name(name).casefold() for name, _ in entries)
    for name, settings in entries:
        try:
            if file_name(name) != name or uses[name.casefold()] > 1:
                raise InputError(
                    f"The name '{name}' becomes a file name. It must be unique, not one of "
                    f"{', '.join(RESERVED_NAMES)}, and made of letters, digits, spaces, '_', '-' and '.'."
                )
            analyses[name] = _checked(settings, is_outcome=any(name in each.names for each in experiments.values()))
        except InputError as error:
            errors[file_name(name)] = error.marked
    for name in list(analyses):
        if problem := _problem_with_earlier(name, analyses, errors):
            errors[name] = problem
    working = {name: analysis for name, analysis in analyses.items() if name not in errors}
    return Project(working, errors, sections.report, sections.notify, _with_free_names(experiments, set(uses)))


def check_one(name: str, settings: RawSettings) -> Project:
    """One analysis outside any config, with the first problem raised. Alone, its name need not suit a file."""
    if not settings_by_outcome(settings):
        return Project({name: _checked(settings, is_outcome=False)})
    project = check_project({"analyses": {file_name(name): settings}})
    if project.errors:
        outcome, problem = next(iter(project.errors.items()))
        raise InputError(f"{outcome}: {problem}")
    return project


def file_name(text: str) -> str:
    if re.fullmatch(NAME_PATTERN, text.strip().replace(" ", "_")) and text.casefold() not in RESERVED_NAMES:
        return text.strip()
    safe = re.sub(r"[^\w-]+", "_", text).strip("_-")[:90] or "unnamed"
    return f"{safe}_" if text.casefold() in RESERVED_NAMES else safe


def json_schema() -> RawSettings:
    """For editor completion. YAML editors see `baseline: 1` as a number, so text keys admit any scalar."""
    schema = _Sections.model_json_schema()
    analysis = Analysis.model_json_schema()
    del analysis["required"]  # `defaults` can supply any key
    schema["$defs"] |= {**analysis.pop("$defs"), "Analysis": analysis}
    reference = {"$ref": "#/$defs/Analysis"}
    schema["properties"]["analyses"]["additionalProperties"] = reference
    schema["properties"]["defaults"] |= reference
    return _admit_scalars(schema) | {"title": "bayesbrief config"}


def _admit_scalars(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_admit_scalars(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    widened = {key: _admit_scalars(value) for key, value in schema.items()}
    return widened | {"type": ["string", "number", "boolean"]} if schema.get("type") == "string" else widened


def _without_blanks(settings: RawSettings) -> RawSettings:
    return {key: value for key, value in settings.items() if value is not None}


def _other_source_unset(own: RawSettings) -> RawSettings:
    """An analysis's own `data` sets aside a default `database`, and the other way round."""
    return {other: None for key, other in (("data", "database"), ("database", "data")) if own.get(key)}


def _checked(settings: object, is_outcome: bool) -> Analysis:
    analysis = validate(Analysis, settings)
    if analysis.role and not is_outcome:
        raise InputError(
            "`role` goes under one of `outcomes`. To rule out harm in a single outcome, set `goal: no_worse`."
        )
    return analysis


def _with_defaults(own: Any, defaults: RawSettings) -> Any:
    return _without_blanks(defaults | _other_source_unset(own) | own) if isinstance(own, dict) else own


def _with_free_names(experiments: dict[str, Experiment], taken: set[str]) -> dict[str, Experiment]:
    """The decision's report gives way to any other of the same name."""
    named = {}
    for name, experiment in experiments.items():
        free = file_name(name)
        while free.casefold() in taken:
            free += "_"
        taken.add(free.casefold())
        named[free] = experiment
    return named


def _problem_with_earlier(name: str, analyses: dict[str, Analysis], errors: dict[str, str]) -> str | None:
    chain = [name]
    while earlier := analyses[chain[-1]].prior.earlier:
        if earlier in chain:
            return f"`prior.from` goes round in a circle: {' -> '.join([*chain, earlier])}. Remove one link."
        if earlier in errors:
            return f"Its prior comes from '{earlier}', which failed. Fix that analysis first."
        if earlier not in analyses:
            choices = offer(earlier, analyses, are_private=False)
            return f"`prior.from` names '{earlier}', which is not an analysis. {choices}"
        chain.append(earlier)
    return None
