"""`linkctl attach`."""

import re
import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json
from linkctl.cli.summary import count
from linkctl.model.errors import InputError

if TYPE_CHECKING:
    from linkctl.api.attach import Attached
    from linkctl.store.suggesting import Suggestion

app = typer.Typer()


@app.command()
def attach(
    name: Annotated[str | None, typer.Argument(help="What to call the network.")] = None,
    label: Annotated[str | None, typer.Option(help="The label of its nodes.")] = None,
    id_property: Annotated[
        str | None, typer.Option("--id", metavar="PROPERTY", help="The property that tells them apart.")
    ] = None,
    edges: Annotated[
        list[str] | None, typer.Option(metavar="TYPES", help="Their relationships with each other, such as KNOWS.")
    ] = None,
    things: Annotated[
        list[str] | None,
        typer.Option(metavar="TYPES", help="Their relationships with devices, places, groups or items, such as USED."),
    ] = None,
    properties: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="The profile columns, or none. By default, all but secrets and embeddings."),
    ] = None,
    undirected: Annotated[bool, typer.Option("--undirected", help="The edges' direction means nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Use your own Neo4j nodes as a network, without copying them.

    With no arguments, it looks at the database and suggests commands. Separate several types or names with commas.
    """
    from linkctl.api.attach import attach, suggest_attachments

    progress = TerminalProgress()
    if not (name or label or id_property or edges or things or properties):
        found = suggest_attachments(progress=progress)
        return show_json(found) if as_json else _show_suggestions(found)
    if not (name and label and id_property):
        raise InputError(
            "Give a name, a label and an id, as in `linkctl attach crm --label Customer --id customerId`. "
            "`linkctl attach` alone suggests them."
        )
    attached = attach(
        name,
        label=label,
        id=id_property,
        edges=_listed(edges),
        things=_listed(things),
        properties=None if properties is None else [] if properties == ["none"] else _listed(properties),
        undirected=undirected,
        progress=progress,
    )
    return show_json(attached) if as_json else _show_attached(attached)


def _listed(options: list[str] | None) -> list[str]:
    r"""A comma inside a name is written `\,`."""
    names = (name for option in options or () for name in re.split(r"(?<!\\),", option))
    return [name.strip().replace("\\,", ",") for name in names if name.strip()]


def _show_attached(attached: Attached) -> None:
    info = attached.network
    uses = f", {count(info.uses, 'use')} of {count(info.things, 'thing')}" * bool(info.uses)
    sizes = f"{count(info.accounts, 'account')}, {count(info.edges, 'edge')}{uses}"
    show(f"Attached {info.name} to your :{info.label} nodes: {sizes}.")
    show(f"  Profile: {', '.join(info.columns) or 'none'}")
    if attached.unused:
        show(f"  Not used: {', '.join(attached.unused)}. Choose with --properties.")
    for label, (kind, key) in info.thing_labels.items():
        show(f"  Things: each :{label} is a {kind}" + f", named by its {key}" * bool(key))
    if info.use_properties:
        show(f"  When and where: {', '.join(dict.fromkeys(info.use_properties.values()))}")
    show("Nothing was copied. `linkctl link` reads the nodes as they are then, and writes SAME_AS between them.")


def _show_suggestions(found: list[Suggestion]) -> None:
    from linkctl.model.titles import fold

    if not found:
        show("No label in this database looks like accounts that are not attached yet.")
    for each in found:
        show(f"# {count(each.nodes, 'node')} with the label :{each.label}".replace("\n", " "))
        if not (wanted := each.attachment):
            show("# No property tells them apart. Give each an id, and run this again.")
            continue
        name = fold(wanted.label) + "s" * (fold(wanted.label) in ("account", "identity"))
        words = ["linkctl", "attach", name, "--label", wanted.label, "--id", wanted.id]
        for option, types in ("--edges", wanted.edges), ("--things", wanted.things):
            words += [option, ",".join(kind.replace(",", "\\,") for kind in types)] if types else []
        show(shlex.join(words))
