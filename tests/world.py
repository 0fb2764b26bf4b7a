"""Three small networks and two customer tables as a user's files, and the state of a database as a value."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from linkctl.loaders.invented_customers import invent_customers

NAMES = ("foursquare", "twitter", "youtube")
FILES = ["twitter.csv", "foursquare.csv", "--seeds", "known.csv"]
# The accounts that the docs speak of. Everyone else is t17, f17 and y17.
HANDLES = {"t1": "ada", "f1": "ada_l", "f2": "adam"}
BY_CHANCE = {"microsecond", "at", "since", "lease", "heard_at", "key", "hashes"}  # times, and what is drawn at random


def write_files(folder=".", people=120, seeds=24):
    """NAME.csv for each network, known.csv, everyone.csv (with youtube too), truth.csv and users.csv."""
    random, folder = np.random.default_rng(0), Path(folder)
    graph = nx.to_pandas_edgelist(nx.planted_partition_graph(4, people // 4, 36 / people, 2 / people, seed=0))
    ids = pd.DataFrame({name: [HANDLES.get(f"{name[0]}{n}", f"{name[0]}{n}") for n in range(people)] for name in NAMES})
    for name in NAMES:
        kept = graph.loc[random.random(len(graph)) < 0.9, ["source", "target"]]
        kept.map(ids[name].get).to_csv(folder / f"{name}.csv", index=False)
    known = ids[:: people // seeds]
    known.to_csv(folder / "everyone.csv", index=False)
    known[["twitter", "foursquare"]].to_csv(folder / "known.csv", index=False)
    ids.drop(known.index)[["twitter", "foursquare"]].to_csv(folder / "truth.csv", index=False)
    pd.DataFrame({"id": ids["twitter"], "name": ids["twitter"].str.title()}).to_csv(folder / "users.csv", index=False)


def write_tables(people=250, duplicates=20):
    """crm.csv, shop.csv, NAME-friends.csv, known-customers.csv and true-people.csv. crm:C1 is shop:M1."""
    world = invent_customers(people)
    pairs = world.truth.set_axis(["crm", "shop"], axis=1)
    truth = []
    for name, table, edges in zip(pairs, world.accounts.values(), world.edges.values(), strict=True):
        first, ids = pairs[name][0], table.iloc[:, 0]
        swap = {first: ids[0], ids[0]: first}
        table, edges, pairs[name] = table.replace(swap), edges.replace(swap), pairs[name].replace(swap)
        ids = table.iloc[:, 0]
        person = ids.replace(dict(zip(pairs[name], pairs["crm"], strict=True)))
        if name == "crm":
            again = table.tail(duplicates)
            table = pd.concat([table, again.assign(customer_id=again["customer_id"] + "0000", mobile="")])
        table.to_csv(f"{name}.csv", index=False)
        edges.to_csv(f"{name}-friends.csv", index=False)
        truth.append(pd.DataFrame({"network": name, "id": table.iloc[:, 0], "person": person[table.index]}))
    pairs[1:41].to_csv("known-customers.csv", index=False)
    pd.concat(truth).to_csv("true-people.csv", index=False)


def graph_of(workspace):
    with workspace.store() as store:
        return {
            "nodes": store.read("MATCH (n) RETURN elementId(n) AS key, labels(n) AS labels, properties(n) AS values"),
            "relationships": store.read(
                "MATCH (a)-[r]->(b) "
                "RETURN elementId(a) AS a, type(r) AS type, properties(r) AS values, elementId(b) AS b"
            ),
            "schema": store.read("SHOW CONSTRAINTS YIELD createStatement"),
        }


def put_back(workspace, graph):
    with workspace.store() as store:
        store.ensure("MATCH (n) DETACH DELETE n")
        for row in graph["schema"]:
            store.ensure(row["createStatement"].replace(" FOR ", " IF NOT EXISTS FOR ", 1))
        store.ensure(
            """
            UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.values
            WITH collect(n) AS made
            UNWIND $relationships AS each
            WITH each, made[$place[each.a]] AS a, made[$place[each.b]] AS b
            CREATE (a)-[r:$(each.type)]->(b) SET r = each.values
            """,
            place={node["key"]: place for place, node in enumerate(graph["nodes"])},
            **graph,
        )


def contents(graph):
    """Every node and relationship as text, sorted and with any repeats, whatever the server's own ids."""

    def text(values):
        return sorted((key, value) for key, value in values.items() if key not in BY_CHANCE)

    nodes = {node["key"]: f"{sorted(node['labels'])} {text(node['values'])}" for node in graph["nodes"]}
    relationships = [f"{r['type']} {text(r['values'])} {nodes[r['a']]} {nodes[r['b']]}" for r in graph["relationships"]]
    return sorted([*nodes.values(), *relationships])


def create_nodes(cypher, label, key, edges, profiles=None, kind="KNOWS"):
    """A network as plain nodes, whose ids are the numbers in the files' ids."""
    ids = sorted({*edges.to_numpy().ravel(), *(() if profiles is None else profiles.index)})
    nodes = [{key: int(each[1:])} | ({} if profiles is None else profiles.loc[each].to_dict()) for each in ids]
    made = cypher(f"UNWIND $nodes AS each CREATE (n:{label}) SET n = each RETURN elementId(n) AS node", nodes=nodes)
    ends = edges.map(dict(zip(ids, (row["node"] for row in made), strict=True)).get).to_numpy().tolist()
    matching = "MATCH (a) WHERE elementId(a) = ends[0] MATCH (b) WHERE elementId(b) = ends[1]"
    cypher(f"UNWIND $ends AS ends {matching} CREATE (a)-[:{kind}]->(b)", ends=ends)
