"""The record model's tuned numbers. Everything else is estimated from the tables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RecordSettings:
    # Proposing candidates.
    sort_fields: int = 8  # the most telling fields to sort by: the passes grow with the square of this
    window: int = 6  # neighbours that a record meets in each pass; more found almost no further true pairs
    proposals: int = 8  # kept for each record, inside its network and again outside; widening adds the rest
    most_holders: int = 300  # a word or thing that more accounts hold proposes nobody, and so costs nothing
    namesake_pairs: int = 1_000_000  # all pairs of equal names are compared, rarest names first, up to so many
    vector_cell: int = 4096  # vectors are compared exhaustively in cells of this size
    vector_trees: int = 6  # random partitions into such cells: a near pair that one splits, another keeps
    widen_odds: float = 0.02  # a record meets the other members of each person it might join at these odds
    widen_members: int = 32  # but no more of them, so that a huge person costs linear time

    # Frequencies.
    random_pairs: int = 40_000  # measure the chance of each level; rarer levels are counted among the candidates
    least_population: int = 100  # to a newcomer, a name or number in a smaller table is as rare as among so many

    # Where EM starts, and what it falls back on when there are few matches to learn from.
    start_fresh: float = 0.15  # the share of a person's values that owe nothing to their other records
    start_fresh_personal: float = 0.03  # the same for a given name or birth, or relatives start as one
    start_equal: float = 0.7  # the share of echoes that are exact
    start_duplicates: float = 0.1  # people with a second record in one network: enough to find them if they exist
    start_relatives: float = 0.2  # people in each class of relative: high, so that households start apart
    start_namesakes: float = 0.2  # likewise, so that a name alone starts no link
    prior_records: float = 20  # the starting rates weigh as so many records, so one false pair cannot teach itself
    learning_records: int = 12_000  # records that an E-step looks at: enough for rates good to a percent
    rough_pairs: int = 100_000  # but only so many of their pairs, until the last steps
    fewest_alone: float = 0.005  # the share of people presumed to have one record, even if none is seen

    # What keeps "one person" from drifting to mean "one household" or "one name", in tables with few true pairs.
    most_fresh_name: float = 0.2  # a person's records seldom have unrelated names
    most_fresh_birth: float = 0.06  # or unrelated dates of birth
    least_exact: float = 0.45  # and of their echoes, at least this share are exact, or initials
    least_fresh: float = 0.12  # but any circumstance may change, however well the other records agree

    # The sampler.
    seed: int = 0
    learning_sweeps: int = 16  # the rates have settled by then
    chains: int = 3  # restarts, since a chain seldom undoes a merge and would be too sure of it
    burn_in: int = 7  # sweeps after a restart: a large person comes together in several rounds of merges
    samples: int = 5  # for each chain; they average probabilities and not draws, so few will do
    settled: float = 0.002  # a record with less doubt than this sits most sweeps out
    stirred: float = 0.04  # but for this share, drawn anew each time, in case their rivals have moved
    least_bearing: float = 0.002  # a pair whose odds of any tie are lower is set aside
    swap_odds: float = 0.01  # two records try trading places if the rival person fits at least this well

    # The result.
    runners_up: int = 5  # improbable pairs kept for each account, for ranking and review
    least_probability: float = 0.001  # other pairs below this are dropped


RECORDS = RecordSettings()
