"""One module for each kind of outcome that needs words of its own. It names its subclass of `Voice` as `VOICE`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from bayesbrief.report.words.slopes import SlopesVoice
from bayesbrief.report.words.voice import Voice
from bayesbrief.results.analysis import Results


@cache
def voices() -> dict[str, type[Voice]]:
    return {module.name: import_module(f"{__name__}.{module.name}").VOICE for module in iter_modules(__path__)}


def voice_of(results: Results) -> Voice:
    return _voice_class(results.layout.voice, results.layout.relation == "slopes")(results)


@cache
def _voice_class(name: str | None, compares_slopes: bool) -> type[Voice]:
    kind = voices()[name] if name else Voice
    return type(f"{kind.__name__}OfSlopes", (SlopesVoice, kind), {}) if compares_slopes else kind
