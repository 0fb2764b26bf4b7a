"""Self-contained pages. A template extends page.html, and all text in it is escaped."""

import math
from datetime import date
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2

from linkctl.model.errors import InputError


def percent(share: float | None, digits: int = 0) -> str:
    """Never rounds to 100% or 0% what is not."""
    if share is None or math.isnan(share):
        return "\N{EN DASH}"
    step = 10 ** -(digits + 2)
    if 0 < share < step / 2:
        return f"<{step:.{digits}%}"
    return f"{min(share, 1 - step) if share < 1 else share:.{digits}%}"


def render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("linkctl.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": "{:,.0f}".format}
    return environment.get_template(template).render(today=date.today(), version=version("linkctl"), **values)


def page_path(path: str | PathLike[str]) -> Path:
    """Refuse, before any long work, a place where a page cannot go or would replace a file of another kind."""
    target = Path(path)
    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: end the page's name in .html.")
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{path}: give the name of a file in a folder that exists.")
    return target
