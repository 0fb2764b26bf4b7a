"""The demo's data: two firms' invented customer tables, with households, namesakes, and a few referrals."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
from faker import Faker

NAMES = ("chirp", "trailmix")
NICKNAMES = {
    **{"Michael": "Mike", "Robert": "Bob", "William": "Bill", "James": "Jim", "Christopher": "Chris", "David": "Dave"},
    **{"Jennifer": "Jen", "Elizabeth": "Liz", "Katherine": "Kate", "Joseph": "Joe", "Thomas": "Tom", "Susan": "Sue"},
}
STREETS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Drive": "Dr", "Lane": "Ln"}


@dataclass(frozen=True)
class Customer:
    first: str
    last: str
    born: date
    email: str
    phone: str
    street: str
    postcode: str


@dataclass(frozen=True, eq=False)
class Invented:
    """Frames as `ingest` takes them. `seeds` and `truth` together are everyone who has both accounts."""

    edges: dict[str, pd.DataFrame]
    accounts: dict[str, pd.DataFrame]
    seeds: pd.DataFrame
    truth: pd.DataFrame


def invent_customers(people: int = 2000, random_seed: int = 0) -> Invented:
    """No pair is known, so `truth` has everyone who is a customer of both. The first column of a table is its id."""
    writer = _Writer(random_seed)
    random, everyone = writer.random, writer.population(people)
    friends = random.integers(people, size=(people, 2))
    edges, accounts, ids = {}, {}, {}
    for name, letter, share, row in zip(NAMES, "CM", (0.8, 0.7), (writer.billing_row, writer.member_row), strict=True):
        members = random.permutation(people)[: round(share * people)]
        ids[name] = pd.Series([f"{letter}{number}" for number in range(1, len(members) + 1)], members)
        accounts[name] = pd.DataFrame([row(id_, everyone[person]) for person, id_ in ids[name].items()])
        known = pd.DataFrame(friends[random.random(people) < 0.5], columns=["source", "target"])
        edges[name] = known.apply(lambda end, own=ids[name]: end.map(own)).dropna().query("source != target")
    both = pd.concat(ids, axis=1, join="inner").reset_index(drop=True)
    return Invented(edges, accounts, both[:0], both)


class _Writer:
    def __init__(self, random_seed: int) -> None:
        self.random, self.fake = np.random.default_rng(random_seed), Faker("en_US")
        self.fake.seed_instance(random_seed)

    def population(self, size: int) -> list[Customer]:
        """A third live with the one before them, and some of those share a telephone or a mailbox too."""
        people: list[Customer] = []
        for _ in range(size):
            home = people[-1] if people and self._chance(0.33) else None
            first, last = self.fake.first_name(), home.last if home and self._chance(0.8) else self.fake.last_name()
            born = date(1945, 1, 1) + timedelta(int(self.random.integers(21_000)))
            person = Customer(first, last, born, self._email(first, last), self._phone(), *self._address())
            if home:
                shared = ["street", "postcode", *["phone"] * self._chance(0.4), *["email"] * self._chance(0.2)]
                person = replace(person, **{field: getattr(home, field) for field in shared})
            people.append(person)
        return people

    def billing_row(self, id_: str, person: Customer) -> dict[str, str]:
        phone = person.phone
        return {
            "customer_id": id_,
            "first_name": self._typed(person.first),
            "last_name": self._typed(person.last),
            "dob": self._given(person.born.isoformat(), 0.75),
            "email": self._given(person.email, 0.8),
            "mobile": self._given(f"({phone[:3]}) {phone[3:6]}-{phone[6:]}", 0.7),
            "street": self._typed(person.street),
            "zip": person.postcode,
            "plan": self._one_of("basic", "plus", "family"),
        }

    def member_row(self, id_: str, person: Customer) -> dict[str, str]:
        """Written years later, when some have moved, married, or taken a new mailbox or number."""
        first = NICKNAMES.get(person.first, person.first) if self._chance(0.5) else person.first
        first = f"{first[0]}." if self._chance(0.05) else self._typed(first)
        last = self.fake.last_name() if self._chance(0.03) else self._typed(person.last)
        street, postcode = self._address() if self._chance(0.2) else (person.street, person.postcode)
        street, _, kind = street.rpartition(" ")
        email = self._email(person.first, last) if self._chance(0.3) else person.email
        return {
            "Member no": id_,
            "Name": f"{last.upper()}, {first}" if self._chance(0.2) else f"{first} {last}",
            "Born": self._given(person.born.strftime(self._one_of("%m/%d/%Y", "%d %b %Y")), 0.6),
            "E-mail": self._given(email.title() if self._chance(0.1) else email, 0.8),
            "Tel": self._given(f"+1{self._phone() if self._chance(0.15) else person.phone}", 0.6),
            "Address": self._given(f"{street} {STREETS[kind]}, {postcode}".upper(), 0.8),
        }

    def _chance(self, probability: float) -> bool:
        return bool(self.random.random() < probability)

    def _one_of(self, *choices: str) -> str:
        return choices[self.random.integers(len(choices))]

    def _given(self, text: str, probability: float) -> str:
        return text if self._chance(probability) else ""

    def _typed(self, text: str) -> str:
        if len(text) < 4 or not self._chance(0.05):
            return text
        at = self.random.integers(1, len(text) - 1)
        return text[:at] + self._one_of("", text[at + 1] + text[at]) + text[at + 2 :]

    def _email(self, first: str, last: str) -> str:
        box = self._one_of(f"{first}.{last}", f"{first[0]}{last}", f"{self.fake.word()}{first}")
        return f"{box}{self.random.integers(100)}@{self.fake.safe_domain_name()}".lower()

    def _phone(self) -> str:
        return self.fake.numerify("$##555####")

    def _address(self) -> tuple[str, str]:
        street = f"{self.random.integers(1, 900)} {self.fake.last_name()} {self._one_of(*STREETS)}"
        return street, str(self.random.integers(43_001, 43_120))
