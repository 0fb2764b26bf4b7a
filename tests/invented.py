"""Two invented social networks that share some of their people."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse as sp
from faker import Faker

from linkctl.loaders.invented_customers import Invented

CIRCLE_SIZE = 60  # on average: a school year, a club, an office
FRIENDS = 9  # per person on average, before friends introduce theirs
INSIDE_CIRCLE = 0.9


@dataclass(frozen=True)
class Site:
    name: str
    membership: float  # the share of people who have an account
    friendships: float  # the share of its members' friendships that it knows of
    strangers: float  # edges that stand for no friendship, per edge that does
    directed: bool
    real_names: float  # the share of profiles that give the full name


SITES = (Site("chirp", 0.8, 0.7, 0.3, True, 0.3), Site("trailmix", 0.7, 0.6, 0.1, False, 0.6))


def invent(people: int = 2000, seed_share: float = 0.15, random_seed: int = 0) -> Invented:
    """The same arguments give the same networks, with one version of faker."""
    random = np.random.default_rng(random_seed)
    fake = Faker("en_US")
    fake.seed_instance(random_seed)
    circles = max(people // CIRCLE_SIZE, 2)
    circle = random.choice(circles, people, p=random.dirichlet(np.full(circles, 3.0)))
    popularity = np.minimum(random.pareto(1.6, people) + 0.4, people / 40)
    friendships = _introduce(_friendships(circle, popularity, random), people, random)
    persons = _persons(circle, fake, random)
    edges, accounts = {}, {}
    for site in SITES:
        profiles = _profiles(persons[random.random(people) < site.membership], site, fake, random)
        ends = _edges(friendships, profiles.index.to_numpy(), popularity, site, random)
        ids = profiles["id"]
        edges[site.name] = pd.DataFrame({"source": ids[ends[:, 0]].to_numpy(), "target": ids[ends[:, 1]].to_numpy()})
        accounts[site.name] = profiles
    both = pd.concat({name: table["id"] for name, table in accounts.items()}, axis=1, join="inner")
    seeds = both.sample(frac=seed_share, random_state=random)
    tables = {name: table.sort_values("id", ignore_index=True) for name, table in accounts.items()}
    return Invented(edges, tables, seeds.reset_index(drop=True), both.drop(seeds.index).reset_index(drop=True))


def _draw(among: np.ndarray, popularity: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    return random.choice(among, size, p=popularity[among] / popularity[among].sum())


def _friendships(circle: np.ndarray, popularity: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Popular people have more friends, and most friends are in one's own circle."""
    everyone = np.arange(len(circle))
    ends = _draw(everyone, popularity, len(circle) * FRIENDS // 2 * 2, random).reshape(-1, 2)
    inside = random.random(len(ends)) < INSIDE_CIRCLE
    for each in np.unique(circle):
        chosen = inside & (circle[ends[:, 0]] == each)
        ends[chosen, 1] = _draw(everyone[circle == each], popularity, chosen.sum(), random)
    return _simple(np.sort(ends, axis=1))


def _introduce(friendships: np.ndarray, people: int, random: np.random.Generator) -> np.ndarray:
    """Close triangles: half of the time, one friend of two brings along another of theirs."""
    both_ways = np.concatenate([friendships, friendships[:, ::-1]])
    friends = sp.csr_array((np.ones(len(both_ways)), both_ways.T), shape=(people, people))
    guest, host = both_ways[random.random(len(both_ways)) < 0.5].T
    other = friends.indices[random.integers(friends.indptr[host], friends.indptr[host + 1])]
    return _simple(np.sort(np.concatenate([friendships, np.column_stack([guest, other])]), axis=1))


def _edges(
    friendships: np.ndarray, members: np.ndarray, popularity: np.ndarray, site: Site, random: np.random.Generator
) -> np.ndarray:
    ends = friendships[np.isin(friendships, members).all(axis=1) & (random.random(len(friendships)) < site.friendships)]
    fans = random.choice(members, int(len(ends) * site.strangers))
    strangers = np.column_stack([fans, _draw(members, popularity, len(fans), random)])
    if not site.directed:
        return _simple(np.sort(np.concatenate([ends, strangers]), axis=1))
    ends = random.permuted(ends, axis=1)
    followed_back = ends[random.random(len(ends)) < 0.4, ::-1]
    return _simple(np.concatenate([ends, followed_back, strangers]))


def _simple(ends: np.ndarray) -> np.ndarray:
    return np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0)


def _persons(circle: np.ndarray, fake: Faker, random: np.random.Generator) -> pd.DataFrame:
    """Common names are common, so there are namesakes. Most of a circle lives in one town."""
    towns = np.array([fake.city() for _ in range(circle.max() // 3 + 2)])
    moved = random.random(len(circle)) < 0.25
    town = np.where(moved, random.integers(len(towns), size=len(circle)), circle % len(towns))
    names = [(fake.first_name(), fake.last_name()) for _ in circle]
    return pd.DataFrame(names, columns=["first", "last"]).assign(town=towns[town])


def _profiles(persons: pd.DataFrame, site: Site, fake: Faker, random: np.random.Generator) -> pd.DataFrame:
    rows = []
    taken: Counter[str] = Counter()
    for first, last, town in persons.itertuples(index=False):
        word = fake.word()
        handles = [f"{first}_{last[0]}", f"{first[0]}{last}", f"{first}.{last}", f"{word}_{first}", f"the_{word}"]
        handle = handles[random.integers(len(handles))].lower()
        taken[handle] += 1
        guarded = [first, f"{first} {last[0]}.", f"{first[0]}. {last}", word.title(), ""]
        name = f"{first} {last}" if random.random() < site.real_names else guarded[random.integers(len(guarded))]
        number = taken[handle] if taken[handle] > 1 else ""
        rows.append((f"{handle}{number}", name, town if random.random() < 0.6 else ""))
    return pd.DataFrame(rows, persons.index, ["id", "name", "town"])
