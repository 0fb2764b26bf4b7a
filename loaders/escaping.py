"""Text that a spreadsheet would run as a formula is written behind an apostrophe, in a quoted cell."""

import re

# Apostrophes in front count too, so that adding one can always be undone. A plain negative number is no formula.
FORMULA = r"'*(?:[ \n]*[=+\-@]|[\t\r])"
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


def escape(text: str) -> str:
    return "'" + text if _is_formula(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _is_formula(text[1:]) else text


def _is_formula(text: str) -> bool:
    return bool(re.match(FORMULA, text)) and not _NEGATIVE.fullmatch(text)
