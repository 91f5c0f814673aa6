"""The `read` settings, which settle an ambiguous data file."""

from typing import Literal

from pydantic import Field

from bayesbrief.config.strict import Strict


class ReadOptions(Strict):
    sheet: str | None = Field(None, description="Name of the spreadsheet's sheet.")
    header_row: int | None = Field(None, ge=1, description="Row that holds the column names, counting from 1.")
    separator: str | None = Field(None, description="Character between fields, or `tab`.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    encoding: str = Field("utf-8-sig", description="Text encoding, such as `cp1252` or `utf-16`.")
