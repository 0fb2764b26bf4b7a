"""A Bloom perspective, in the format that Bloom 2.21 exports."""

import re
from dataclasses import dataclass
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from linkctl.cypher.browser import TABLES, Query, colour, queries
from linkctl.cypher.browser.terms import Terms

Json = dict[str, Any]

SCENE_ACTIONS = {
    "person": "Show this person's accounts",
    "evidence": "Show why it is linked",
    "candidates": "Show candidates",
    "missing-friends": "Show missing friends",
    "things": "Show its things, and who shares them",
    "shared-things": "What do these share?",
    "who-shares": "Who shares this?",
}
# Colour, size, and the properties' types.
RELATIONSHIPS: dict[str, tuple[str, float, dict[str, str]]] = {
    "FOLLOWS": ("#BFC4CC", 1, {"weight": "number", "type": "string"}),
    "SAME_AS": (
        "#00795A",
        2,
        {"origin": "string", "probability": "number", "round": "bigint", "by": "string", "at": "string"},
    ),
    "CANDIDATE": ("#E69F00", 1, {"method": "string", "score": "number", "rank": "bigint"}),
    "NOT_SAME_AS": ("#C62828", 2, {"by": "string", "at": "string"}),
    "USED": ("#8FA6BF", 1, {"count": "bigint"}),
}
# Property, condition, value, colour and size. Bloom uses the first rule that fits.
LINK_RULES = (
    ("origin_string", "equals", "seed", "#1F3A93", 4),
    ("origin_string", "equals", "review", "#6A3D9A", 4),
    ("probability_number", "greater-than-or-equal-to", "0.99", "#00795A", 4),
    ("probability_number", "greater-than-or-equal-to", "0.9", "#66B96F", 2),
    ("probability_number", "greater-than-or-equal-to", "0", "#D55E00", 1),
)


@dataclass(frozen=True)
class Category:
    """One network, or the things."""

    name: str
    label: str
    properties: list[str]
    caption: str


THINGS = Category("things", "LinkctlThing", ["kind", "value"], "value")


def perspective(networks: list[Category], terms: Terms, now: int) -> Json:
    """`now` is in milliseconds since 1970."""
    name = f"linkctl: {', '.join(network.name for network in networks)}"
    stamps = {"createdAt": now, "lastEditedAt": now}
    things = [Category(kind, label, [key] * bool(key), key) for label, (kind, key) in terms.thing_labels.items()]
    categories = [*networks, THINGS, *things]
    # The user's own types are drawn like ours.
    types = {kind: kind for kind in RELATIONSHIPS} | dict.fromkeys(terms.edge_types, "FOLLOWS")
    types |= dict.fromkeys(terms.use_types, "USED")
    drawn = [query for query in queries(terms).values() if query.name not in TABLES]
    return {
        "name": name,
        "id": str(uuid5(NAMESPACE_OID, name)),
        "categories": [_category(position, each) | stamps for position, each in enumerate(categories)],
        "labels": {each.label: _typed(each.label, dict.fromkeys(each.properties, "string")) for each in categories},
        "relationshipTypes": [_relationship(kind, like, now) for kind, like in types.items()],
        "palette": {"colors": [colour(position) for position in range(12)], "currentIndex": len(categories) % 12},
        **stamps,
        "templates": [_search_phrase(query, now + number) for number, query in enumerate(drawn)],
        "sceneActions": [
            _scene_action(query, len(networks), len(categories), now) for query in drawn if query.name in SCENE_ACTIONS
        ],
        "hiddenRelationshipTypes": [],
        "hideUncategorisedData": True,
        "type": "STANDARD_PERSPECTIVE",
        "maxLimitToastMsgEnabled": False,
        "parentPerspectiveId": None,
        "metadata": {"pathSegments": _segments(networks, [THINGS, *things], types), "indexes": []},
        "version": "2.21.0",
    }


def _category(position: int, network: Category) -> Json:
    shown = list(dict.fromkeys(filter(None, [network.caption, *network.properties[:1]])))
    return {
        "id": position + 1,
        "name": network.name,
        "labels": [network.label],
        "properties": [{"name": name, "exclude": False, "dataType": "string"} for name in network.properties],
        "icon": "no-icon",
        **_look(colour(position), 1, [_caption(key, "property") | {"isGdsData": False} for key in shown], shown),
        "styleRules": [],
    }


def _relationship(kind: str, like: str, now: int) -> Json:
    shade, size, properties = RELATIONSHIPS[like]
    rules = LINK_RULES if kind == "SAME_AS" else ()
    return {
        "id": kind,
        "name": kind,
        "properties": _typed(kind, properties),
        **_look(shade, size, [_caption(kind, "relationship")], []),
        "styleRules": [_rule(now + number, *rule) for number, rule in enumerate(rules)],
    }


def _typed(owner: str, types: dict[str, str]) -> list[Json]:
    return [{"propertyKey": key, "type": owner, "dataType": kind} for key, kind in types.items()]


def _caption(key: str, kind: str) -> Json:
    return {"inTooltip": True, "styles": [], "isCaption": True, "key": key, "type": kind}


def _look(shade: str, size: float, captions: list[Json], keys: list[str]) -> Json:
    return {"color": shade, "size": size, "textSize": 1, "textAlign": "top", "captions": captions, "captionKeys": keys}


def _rule(number: int, based_on: str, condition: str, value: str, shade: str, size: float) -> Json:
    return {
        "id": f"rule:{number}",
        "type": "single",
        "basedOn": based_on,
        "condition": condition,
        "conditionValue": value,
        "applyColor": True,
        "color": shade,
        "applySize": True,
        "size": size,
        # An export also holds the settings of the kinds of rule that are not in use.
        **{"applyCaption": False, "captions": [], "textAlign": "center", "textSize": 1},
        **dict.fromkeys(("minColor", "midColor", "maxColor"), shade),
        **dict.fromkeys(("minSize", "maxSize"), size),
        **dict.fromkeys(("minPoint", "maxPoint"), "unprocessed"),
        **dict.fromkeys(("minColorValue", "maxColorValue", "minSizeValue", "maxSizeValue"), ""),
        **{"valuesMapper": [], "existingValues": [], "rangeValue": None},
        **{"isTimeZoneConvertEnabled": False, "selectedTimeZone": "Z"},
    }


def _runnable(cypher: str, created: int) -> Json:
    flags = dict.fromkeys(("isUpdateQuery", "isWriteTransactionChecked", "hasCypherErrors"), False)
    return {"cypher": cypher, "createdAt": created, **flags}


def _search_phrase(query: Query, number: int) -> Json:
    parameter = {"dataType": "String", "suggestions": "none"}
    parameter_rest = {"suggestionBoolean": False, "collapsed": False}
    unused = dict.fromkeys(("cypher", "suggestionLabel", "suggestionProp"))
    return {
        "id": f"tmpl:{number}",
        "name": query.description,
        "text": query.title.lower(),
        "params": [{"name": f"${name}", **parameter, **parameter_rest, **unused} for name in query.parameters],
        **_runnable(query.cypher, number),
    }


def _scene_action(query: Query, networks: int, categories: int, now: int) -> Json:
    """The query, starting from the selected accounts or things."""
    cypher = re.sub(r"(\((\w+):[^)]*\) WHERE) \$\w+ IN .*", r"\1 elementId(\2) IN $nodes", query.cypher)
    return {
        "id": str(uuid5(NAMESPACE_OID, f"linkctl {query.name}")),
        "name": SCENE_ACTIONS[query.name],
        "categories": [
            *(range(networks + 1, categories + 1) if "thing" in query.parameters else range(1, networks + 1))
        ],
        "relationshipTypes": None,
        **_runnable(cypher, now),
    }


def _segments(networks: list[Category], things: list[Category], types: dict[str, str]) -> list[Json]:
    return [
        {"source": source.label, "relationshipType": kind, "target": target.label}
        for source in networks
        for kind, like in types.items()
        for target in {"FOLLOWS": [source], "USED": things}.get(like, networks)
    ]
