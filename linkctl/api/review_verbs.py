"""What the review page asks of the database."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import pandas as pd

from linkctl.api.decisions import check_decisions, check_taking_back, record, remove
from linkctl.api.explain import explain_pair
from linkctl.api.link import link
from linkctl.api.linked_accounts import LinkedAccounts
from linkctl.api.tasks import check_written
from linkctl.api.uiutdc import options_of
from linkctl.api.workspace import Workspace
from linkctl.model.decision import Change, Decision, Pair
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef, Link, PairExplanation
from linkctl.model.methods import DEFAULT
from linkctl.model.progress import Progress
from linkctl.pipeline.decision.active_learning import POOL, SURE, in_order
from linkctl.pipeline.evaluation.metrics import wilson_interval
from linkctl.store.accounts import read_accounts
from linkctl.store.database import Store
from linkctl.store.decisions import list_decisions, read_decision
from linkctl.store.lookup import Lookup, read_neighbours
from linkctl.store.registry import NetworkInfo, list_networks, stored_name, whole_network
from linkctl.store.review import read_open_neighbours, read_open_pairs, sample_links
from linkctl.store.runs import RunInfo
from linkctl.web.review.drawing import ROWS
from linkctl.web.review.search import Directory
from linkctl.web.review.verbs import Dossier, Networks

SAMPLE = 5000
CANDIDATES_LISTED = 10


def linked_networks(lookup: Lookup) -> dict[Networks, RunInfo]:
    """Every two networks that have been linked, or one twice for its duplicates, with their last run."""
    runs = sorted((run for run in lookup.runs if run.method == DEFAULT.command), key=lambda run: run.networks)
    return {(run.networks[0], run.networks[-1]): run for run in runs}


def last_run(lookup: Lookup, networks: Networks) -> RunInfo:
    if run := linked_networks(lookup).get(networks):
        return run
    if networks[0] == networks[1]:
        option = "" if len(lookup.networks) == 1 else f" --duplicates {networks[0]}"
        raise InputError(f"{networks[0]} has not been searched for duplicates. Run `linkctl link{option}` first.")
    raise InputError(f"{' and '.join(networks)} have not been linked yet. Run `linkctl link` first.")


class _Foreseen(Lookup):
    """The store as it will be once the `waiting` changes are in it."""

    def __init__(self, store: Store, waiting: Sequence[Change]) -> None:
        super().__init__(store)
        self._latest = {change.decision.pair: change for change in waiting}

    def decision(self, pair: Pair) -> Decision | None:
        if change := self._latest.get(pair):
            return None if change.undo else change.decision
        return read_decision(self, pair)

    def links_of(self, accounts: Collection[AccountRef]) -> list[Link]:
        links, asked = [each for each in super().links_of(accounts) if each.pair not in self._latest], set(accounts)
        for change in self._latest.values():
            for decided in (change.decision.link(account) for account in change.decision.pair if account in asked):
                if not change.undo:
                    links.append(decided)
                elif change.decision.over_seed:
                    links.append(Link(decided.a, decided.b, "seed"))
        return links

    def is_needed(self, change: Change) -> bool:
        """False if its verdict stands already. Refuses to take back any decision but the very one that it names."""
        decision = change.decision
        self.pair(*decision.pair)
        standing = self.decision(decision.pair)
        if change.undo and standing != decision:
            now = f"It now stands as {standing.link()}" if standing else "It is undecided now"
            raise InputError(f"Someone else has taken back {decision.link()}. {now}, and stays so.")
        if standing and standing.verdict != decision.verdict:
            raise InputError(f"This pair has the opposite answer already: {standing.link()}. Take that back first.")
        return change.undo or not standing

    def needed(self, changes: Sequence[Change]) -> list[Change]:
        """When a split is undone, the rejections that someone else has taken back are passed over."""
        standing = [each for each in changes if not each.undo or self.decision(each.decision.pair) == each.decision]
        return [each for each in standing or changes if self.is_needed(each)]


class StoredPairs:
    """The page's verbs. Each connects anew, so a page that is left open survives a restart of the database."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._directories: dict[str, tuple[NetworkInfo, Directory]] = {}

    def versions(self) -> dict[Networks, object]:
        with self._lookup() as lookup:
            return {
                networks: (run.id, run.status, [lookup.networks.get(name) for name in networks])
                for networks, run in linked_networks(lookup).items()
            }

    def duplicates(self) -> set[str]:
        with self._lookup() as lookup:
            return lookup.duplicates

    def questions(self, networks: Networks) -> Iterator[Pair]:
        with self._lookup() as lookup:
            store, method = lookup.store, last_run(lookup, networks).method
            check_written(store, networks, "candidates", method)
            a, b = (whole_network(store, name) for name in networks)
            pairs = read_open_pairs(store, a, b, method, SURE, POOL, lookup.duplicates)
            (a_rows, a_ids), (b_rows, b_ids) = pd.factorize(pairs["a"]), pd.factorize(pairs["b"])
            a_open = read_open_neighbours(store, a, b, a_ids.tolist(), SURE)
            b_open = read_open_neighbours(store, b, a, b_ids.tolist(), SURE)
        best_first = in_order(pairs.assign(a=a_rows, b=b_rows), (a_open, b_open))
        return ((AccountRef(a.name, a_ids[i]), AccountRef(b.name, b_ids[j])) for i, j in best_first)

    def sample(self, networks: Networks) -> list[Pair]:
        with self.workspace.store() as store:
            check_written(store, networks, "links")
            a, b = (whole_network(store, name) for name in networks)
            return [(AccountRef(a.name, x), AccountRef(b.name, y)) for x, y in sample_links(store, a, b, SAMPLE)]

    def explain(self, pair: Pair, waiting: Sequence[Change]) -> tuple[PairExplanation, list[Link]]:
        with self._lookup(waiting) as lookup:
            lookup.stale_runs = []  # every answer makes the run stale, and finding that out reads all the seeds
            why = explain_pair(lookup, *pair, limit=ROWS)
            links = [each for account in pair for each in lookup.links(account)]
        return why, [each for each in links if each.origin == "rejected" and each.b not in pair]

    def dossier(self, wanted: AccountRef, part: slice, waiting: Sequence[Change]) -> Dossier:
        with self._lookup(waiting) as lookup:
            account = lookup.account(wanted)
            ref, linked = account.ref, LinkedAccounts(lookup, [account.ref])
            links, members = linked.links[ref], linked.members(ref)
            runs = [run for networks, run in linked_networks(lookup).items() if ref.network in networks]
            proposed = [each for run in runs for each in lookup.candidates(ref, run, CANDIDATES_LISTED)]
            shown = {known.b for known in links} | {member.account.ref for member in members}
            candidates = [each for each in proposed if each.account not in shown]
            neighbours = read_neighbours(lookup.store, lookup.networks[ref.network], ref.id, part)
            others = sorted(name for name in lookup.networks if name != ref.network or name in lookup.duplicates)
        return Dossier(account, members, others, links, candidates, *neighbours)

    def person(self, account: AccountRef, waiting: Sequence[Change]) -> list[AccountRef]:
        with self._lookup(waiting) as lookup:
            return LinkedAccounts(lookup, [ref := lookup.account(account).ref]).person(ref)

    def directories(self) -> dict[str, Directory]:
        with self.workspace.store() as store:
            current = {}
            for name in sorted(list_networks(store)):
                info = whole_network(store, name)
                read_as, directory = self._directories.get(name, (None, None))
                if directory is None or read_as != info:
                    accounts = read_accounts(store, info, info.columns)
                    directory = Directory(accounts.ids, accounts.profiles)
                current[name] = info, directory
        self._directories = current
        return {name: directory for name, (_, directory) in current.items()}

    def decisions(self) -> list[Decision]:
        with self._lookup() as lookup:
            return list_decisions(lookup)

    def check(self, changes: Sequence[Change], waiting: Sequence[Change]) -> list[Change]:
        with self._lookup(waiting) as lookup:
            if needed := lookup.needed(changes):
                (check_taking_back if needed[0].undo else check_decisions)(lookup, [each.decision for each in needed])
        return needed

    def store(self, changes: Sequence[Change]) -> list[Change]:
        with self._lookup(write=True) as lookup:
            needed = lookup.needed(changes)
            if needed and needed[0].undo:  # read anew, since a load may have put a seed under a decision
                made = [stored for each in needed if (stored := lookup.decision(each.decision.pair))]
                remove(lookup, made, needed[0].by, needed[0].reason)
            elif needed:
                record(lookup, [each.decision for each in needed], needed[0].by, needed[0].reason)
        return needed

    def link(self, networks: Networks, progress: Progress) -> str:
        with self._lookup() as lookup:
            options, before = options_of(last_run(lookup, networks)), linked_networks(lookup)
        # Networks that were linked together are evidence for each other, and an option may fit only some of them.
        across = [names for names, run in before.items() if names[0] != names[1] and options_of(run) == options]
        pair = None if len(across) > 1 else across[0] if across and set(networks) <= set(across[0]) else networks
        result = link(options=options, pair=pair, workspace=self.workspace, progress=progress)
        after = {each.networks: each.run for each in result.pairs if each.run}
        known, total = sum(run.seeds for run in after.values()), sum(map(_pairs_of, after.values()))
        change = total - sum(_pairs_of(run) for names, run in before.items() if names in after)
        summary = f"Linked again: {total:,} pairs ({change:+,}), of which {known:,} are known."
        return " ".join([summary, *(after[networks].notes if networks in after else [])])

    network_meant = staticmethod(stored_name)
    precision_interval = staticmethod(wilson_interval)

    @contextmanager
    def _lookup(self, waiting: Sequence[Change] = (), write: bool = False) -> Iterator[_Foreseen]:
        with self.workspace.store(write=write) as store:
            yield _Foreseen(store, waiting)


def _pairs_of(run: RunInfo) -> int:
    return run.seeds + (run.links or 0)
