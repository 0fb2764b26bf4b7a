"""Link two frames of edges with no database, and check the links: python examples/link_two_frames.py"""

import networkx as nx
import pandas as pd

import linkctl

# Two sites each know 80% of the same friendships, under ids of their own.
friendships = nx.to_pandas_edgelist(nx.powerlaw_cluster_graph(1000, 6, 0.5, seed=0))
people = pd.DataFrame({"shop": [f"customer-{n}" for n in range(1000)], "forum": [f"member-{n}" for n in range(1000)]})
people["forum"] = people["forum"].sample(frac=1, random_state=0).to_numpy()
edges = {site: friendships.sample(frac=0.8, random_state=n).map(people[site].get) for n, site in enumerate(people)}
known = people.sample(100, random_state=0)

result = linkctl.link_frames(edges, known, undirected=True)

found = result.links[result.links["origin"] == "inferred"]
print(found.head())
print(f"{len(found.merge(people))} of {len(found)} links are right")
if result.estimate and result.estimate.precision:
    print(f"linkctl had estimated {result.estimate.precision:.1%}")
