"""Pair the profile columns of any number of networks, by their titles and their contents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.model.options import ProfileOptions
from linkctl.model.titles import fold
from linkctl.pipeline.evidence.profiles.address_pieces import with_whole_addresses
from linkctl.pipeline.evidence.profiles.cells import each, share, without_blanks
from linkctl.pipeline.evidence.profiles.column import Column
from linkctl.pipeline.evidence.profiles.fields import NAME_ROLES, Field, Group, Role, by_network
from linkctl.pipeline.evidence.profiles.likeness import likely_pairs
from linkctl.pipeline.evidence.profiles.name_words import EAST_ASIAN
from linkctl.pipeline.evidence.profiles.person import share_name_roles
from linkctl.pipeline.evidence.profiles.quantities import with_common_components
from linkctl.pipeline.evidence.profiles.reading import read_column, role_of
from linkctl.pipeline.evidence.profiles.requests import (
    NAMED_KINDS,
    asked_pairs,
    check_titles,
    is_titled,
    listing,
    named_kind,
    partners_of_named,
    set_key_apart,
)
from linkctl.pipeline.evidence.profiles.roles import recognise, repeats

Unused = dict[str, dict[str, str]]


@dataclass(frozen=True, eq=False)
class Pairing:
    columns: list[Column]  # each is in at least two of the networks, or in the only one
    unused: Unused  # for every network: its titles that no column was read from, and why
    key: Column | None = None  # the one that --key names, which is not among `columns`


def pair_columns(networks: Sequence[Network], options: ProfileOptions) -> Pairing:
    unused: Unused = {network.name: {} for network in networks}
    options.refuse_unheeded()
    if options.use:
        check_titles(networks, options)
    fields = [field for n, network in enumerate(networks) for field in _fields(n, network, options, unused)]
    fields = with_common_components(fields)
    columns, key = [], None
    for group in _without_copies(_groups(fields, options), networks, options, unused):
        is_key = key is None and any(is_titled(field, options.key) for field in group)
        column = _read(group, networks, options, is_key) if len(by_network(group)) >= min(2, len(networks)) else None
        if column is None or not (column.text != "").any():
            for field in group:
                reason = "only placeholders" if column else _why_unpaired(field, fields)
                unused[networks[field.network].name] |= dict.fromkeys(field.titles, reason)
        elif is_key:
            key = exact_key(column)
        else:
            columns.append(column)
    if options.key is not None and key is None:
        where = {1: "the network", 2: "both networks"}.get(len(networks), "at least two networks")
        raise InputError(f"The key {options.key} must be a filled column of {where}. {listing(networks)}")
    if options.ids_are_handles:
        title = "account id" if any(column.title == "id" for column in columns) else "id"
        ids = [network.ids.to_series().astype("str").reset_index(drop=True) for network in networks]
        columns.append(read_column([Field(n, title, cells, Role.HANDLE) for n, cells in enumerate(ids)], networks))
    return Pairing(_titled_apart(columns), unused, key)


def _fields(n: int, network: Network, options: ProfileOptions, unused: Unused) -> Group:
    fields = []
    for title, cells in network.profiles.items():
        if not options.use or fold(title) in map(fold, options.ignore):
            unused[network.name][title] = "ignored"
        elif (field := Field(n, title, without_blanks(cells))).cells.eq("").all():
            unused[network.name][title] = "empty"
        else:
            fields.append(field)
            if named := named_kind([field], options):
                field.role, field.is_settled = named[0], True
    return recognise(fields)


def _groups(fields: Group, options: ProfileOptions) -> list[Group]:
    """The user's pairs come first, then the person's name, then the likeliest pairs of the rest."""
    groups = {field: [field] for field in fields}

    def join(a: Field, b: Field) -> None:
        if by_network(groups[a]).keys().isdisjoint(by_network(groups[b])):
            both = sorted(groups[a] + groups[b], key=lambda field: field.network)
            groups.update(dict.fromkeys(both, both))

    across = [(a, b) for a, b in combinations(fields, 2) if a.network != b.network]
    for a, b in [*asked_pairs(across, options), *partners_of_named(fields)]:
        join(a, b)
    share_name_roles(fields)
    set_key_apart(fields, options.key)
    person = [field for field in fields if field.role in NAME_ROLES]
    for a, b in likely_pairs([(a, b) for a, b in across if a not in person and b not in person], fields):
        join(a, b)
    others = list({id(group): group for field, group in groups.items() if field not in person}.values())
    key = next((group for group in others if any(is_titled(field, options.key) for field in group)), [])
    person.sort(key=lambda field: NAME_ROLES.index(field.role))
    return ([person] if person else []) + with_whole_addresses(others, key)


def _without_copies(
    groups: list[Group], networks: Sequence[Network], options: ProfileOptions, unused: Unused
) -> list[Group]:
    """Leave out a column that only repeats the words of another, in every network that has it."""
    kept = list(groups)
    for group in groups[::-1]:
        named = (options.key, *(title for pair in options.pair for title in pair))
        if any(field.is_settled or is_titled(field, title) for field in group for title in named):
            continue
        if role_of(group) in NAME_ROLES or any(field.made_of for field in group):
            continue
        for other in kept:
            sources = by_network(other)
            if other is not group and all(repeats(field, sources.get(field.network, [])) for field in group):
                kept.remove(group)
                for field in group:
                    source = "+".join(part.title for part in sources[field.network])
                    unused[networks[field.network].name][field.title] = f"repeats {source}"
                break
    return kept


def _read(group: Group, networks: Sequence[Network], options: ProfileOptions, is_key: bool) -> Column:
    named = named_kind(group, options)
    for field in group:
        if field.role in NAME_ROLES:
            field.cells = without_blanks(networks[field.network].profiles[field.title], keep_names=True)
    # As a number or a day, a key would lose its last digits.
    is_rounded = role_of(group) is Role.NUMBER or (
        role_of(group) in (Role.DATE, Role.CREATED) and all(share(f.sample, r"\d+|.*\d:\d\d.*") > 0.5 for f in group)
    )
    for field in group if is_key and is_rounded and not named else ():
        field.role = Role.CODE
    column = read_column(group, networks, named[1] if named else None)
    if named and not (column.text != "").any():
        word = next(word for word, meaning in NAMED_KINDS.items() if meaning == named)
        raise InputError(f"The column {column.title} cannot be read as {word}: no cell of it holds one.")
    return column


def exact_key(key: Column) -> Column:
    """Many Chinese words have one spelling in Latin letters, which must not make two keys equal."""
    if key.original is None:
        return key
    lossy = key.original.map(EAST_ASIAN.search).notna()
    return replace(
        key, text=key.text.mask(lossy, each(key.original[lossy], lambda text: text.encode("punycode").decode()))
    )


def _why_unpaired(field: Field, fields: Group) -> str:
    namesakes = [other for other in fields if other.network != field.network and fold(other.title) == fold(field.title)]
    return "its contents differ between the networks" if namesakes else "no other network has it"


def _titled_apart(columns: list[Column]) -> list[Column]:
    seen: Counter[str] = Counter()
    titled = []
    for column in columns:
        seen[column.title] += 1
        titled.append(
            column if seen[column.title] == 1 else replace(column, title=f"{column.title} ({seen[column.title]})")
        )
    return titled
