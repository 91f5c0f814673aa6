"""YAML read as written: every scalar stays text until the schema says what it is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import yaml

from bayesbrief.config.strict import RawSettings
from bayesbrief.errors import InputError, private


@dataclass(frozen=True)
class RepeatedKey:
    """Stands in for the value. No schema accepts it, so only the part of the config that holds it fails."""

    line: int


class _TextLoader(yaml.CSafeLoader):
    """YAML 1.1 would turn `No` into False and `010` into 8, and keep the last of two equal keys."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key for key, _ in node.value]  # before merged keys join them
        mapping, seen = super().construct_mapping(node, deep), set()
        for key in keys:
            if key.value in seen:
                mapping[key.value] = RepeatedKey(key.start_mark.line + 1)
            seen.add(key.value)
        return mapping


def read_yaml(path: Path) -> RawSettings:
    try:
        return parse_yaml(path.read_bytes(), path.name)
    except OSError as error:
        shown = private(str(path), path.name)
        raise InputError(f"Cannot read {shown}: {error.strerror}. `bayesbrief init` writes a first config.") from None


def parse_yaml(text: str | bytes, source: str) -> RawSettings:
    try:
        content = yaml.load(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = private(str(error.problem), "it is not valid YAML")
        raise InputError(
            f"{source}{line}: {problem}. Check the indentation, and quote text that holds ':' or '#'."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{source} is not readable text; save it as UTF-8. {private(str(error))}") from None
    if not isinstance(content, dict):
        raise InputError(f"{source} must hold `key: value` lines.")
    return content
