"""The queries and the style that linkctl ships for Neo4j Browser. Bloom's perspective is made of the same queries.

A query's first line is its title, and its second says what it shows and where it stops.
"""

import json
import re
from dataclasses import dataclass
from importlib.resources import files

from linkctl.cypher import filled
from linkctl.cypher.browser.terms import Terms

# Light enough for dark captions.
COLOURS = ("#7CC4F0", "#F5B971", "#D9A6D0", "#F0E442", "#B3B0F2", "#CDE3A1", "#D8BFA5", "#A9E6EE")
DIAMETER = 90  # room for a long surname on one line
TABLES = ("rounds", "communities")
PARAMETER = re.compile(r"\$(\w+)")


@dataclass(frozen=True)
class Query:
    name: str
    title: str
    text: str

    @property
    def cypher(self) -> str:
        return "\n".join(line for line in self.text.splitlines() if not line.startswith("//"))

    @property
    def description(self) -> str:
        return self.text.splitlines()[1].removeprefix("// ")

    @property
    def described(self) -> str:
        """As it goes into Browser's editor, which also heads the result with it."""
        return f"// {self.description}\n{self.cypher}"

    @property
    def parameters(self) -> list[str]:
        """Of "id", "other" and "thing": an account, a second one, and a thing."""
        return PARAMETER.findall(self.title)


def queries(terms: Terms | None = None) -> dict[str, Query]:
    found = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        name, _, extension = file.name.rpartition(".")
        if extension == "cypher":
            text = filled(file.read_text("utf-8"), any=terms or Terms())
            found[name] = Query(name, text.partition("\n")[0].removeprefix("// "), text)
    return found


def filled_in(query: Query, values: dict[str, str]) -> str:
    """The query with its parameters written in. Browser would cut a link's text at a plain & or #."""

    def literal(parameter: re.Match[str]) -> str:
        return json.dumps(values[parameter[1]], ensure_ascii=False).replace("&", r"\u0026").replace("#", r"\u0023")

    return PARAMETER.sub(literal, query.described)


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


def style(captions: dict[str, str]) -> str:
    """GraSS for these networks: the property that names an account, by each network's label."""
    rules = [files(__name__).joinpath("style.grass").read_text("utf-8")]
    for position, (label, name) in enumerate(captions.items()):
        # The current Browser takes one property in a caption, and GraSS cannot quote these characters, nor any label.
        caption = "id" if set(name) & set("{}:;'\"\n") else name
        look = f"color: {colour(position)};\n  diameter: {DIAMETER}px;\n  caption: '{{{caption}}}';"
        if label.replace("_", "").isalnum():
            rules.append(f"node.{label} {{\n  {look}\n}}\n")
    return "".join(rules)
