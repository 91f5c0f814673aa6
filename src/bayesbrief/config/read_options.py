"""The `read` settings, which settle an ambiguous data file."""

from typing import Literal

from pydantic import Field, field_validator

from bayesbrief.config.strict import Strict


class ReadOptions(Strict):
    sheet: str | None = Field(None, description="Name of the spreadsheet's sheet.")
    header_row: int | None = Field(None, ge=1, description="Row that holds the column names, counting from 1.")
    skip_rows: int | None = Field(
        None,
        ge=0,
        description="Rows directly under the header to leave out, such as question texts; 0 if all are data.",
    )
    footer_rows: int | None = Field(
        None, ge=0, description="Rows of totals or notes to leave out at the end of each file; 0 if all are data."
    )
    separator: str | None = Field(None, description="Character between fields, or `tab`.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark.")
    day_first: bool | None = Field(None, description="Whether 01/02/2024 is 1 February (true) or 2 January (false).")
    encoding: str = Field("utf-8-sig", description="Encoding of text with no byte-order mark, such as `cp1252`.")
    allow_overlap: bool = Field(False, description="Combine files that seem to repeat rows or hold running totals.")

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        if separator in ("tab", r"\t"):
            return "\t"
        if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
            raise ValueError("give one character, such as ';', or the word tab")
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            "".encode(encoding)
        except LookupError:
            raise ValueError("give a known text encoding, such as utf-8, cp1252 or utf-16") from None
        return encoding
