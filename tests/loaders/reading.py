"""Helpers that turn a small file into plain values."""

from pathlib import Path

from linkctl.loaders.networks import read_network
from linkctl.loaders.options import ReadOptions


def save(content, name="edges.csv"):
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(content, name="edges.csv", **options):
    return read_network("n", save(content, name), options=ReadOptions(**options))


def edges(network):
    return {(network.ids[a], network.ids[b]) for a, b in zip(network.source, network.target, strict=True)}


def profile(network, account):
    return network.profiles.iloc[network.ids.get_loc(account)].to_dict()


def left_out(report):
    return {each.reason: each.places for each in report.left_out}
