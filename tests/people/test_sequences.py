"""Random sequences of loads, decisions, undos, erasures and runs on a real database, against a reference model.

After every step the store holds exactly the reference's accounts, seeds and decisions. After every update, a full run
gives each of its links a fair chance. A failure prints its steps, and its test id repeats them.
"""

import random
from collections import Counter
from functools import partial
from itertools import combinations

import networkx as nx
import pandas as pd
import pytest

from linkctl.api.decisions import confirm, decisions, reject
from linkctl.api.erase import erase
from linkctl.api.ingest import ingest
from linkctl.api.link import link
from linkctl.api.workspace import Workspace
from linkctl.model.errors import InputError
from linkctl.model.options import ProfileOptions, UiutdcOptions
from linkctl.store.known import read_known, stored_seeds
from tests.people.reference import Reference, RefusedError

# Person 7 is a7 in network a, and b7 in b. The loners have no edges, so only an address can link them.
CONNECTED, LONERS = range(120), range(120, 126)
SEEDED = CONNECTED[::3]
CAST = [0, 3, 1, 2, 120]  # most steps are about these few, so that they run into each other
CLEARLY_DROPPED = 0.6  # a full run's probability, where a link needs 0.9 and a tie of two has 0.5


def account(network, person):
    return network, f"{network}{person}"


def names(pair):
    return [":".join(each) for each in pair]


class Sequence:
    """Each step is given to linkctl and to the reference, which must agree on whether to refuse it."""

    def __init__(self, seed, networks, key, workspace, cypher):
        self.random, self.networks, self.workspace, self.cypher = random.Random(seed), networks, workspace, cypher
        self.options = UiutdcOptions(rounds=2, profiles=ProfileOptions(key=key))
        self.reference, self.linked = Reference(), set()
        friends = list(nx.planted_partition_graph(4, 30, 0.3, 0.01, seed=seed).edges)
        self.edges = {name: self.random.sample(friends, len(friends) * 9 // 10) for name in networks}
        addressed = [*self.random.sample(CONNECTED, 30), *LONERS]
        self.addresses = {name: {n: f"person{n}@mail.example" for n in addressed} for name in networks}

    def run(self, steps, runs):
        for name in self.networks:
            self._load(name, None, replace=False)
        for two in combinations(self.networks, 2):
            self._load(None, self._seeds(two, SEEDED), replace=False)
        self._link(self.workspace)
        for _ in range(runs):
            weights = {self.load: 4, self.load_seeds: 4, self.decide: 7, self.undo: 5, self.erase: 0.5}
            weights[self.share_address] = 2 if self.options.profiles.key else 0
            for step in self.random.choices(list(weights), list(weights.values()), k=steps):
                step()
            self.update()
        while self.reference.decisions:  # confirmations first, which can stand in a seed's way
            pair, verdict = max(self.reference.decisions.items(), key=lambda each: each[1] == "review")
            if not self._undo(pair, verdict):
                break

    def load(self):
        """A network in which one person has left or changed friends, sometimes with seeds."""
        name, person = (
            self.random.choice(self.networks),
            self.random.choice([*CAST[:4], *self.random.sample(CONNECTED, 4)]),
        )
        friends = self.random.sample([n for n in CONNECTED if n != person], self.random.choice([0, 1, 6]))
        self.edges[name] = [edge for edge in self.edges[name] if person not in edge] + [(person, n) for n in friends]
        if not friends:
            self.addresses[name].pop(person, None)
        self._load(name, self._some_seeds() if self.random.random() < 0.3 else None, self.random.random() < 0.7)

    def load_seeds(self):
        self._load(None, self._some_seeds(), replace=self.random.random() < 0.6)

    def share_address(self):
        """A third account gets the address of a linked pair, by choice one that nothing else links."""
        linked = sorted({int(pair[0][1][1:]) for pair in self.linked} & {*LONERS}) or LONERS
        name, address = self.random.choice(self.networks), f"person{self.random.choice(linked)}@mail.example"
        self.addresses[name][self.random.choice([self.random.choice(CONNECTED), self.random.randrange(200, 300)])] = (
            address
        )
        self._load(name, None, replace=self.random.random() < 0.5)

    def decide(self):
        pair, overrule = self._pair(), self.random.random() < 0.8
        if self.random.random() < 0.5:
            self._step(f"confirm {pair}", partial(self.reference.confirm, pair), confirm, *names(pair))
        else:
            expected = partial(self.reference.reject, pair, overrule)
            self._step(f"reject {pair} {overrule=}", expected, reject, *names(pair)[::-1], overrule_seed=overrule)

    def undo(self):
        self._undo(*self.random.choice([*self.reference.decisions.items(), (self._pair(), "review")]))

    def erase(self):
        one, relink = self.random.choice(self._pair()), self.random.random() < 0.3
        self._step(f"erase {one} {relink=}", partial(self.reference.erase, one), erase, names([one]), relink=relink)

    def update(self):
        updated, _ = self._link(self.workspace)
        # Another home keeps its own models, so the next update goes on from this update.
        _, scores = self._link(Workspace(self.workspace.home / "full", self.workspace.connection), full=True)
        dropped = {pair: (p, scores.get(pair)) for pair, p in updated.items() if scores.get(pair, 0) < CLEARLY_DROPPED}
        assert not dropped, "the update kept these links, with its probability and a full run's"
        assert len(updated) > 20, "too few links to test anything"

    def _pair(self):
        (a, b), person = self._two_networks(), self.random.choice(CAST)
        return account(a, person), account(b, person if self.random.random() < 0.8 else self.random.choice(CAST))

    def _two_networks(self):
        return sorted(self.random.sample(self.networks, 2))

    def _seeds(self, two, people):
        return pd.DataFrame([[account(name, person)[1] for name in two] for person in people], columns=list(two))

    def _some_seeds(self):
        people = [n for n in SEEDED if n not in CAST] + [n for n in CAST if self.random.random() < 0.5]
        return self._seeds(self._two_networks(), people)

    def _load(self, name, seeds, replace):
        files, accounts, pairs, two = {}, set(), None, None
        if name:
            edges = pd.DataFrame(self.edges[name], columns=["source", "target"]).map(lambda n: account(name, n)[1])
            rows = [(account(name, n)[1], address) for n, address in self.addresses[name].items()]
            profiles = pd.DataFrame(rows, columns=["id", "email"])
            files = {"networks": {name: edges}, "accounts": {name: profiles}, "undirected": True}
            accounts = {(name, each) for each in (*edges["source"], *edges["target"], *profiles["id"])}
        if seeds is not None:
            two = tuple(seeds.columns)
            pairs = {tuple(zip(two, row, strict=True)) for row in seeds.itertuples(index=False)}
        cast = pairs and sorted(pair for pair in pairs if int(pair[0][1][1:]) in CAST)
        expected = partial(self.reference.load, accounts, pairs, two, replace)
        self._step(
            f"load {name} {replace=}, seeds of the cast: {cast}",
            expected,
            ingest,
            seeds=seeds,
            replace=replace,
            **files,
        )

    def _undo(self, pair, verdict):
        verb = confirm if verdict == "review" else reject
        return self._step(
            f"undo {verdict} {pair}", partial(self.reference.undo, pair, verdict), verb, *names(pair), undo=True
        )

    def _link(self, workspace, full=False):
        """The inferred links' probabilities, and those of the links and candidates together."""
        print(f"link {full=}")
        result = link(options=self.options, full=full, workspace=workspace)
        links, scores = {}, {}
        for each in result.pairs:
            inferred = each.links[each.links["origin"] == "inferred"]
            for table, column, into in ((each.candidates, "score", scores), (inferred, "probability", links)):
                for *ids, value in table[[*each.networks, column]].itertuples(index=False):
                    into[tuple(zip(each.networks, ids, strict=True))] = value
        self.linked = set(links)
        self._check()
        return links, scores | links

    def _step(self, description, expected, verb, *arguments, **options):
        print(description)
        try:
            expected()
        except RefusedError:
            with pytest.raises(InputError):
                verb(*arguments, workspace=self.workspace, **options)
            self._check()
            return False
        verb(*arguments, workspace=self.workspace, **options)
        self._check()
        return True

    def _check(self):
        def pairs(table):
            return [((row.network_a, row.id_a), (row.network_b, row.id_b)) for row in table.itertuples()]

        reference = self.reference
        with self.workspace.store() as store:
            known, seeds = read_known(store), stored_seeds(store)
        assert dict(zip(pairs(known), known["origin"], strict=True)) == reference.known
        assert set(pairs(seeds)) == reference.seeds
        assert pairs(decisions(workspace=self.workspace)) == list(reference.decisions)
        rows = self.cypher(
            "MATCH (a:Account) RETURN a.network AS network, a.id AS id, "
            "[(a)-[:SAME_AS]-(b) | [b.network, b.id]] AS same, [(a)-[:NOT_SAME_AS]-(b) | [b.network, b.id]] AS apart"
        )
        assert {(row["network"], row["id"]) for row in rows} == reference.accounts
        for row in rows:
            assert max(Counter(network for network, _ in row["same"]).values(), default=1) == 1, row
            assert not any(other in row["apart"] for other in row["same"]), row


@pytest.mark.parametrize(("seed", "key"), [pytest.param(0, None, marks=pytest.mark.slow), (1, "email")])
def test_short_sequences(seed, key, workspace, cypher):
    Sequence(seed, "ab", key, workspace, cypher).run(steps=10, runs=1)


@pytest.mark.slow
@pytest.mark.parametrize("key", [None, "email"])
@pytest.mark.parametrize(("seed", "networks"), [(seed, "ab" if seed % 4 else "abc") for seed in range(2, 14)])
def test_long_sequences(seed, networks, key, workspace, cypher):
    Sequence(seed, networks, key, workspace, cypher).run(steps=8, runs=4)
