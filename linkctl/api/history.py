"""The history as a table, and that of one pair."""

import re
from datetime import UTC, date, datetime, time, timedelta

import pandas as pd

from linkctl.loaders.report import Report
from linkctl.loaders.table import Table
from linkctl.loaders.times import read_times
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef, Link
from linkctl.model.history import HistoryEntry
from linkctl.store.database import Store
from linkctl.store.history import DECIDED, EARLIER, read_pair_history

DAYS_BACK = {"today": 0, "yesterday": 1}
SPAN = r"(\d{1,4}) ?(?:(w)(?:eeks?)?|(d)(?:ays?)?|(h)(?:ours?)?)(?: ago)?"
HOURS = {"h": 1, "d": 24, "w": 7 * 24}


class _Option(Table):
    def where(self, place: int) -> str:
        return self.report.origin


def read_since(since: str | date) -> datetime:
    """A date or time as a things file may spell it, `today`, `yesterday`, or a span such as `7d` or `2 weeks ago`."""
    if isinstance(since, date):
        moment = since if isinstance(since, datetime) else datetime.combine(since, time())
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    text, now = since.strip(), datetime.now(UTC)
    if text.lower() in DAYS_BACK:
        return read_since(now.date() - timedelta(DAYS_BACK[text.lower()]))
    if span := re.fullmatch(SPAN, text.lower()):
        return now - timedelta(hours=int(span[1]) * HOURS[span[2] or span[3] or span[4]])
    (seconds,) = read_times(_Option(pd.DataFrame(), Report("--since")), pd.Series([text]))
    if pd.isna(seconds) or re.fullmatch(r"[-\d]\d{0,2}([.,]\d+)?", text):
        raise InputError(f"--since takes a date, such as 2024-03-01, yesterday or 7d; got {since!r}.")
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def pair_history(store: Store, a: AccountRef, b: AccountRef, link: Link | None) -> list[HistoryEntry]:
    """Oldest first. `link` is the pair's, since a decision by an older version has no entry until the next write."""
    table = read_pair_history(store, a, b)[list(HistoryEntry.__annotations__)]
    found = [HistoryEntry(*row) for row in table.astype(object).where(table.notna(), None).to_numpy()]
    if not found and link and link.origin in DECIDED and link.at:
        return [HistoryEntry(link.at, DECIDED[link.origin], link.origin, None, EARLIER, link.by, None)]
    return found
