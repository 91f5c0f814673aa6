"""The URL in `database`, filled in from the environment, and keeping its secrets out of messages."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bayesbrief.errors import InputError, private

_PLACEHOLDER = re.compile(r"\$\{(\w+)\}")
_SECRET_OPTION = re.compile("pass|pwd|secret|token|key|credential|connect$", re.I)
_MALFORMED = (
    "`database` is not a URL like postgresql://user:${PASSWORD}@host/name or sqlite:///file.db. "
    "A password with signs such as @ in it must come from `${NAME}` or be percent-encoded."
)


@dataclass(frozen=True, repr=False)
class Address:
    url: URL
    secrets: list[str]

    @classmethod
    def parse(cls, written: str) -> Address:
        try:
            url = make_url(_PLACEHOLDER.sub(_filled_in, written.strip()))
        except InputError:
            raise
        except ArgumentError, ValueError:  # their messages quote the URL
            raise InputError(_MALFORMED) from None
        if url.password and "@" in f"{url.host}{url.database}":  # the rest of the password would pass for a host
            raise InputError(_MALFORMED)
        options = [
            value for key, values in url.normalized_query.items() if _SECRET_OPTION.search(key) for value in values
        ]
        secrets = [form for text in (url.password, *options) if text for form in (text, quote(text, safe=""))]
        return cls(_with_driver(url), sorted(secrets, key=len, reverse=True))

    def quoted(self, error: BaseException) -> str:
        """A driver's message, for the console alone, since it may name hosts and values."""
        text = str(getattr(error, "orig", None) or error)
        for secret in self.secrets:
            text = text.replace(secret, "***")
        return private(" ".join(text.partition("\nLINE ")[0].split()), "`bayesbrief check` shows its message.")


def _filled_in(placeholder: re.Match[str]) -> str:
    name, before, after = (
        placeholder[1],
        placeholder.string[: placeholder.start()],
        placeholder.string[placeholder.end() :],
    )
    if name not in os.environ:
        raise InputError(f"`database` uses ${{{name}}}, which is not set in the environment of this run.")
    is_credential = "://" in before and ("@" in after or "?" in before)
    return quote(os.environ[name], safe=":") if is_credential else os.environ[name].strip()


def _with_driver(url: URL) -> URL:
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and "uri" not in url.query:
        file = Path(os.path.expanduser(url.database or ""))  # noqa: PTH111 (as in `find_files`)
        if not file.is_file():
            shown = private(str(file), file.name)
            raise InputError(
                f"`database` names '{shown}', but no such file exists. Paths start at the folder of the run."
            )
        return url.set(database=file.resolve().as_uri()).update_query_dict({"uri": "true", "mode": "ro"})
    return url
