"""The history as a table."""

import re
from datetime import UTC, date, datetime, time, timedelta

import pandas as pd

from linkctl.loaders.report import Report
from linkctl.loaders.table import Table
from linkctl.loaders.times import read_times
from linkctl.model.errors import InputError
from linkctl.store.database import Store
from linkctl.store.history import read_history
from linkctl.store.history_entries import COLUMNS, Entry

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


def history_table(store: Store, since: datetime | None) -> pd.DataFrame:
    table = pd.DataFrame(read_history(store, since), columns=Entry._fields)[COLUMNS]
    return table.astype(dict.fromkeys(COLUMNS, "str") | {"probability": "float64"})
