"""How to read a file where its content does not settle it. Importing this is cheap, for the command's help."""

from dataclasses import dataclass

from linkctl.model.errors import InputError

FORMATS = ("csv", "excel", "parquet", "jsonl", "json", "graphml", "gexf", "gml", "pajek", "mtx", "adjlist", "mat")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """A column is named by its title or by its position, counted from 1. `None` means: find it."""

    source: str | None = None
    target: str | None = None
    weight: str | None = None  # "none" leaves weights out
    type: str | None = None  # "none" leaves edge types out
    id_column: str | None = None  # the profile column or node attribute that holds the ids
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"
    format: str | None = None
    part: str | None = None  # a workbook's sheet, an archive's file or a MATLAB file's matrix

    def __post_init__(self) -> None:
        if self.separator is not None:
            separator = _SEPARATOR_NAMES.get(self.separator, self.separator)
            if len(separator.encode()) != 1 or separator in '"\r\n' or separator.isalnum():
                raise InputError(f"--separator must be one punctuation mark, tab or space, not {self.separator!r}.")
            object.__setattr__(self, "separator", separator)
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be . or , not {self.decimal!r}.")
        if self.format not in (None, *FORMATS):
            raise InputError(f"--format must be one of {', '.join(FORMATS)}, not {self.format!r}.")

    def beside_edges(self) -> ReadOptions:
        """For the profiles and seeds in a command whose options describe its edge files."""
        return ReadOptions(encoding=self.encoding, id_column=self.id_column)


DETECT = ReadOptions()
