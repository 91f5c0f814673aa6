"""Config keys that are given as options of a command."""

from argparse import Namespace
from collections.abc import Iterable

from bayesbrief.config.strict import RawSettings
from bayesbrief.config.yaml_text import parse_yaml
from bayesbrief.errors import InputError


def settings_from(options: Namespace, own_options: Iterable[str]) -> RawSettings:
    """`own_options` are the keys that have an option of their name. The others come from --set."""
    keys = {key: value for key in own_options if (value := getattr(options, key)) is not None}
    if keys.get("rope", "").lstrip().startswith("["):
        keys |= parse_yaml(f"rope: {options.rope}", "--rope")
    for setting in options.set:
        for key, value in parse_yaml(setting, "--set").items():
            if key in keys or key == "data":
                raise InputError(f"`{key}` is already given, so --set cannot give it again. Keep one.")
            keys[str(key)] = value
    return keys
