"""Every Cypher statement, one named file each.

Values travel as parameters. A label, type or property name cannot, so a file has two kinds of gap. `<Type>`, in
backticks, takes one name. `<network.id(account)>` takes what that method of a layout writes; see layouts.py.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

_GAP = re.compile(r"`<(\w+)>`|<(\w+)\.(\w+)(?:\((.*?)\))?>")


def statement(name: str, /, **gaps: object) -> str:
    """The text of `name`.cypher, such as "edges/create", with its gaps filled."""
    return filled(files("linkctl.cypher").joinpath(f"{name}.cypher").read_text("utf-8"), **gaps)


def filled(text: str, /, **gaps: object) -> str:
    def fill(gap: re.Match[str]) -> str:
        name, layout, method, arguments = gap.groups()
        if name:
            return quoted(str(gaps[name]))
        return getattr(gaps[layout], method)(*(arguments.split(", ") if arguments else ()))

    return _GAP.sub(fill, text)


@dataclass(frozen=True)
class Properties:
    """A map with these keys, from the lists in `$columns` and the values in `$constants`.

    The server takes it twice as fast as a parameter that holds a map for each row.
    """

    columns: Sequence[str]
    constants: Sequence[str]

    def row(self, index: str) -> str:
        values = {key: f"$columns[{n}][{index}]" for n, key in enumerate(self.columns)}
        values |= {key: f"$constants[{n}]" for n, key in enumerate(self.constants)}
        return "{" + ", ".join(f"{quoted(key)}: {value}" for key, value in values.items()) + "}"


def quoted(name: str) -> str:
    """Any text as a label, type or property name. The server reads `\\u0060` as a backtick, even between them."""
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def shortest(name: str) -> str:
    """For Cypher that a person will read."""
    return name if name.isidentifier() and name.isascii() else quoted(name)


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
