"""What people call kinds of things, and a use's time and place. The patterns are for folded titles."""

import re

SUFFIX = r"(?:ids?|no|nr|number|key|code|name|hash|uuid|address|addr|s)?"
_KINDS = (
    r"device|ip|ipv[46]|mac|imei|cookie|fingerprint|useragent|card|creditcard|iban|wallet|email|phone|address|wifi|b?ssid"
    r"|place|venue|location|poi|cell|tower|station|store|shop|merchant|business|restaurant|hotel"
    r"|group|community|subreddit|forum|channel|team|club|company|employer|school|organi[sz]ation|event|course|project"
    r"|item|product|sku|asin|isbn|movie|film|book|song|track|artist|album|game|app|video|article|paper|post|repo"
    r"|tag|hashtag|topic|keyword|url|domain|page|coauthor"
)
KIND_TITLE = rf"(?:client|remote|source|src|user|login)?({_KINDS}){SUFFIX}"
_SYNONYMS = {"film": "movie", "ipv4": "ip", "ipv6": "ip", "creditcard": "card", "organization": "organisation"}
TIME = (
    r"(?:utc|local|unix|epoch|event|login|checkin|visit|order|purchase|review|unixreview|transaction|invoice|start)?"
    r"(?:timestamp|datetime|date|time|ts|day)(?:utc|ms|s)?|when|epoch|unix|at|datum|zeit|uhrzeit|zeitpunkt|fecha|hora"
    r"|heure|(?:creat|occurr|visit|rat|us|logg|record|updat|purchas|join|post)ed(?:at|on)?|(?:first|last)?seen(?:at)?"
)
_WHERE = r"(?:geo|gps|location|venue|place|position|coord|coordinates)?"
LAT = rf"{_WHERE}(?:lat|latitude|latitud|breite|breitengrad)(?:deg|dd)?"
LON = rf"{_WHERE}(?:lon|lng|long|longitude|longitud|länge|längengrad)(?:deg|dd)?"


def usual_kind(title: str) -> str | None:
    """`deviceid` and `devices` both give `device`."""
    known = re.fullmatch(KIND_TITLE, title)
    return _SYNONYMS.get(known[1], known[1]) if known else None
