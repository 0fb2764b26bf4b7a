"""The words of a person's name, without titles and suffixes."""

import re

from linkctl.pipeline.evidence.profiles.cells import in_ascii


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


HONORIFICS = _set(
    """mr mrs ms miss mx dr prof professor doctor sir dame rev revd capt herr frau dipl dipl-ing mme mlle monsieur
    madame sr sra srta dra sigra dott dottssa avv dhr mevr mw drs mgr inz yrd univ g-n g-zha"""
)
# These are names too, so they are dropped only in front of a whole name.
DOUBTFUL_HONORIFICS = _set("lord lady hon fr dona pan pani bay bayan med ir ing sig mag lic doc tov")
SUFFIXES = _set("jr sr jnr snr ii iii iv phd md dds dvm esq mba bsc msc beng obe mbe dsc csc")
PARTICLES = _set("van von der den de del della di da das do dos du la le los las ten ter te zu af bin ibn al el st t")
EAST_ASIAN = re.compile(r"[\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
WORD = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*|,")
ASIDE = re.compile(r'\(.*?\)|".*?"')
DOTTED = re.compile(r"\b(?:ph\.d|[bm]\.sc|b\.eng|sig\.ra|dott\.ssa)\b")
DEGREE = re.compile(r"(\w\w \S*\w\w)(?:,? (?:M\.?D|[BM]\.A|D\.D\.S)|, [SM]\.[A-Z][a-z]{1,3})\.?$")
# The initials of "Lee AB", which only their capitals tell from a short name.
INITIALS = re.compile(r"\b[A-Z]{2,3}\b(?!')")
# Most names have no initials, marks or titles, and need none of the steps for those.
PLAIN = re.compile(r"[A-Za-z][a-z]*(?: [A-Za-z][a-z]*)*|[A-Z]{4,}(?: [A-Z]{4,})*")
UNUSUAL = HONORIFICS | DOUBTFUL_HONORIFICS | SUFFIXES


def name_words(name: str) -> list[str]:
    """A comma counts as a word, and a hyphen holds two words together."""
    if (plain := PLAIN.fullmatch(name) and name.lower().split()) and UNUSUAL.isdisjoint(plain):
        return plain
    is_latin = name.isascii() or max(name) < "\u0250"
    name = DEGREE.sub(r"\1", name if name.isascii() else in_ascii(name))
    if is_latin and not (name.istitle() or name.isupper() or name.islower()):
        name = INITIALS.sub(_spread_initials, name)
    if "(" in name or '"' in name:
        name = ASIDE.sub(" ", name).strip() or name
    name = name.lower().replace("'", "").replace("`", "")
    found = WORD.findall(DOTTED.sub(lambda match: match[0].replace(".", ""), name) if "." in name else name)
    while found and (found[0] in HONORIFICS or found[0] == "," or _is_titled(found)):
        del found[0]
    while len(found) > 1 and (found[-1] in SUFFIXES or found[-1] == ","):
        del found[-1]
    if "," in found:  # "Smith Jr., Dr. John"
        found = [word for word in found if word not in HONORIFICS and word not in ("jr", "ii", "iii")]
    return found


def _is_titled(found: list[str]) -> bool:
    # Pan is a Polish title, but also the family name of "Pan, Wei" and "Pan W J".
    return found[0] in DOUBTFUL_HONORIFICS and len(found) > 2 and "," not in found and len(found[-1]) > 1


def _spread_initials(match: re.Match[str]) -> str:
    word, before = match[0].lower(), match.string[: match.start()].split()
    is_word = (word in SUFFIXES and len(before) > 1) or (word in HONORIFICS and not before)
    # A family name in capitals, such as LEE or WU, has a vowel after its first letter.
    return word if is_word or word == "ng" or re.search("[aeiouy]", word[1:]) else " ".join(word)
