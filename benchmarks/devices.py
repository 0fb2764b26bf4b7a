"""Time IFN-UIL and its baselines on the CPU and on a CUDA GPU, and see whether each repeats its result bit for bit.

Each FOLDER holds a.csv, b.csv, seeds.csv and truth.csv. No database is used. Every run is a new process, as a command
is, so its seconds include starting CUDA, but not importing torch or reading the files. They are means, with the range.
"""

import argparse
import hashlib
import os
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from harness import load, show

from linkctl.model.methods import METHODS
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import Progress
from linkctl.pipeline.engine import match
from linkctl.pipeline.evaluation.trials import Split, judge_trial
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.threads import thread_count

USE_TORCH = ["ifn-uil", "ifn-uil-paper", "euia", "apan"]
TOP = 10


class NoFallingBack(Progress):
    def warn(self, message: str) -> None:
        raise SystemExit(message)


def run(folder: Path, method: str, device: str) -> dict:
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    task, truth = load(folder)
    started = time.perf_counter()
    matches = match(task, UiutdcOptions(top=TOP), METHODS[method], Context(progress=NoFallingBack()))
    trial = judge_trial(task, Split(task.seeds, truth), method, matches, TOP, time.perf_counter() - started)
    candidates = matches.candidates[["a", "b", "score"]].to_numpy(np.float64)
    gigabytes = torch.cuda.max_memory_reserved() / 1e9 if device == "gpu" else 0
    return trial.scores | {"digest": hashlib.sha256(candidates.tobytes()).hexdigest(), "gigabytes": gigabytes}


def rows(folder: Path, options: argparse.Namespace) -> Iterator[list]:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for method, device in product(options.methods, options.devices):
            runs = pd.DataFrame(pool.submit(run, folder, method, device).result() for _ in range(options.runs))
            seconds = "{:.1f} ({:.1f} to {:.1f})".format(*runs["seconds"].agg(["mean", "min", "max"]))
            accuracy = runs[["hits@1", "hits@10"]].mean()
            yield [method, device, seconds, *accuracy, f"{runs['gigabytes'].max():.1f}", runs["digest"].nunique()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--methods", nargs="+", choices=USE_TORCH, default=USE_TORCH)
    parser.add_argument("--devices", nargs="+", choices=["cpu", "gpu"], default=["cpu", "gpu"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if "gpu" in options.devices and not torch.cuda.is_available():
        parser.error("torch finds no CUDA GPU. Give --devices cpu.")
    card = f", {torch.cuda.get_device_name()}" if "gpu" in options.devices else ""
    print(f"torch {torch.__version__}, {thread_count()} cores{card}")
    header = ["method", "device", "seconds", "P@1", "P@10", "GB on the GPU", f"different results in {options.runs}"]
    for folder in options.folders:
        show(folder.name, header, rows(folder, options))


if __name__ == "__main__":
    main()
