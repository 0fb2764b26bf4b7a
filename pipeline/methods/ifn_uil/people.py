"""What the seeds of several pairs of networks say together: if a is b and b is c, then a is c."""

import numpy as np

from linkctl.model.components import components
from linkctl.model.matching import Task
from linkctl.model.network import Network

People = dict[Network, np.ndarray]  # for each account its person, or -1 if it is in no seed


def known_people(tasks: list[Task]) -> People:
    networks = list(dict.fromkeys(network for task in tasks for network in (task.a, task.b)))
    ends = np.cumsum([0, *(network.size for network in networks)])
    first = dict(zip(networks, ends, strict=False))
    pairs = np.concatenate([task.seeds + np.array([first[task.a], first[task.b]]) for task in tasks])
    group = components(ends[-1], *pairs.T)
    person = np.full(ends[-1], -1)
    person[pairs.ravel()] = np.unique(group[pairs.ravel()], return_inverse=True)[1]
    return dict(zip(networks, np.split(person, ends[1:-1]), strict=True))


def known_pairs(task: Task, people: People) -> np.ndarray:
    """The task's seeds, and the pairs that other networks' seeds imply."""
    person, *accounts = np.intersect1d(people[task.a], people[task.b], return_indices=True)
    return np.column_stack(accounts)[person >= 0]
