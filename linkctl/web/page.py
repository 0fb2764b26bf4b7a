"""Self-contained pages. A template extends page.html, and all text in it is escaped."""

import math
from datetime import date
from importlib.metadata import version
from typing import Any

import jinja2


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
