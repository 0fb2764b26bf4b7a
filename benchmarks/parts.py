"""What cutting by Louvain's communities is worth, against random parts and against none. No database is used.

FOLDER has a.csv, b.csv, seeds.csv and truth.csv. Each run is `link`'s matcher in a process of its own, and is given
the loaded networks and Louvain's result. With --ray, it runs on a cluster on this machine's loopback.
"""

import argparse
import pickle
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import psutil
from harness import load, show

from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.blocking.communities import local_louvain
from linkctl.pipeline.blocking.cutting import cut_into_parts
from linkctl.pipeline.engine import match
from linkctl.pipeline.evaluation import metrics
from linkctl.pipeline.learning import parts
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.methods.uiutdc import matcher

CUTS = {
    "louvain": cut_into_parts,
    "random": lambda network, _, count: np.random.default_rng(0).integers(count, size=network.size),
    "none": lambda network, _, count: np.zeros(network.size, np.int32),
}
FIGURES = ["hits@1", "recall", "strict_precision"]


def prepare(folder: Path, file: Path) -> None:
    task, truth = load(folder)
    levels = {network.name: local_louvain(network).astype(np.int32) for network in task.networks}
    file.write_bytes(pickle.dumps((task, truth, levels)))


def run(file: Path, cut: str, top: int, nodes: int) -> dict[str, Any]:
    with file.open("rb") as opened:
        task, truth, levels = pickle.load(opened)
    context = Context(louvain=lambda network: levels[network.name], checkpoints={})
    held, within = [], parts.part_within

    def counted(whole: parts.Part, accounts: Any, *others: Any) -> parts.Part:
        held.append(sum(map(len, accounts)) / (task.a.size + task.b.size))
        return within(whole, accounts, *others)

    with ExitStack() as stack:
        stack.enter_context(patch.object(matcher, "cut_into_parts", CUTS[cut]))
        stack.enter_context(patch.object(parts, "part_within", counted))
        if nodes:
            start_cluster(stack, nodes, store_bytes=400 * (task.a.size + task.b.size))
        wall, cpu, before = time.perf_counter(), time.process_time(), cluster_cpu()
        matches = match(task, UiutdcOptions(rounds=None, top=top), context=context)
        wall, cpu, peak = time.perf_counter() - wall, time.process_time() - cpu, peak_megabytes(psutil.Process())
        row = {"parts": cut, "held by a part": f"{np.mean(held or [1]):.1%}", "seconds": round(wall), "CPU": round(cpu)}
        row["MB"] = peak
        if nodes:
            workers, others = cluster_cpu() - before
            row |= {"workers' CPU": round(workers), "Ray's CPU": round(others)}
            row |= {
                "worker's MB": max(map(peak_megabytes, cluster(True))),
                "Ray's MB": max(map(peak_megabytes, cluster(False))),
            }
    scores = metrics.score(matches.candidates, matches.links, *map(metrics.pairs_frame, (task.seeds, truth)))
    return row | {name: scores[name] for name in FIGURES}


def start_cluster(stack: ExitStack, nodes: int, store_bytes: int) -> None:
    sys.path.append(str(Path(__file__).parents[1]))
    from tests.matching.ray_cluster import local_cluster

    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    address = stack.enter_context(local_cluster(home, nodes, max(store_bytes, 500 * 2**20)))
    stack.enter_context(patch.dict("os.environ", LINKCTL_RAY_ADDRESS=address))


def cluster(workers: bool) -> list[psutil.Process]:
    """Its workers, or its other processes."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.name().startswith("ray::") == workers)
    return found


def cluster_cpu() -> np.ndarray:
    return np.array([sum(sum(each.cpu_times()[:2]) for each in cluster(workers)) for workers in (True, False)])


def peak_megabytes(process: psutil.Process) -> int:
    """Resident, with the shared memory that it has touched. It needs Linux."""
    return int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def apart(work: Any, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--cuts", nargs="+", choices=CUTS, default=list(CUTS))
    parser.add_argument("--top", type=int, default=UiutdcOptions.top)
    parser.add_argument("--ray", type=int, default=0, metavar="WORKERS", help="so many nodes of one core each")
    parser.add_argument("--keep", type=Path, help="a file in which to keep the loaded task for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        file = options.keep or Path(scratch, "task.pickle")
        if not file.exists():
            apart(prepare, options.folder, file)
        rows = [apart(run, file, cut, options.top, options.ray) for cut in options.cuts]
    show(options.folder.name, list(rows[0]), (row.values() for row in rows))


if __name__ == "__main__":
    main()
