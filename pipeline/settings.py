"""Every tuned number of the learned model, with its reason. `benchmarks/ablation.py` measures what each is worth."""

from dataclasses import dataclass, field

from linkctl.pipeline.evidence.things.settings import THINGS, ThingSettings
from linkctl.pipeline.records.settings import RECORDS, RecordSettings
from linkctl.pipeline.starts.structure.settings import STRUCTURE, StructureSettings


@dataclass
class Settings:
    """They are part of a checkpoint's key, so a change here never meets a model that was trained without it."""

    # The parts that stand on their own keep their numbers beside their code.
    records: RecordSettings = RECORDS
    things: ThingSettings = THINGS
    structure: StructureSettings = STRUCTURE

    # Proposing

    # Candidates for each account. Large networks spread as well on fewer, and get them all only for the final ranking.
    proposals: int = 16
    proposals_when_large: int = 8
    # Past this many accounts in all, memory is worth a little accuracy.
    large_accounts: int = 100_000
    # A hub proposes nobody, though it still counts as evidence. This many neighbours, or times the mean, make a hub.
    hub_neighbours: int = 600
    hub_times_mean: int = 3
    # Each matched neighbour votes for all its partner's neighbours. So many votes are plenty to propose by, and without
    # a bound a dense graph's time grows with the square of its degrees.
    most_votes: int = 100_000
    # How much less an account is proposed once it is believed to be someone's partner.
    claimed_discount: float = 0.9
    # The learned score needs no protection from weak pairs, so its communities need only share a few matches.
    community_similarity: float = 0.01

    # Large networks

    # A part owns about this many accounts of a. Larger parts have less border, and take more memory.
    part_accounts: int = 40_000
    # Parts are halved in number until an account lies within two hops of at most this many, on average.
    most_reach: float = 6
    # From this belief on, a match on a part's border brings in the neighbours of its account of b.
    border_belief: float = 0.1
    # Less likely pairs stay with their part until the final ranking.
    least_reported: float = 0.005
    # Pairs in this range of probability are scored at every step, since the scorer keeps changing. Keeping their
    # scores too costs about .004 of hits@1.
    open_chance: tuple[float, float] = (0.003, 0.99)
    # A single fold has never seen its hidden seeds, so it counts for less than the run that knows them all.
    single_fold_weight: float = 0.2

    # Describing

    # From this belief on, a pair counts as matched when communities and kinds of edge are compared.
    matched_belief: float = 0.6
    # Keeps the shares of an account with few matched neighbours away from 0 and 1.
    unseen_neighbours: float = 0.3
    # Of the random codes that spread over hops. Half of it costs about .003 of hits@1, and large networks take that.
    code_width: int = 128
    # Every kind of edge counts as if it had this many further edges that behave like the average one.
    prior_edges: int = 3
    # An edge seen once in both networks may be a wrong match, and must not vouch for itself.
    edge_discount: float = 0.7
    # What ranks candidates before anything is learned, and what the scorer falls back on when seeds are few.
    neighbour_priors: dict[str, float] = field(
        default_factory=lambda: {"surprise": 2.5, "bridges": 2.5, "close cosine": 2.0, "rare": -2.5, "count": -1.5}
    )
    lead_prior: float = 4.0  # for being ahead of the best rival in matched neighbours
    hops_prior: float = 2.5
    degree_gap_prior: float = -0.3
    column_priors: dict[str, float] = field(default_factory=lambda: {"rare": 2.0, "alike": 3.0})
    # Each feature that is compared with the rivals' is kept for every pair, so there can be only a few.
    rival_features: int = 7

    # Training

    # With fewer training pairs, the scorer cannot learn how far a score can be trusted.
    fewest_seeds: int = 12
    folds: int = 4
    # More hidden seeds teach little more. Where one or two folds can spare this many, no further fold is run.
    enough_hidden: int = 2000
    # The length of a hidden seed's training list, and of a decoy's. Lower candidates teach nothing.
    list_length: int = 20
    decoy_list_length: int = 8
    hidden_units: int = 8
    # Each step's fit starts from the last, so a few iterations are enough.
    iterations: int = 20
    # Weight decay. The hidden layer's is stronger, so that few seeds give a nearly linear model.
    linear_decay: float = 2.0
    hidden_decay: float = 6.0
    # Holds the slope of Platt scaling near 1 on few lists.
    platt_decay: float = 50.0
    # Before training, about one candidate in 250 is right.
    starting_log_odds: float = -5.5

    # Accounts without a partner

    # Free accounts are grouped by how much of their neighbourhood is matched, which tells much about having a partner.
    strata: int = 4
    # Free accounts that serve as further decoys. They get half of the decoys' weight at about this many hidden seeds
    # in a fold, or this share of accounts with a partner.
    strangers: int = 200
    few_hidden: int = 14
    few_partnered: float = 0.12
    # A stranger's best pair is taken for its partner above this similarity of neighbours and this probability.
    backed_similarity: float = 0.15
    backed_probability: float = 0.97
    # The share of free accounts with a partner starts high, since too many decoys would stop the spread.
    starting_share: float = 0.85
    # With fewer hidden seeds than this, the strata are taken to be more alike than they look.
    seeds_to_tell_strata: int = 20

    # Spreading

    # While beliefs spread, a guess helps its neighbours and the scorer learns to discount it, so log odds get a bias.
    # It turns negative over this range of the share with a partner.
    logit_bias: float = 1.0
    cautious_share: tuple[float, float] = (0.1, 0.2)
    # The share of the last step's belief that stays, which stops two rivals from taking turns.
    damping: float = 0.15
    # Smaller beliefs are dropped to keep the matrix sparse. None reaches 1, which marks a seed.
    smallest_belief: float = 0.02
    largest_belief: float = 0.998
    # A fold's probabilities are the mean of this many last steps, which evens out the random codes.
    averaged_steps: int = 3
    # Growth, per step, of the pairs found: above the first it is still spreading, below the second it is over.
    fast_growth: float = 0.1
    least_growth: float = 0.02
    # Of the steps that compare all accounts. The overlap needs four estimates to move away from its start.
    fewest_estimates: int = 4
    fewest_steps: int = 3
    most_steps: int = 50

    # Calibration

    # An average of folds is too timid. One unit of their disagreement adds this to the slope and to the log odds.
    disagreement_slope: float = 0.8
    disagreement_shift: float = 2.6
    most_disagreement: float = 0.35
    # The hidden seeds' choices above this probability test that sharpening. It lifts pairs from about here to a link.
    sure_choice: float = 0.8
    # A single fold has trained on its hidden seeds, so they flatter it: by 0.4 to 1 in log odds on three large tasks.
    single_fold_optimism: float = 0.5

    # Seeds that are no fair sample

    # Seeds that agree on a column this often may have been chosen for it. At first, this share of them is disguised.
    suspicious_agreement: float = 0.95
    starting_disguise: float = 0.15
    # With fewer seeds than this, pairs that share a rare value and neighbours join the training pairs.
    few_seeds: int = 50

    # The record model's part

    # From this probability on, its pairs join the training pairs, and duplicates are pooled.
    sure_record: float = 0.9
    # The prior weight of a column's log likelihood ratio. Below 1, since relatives agree on many columns at once.
    record_prior: float = 0.5
    # Its share of a pair's log odds falls from all to half over about this many neighbours and things.
    telling_neighbours: float = 8
    # Its share grows over this range of how much of its probability lies in nearly certain pairs. Customer tables are
    # above it, and a name alone is below it.
    decisive_records: tuple[float, float] = (0.6, 0.9)
    # It stops lowering the scorer's pairs once it has missed this share of the scorer's sure ones.
    most_missed: float = 0.1
    # Either model's probability counts as at least this when they are combined, so that neither has a veto.
    least_opinion: float = 0.001
    # A pair of duplicates whose own evidence falls far short of singling it out is wrong about this often, however sure
    # the sampler is. The doubt fades over about this much further evidence, in log odds.
    merge_doubt: float = 0.08
    merge_doubt_scale: float = 2.5
    # A key's pair that the other columns contradict gets this probability, which puts it among the first to review.
    contradicted_key: float = 0.5
    # With labels alone, a typing error looks like the next of a series, such as "Leo V" and "Leo VI". Unequal ones
    # keep this share of their probability, and so wait for review.
    unconfirmed_label: float = 0.5
    # So many of a person's accounts in one network get the person's candidates. The rest hang on those.
    most_spread: int = 10

    # Columns that mislead

    # Where a column's equal values can be checked, a counter must be right this often. The checking pairs are only
    # mostly right themselves, so it is well below 1. Any other column is left out below the second share.
    counter_precision: float = 0.6
    misleading_precision: float = 0.1

    # Updates

    # Past this share of changed edges and seeds, what was learned may no longer hold.
    most_drift: float = 0.1
    # Small changes are not worth writing, so a pair keeps its score unless the new one differs by both of these.
    least_log_odds_change: float = 0.3
    least_change: float = 0.02
    # A belief that moves this far is news to the neighbours, which the next step looks at.
    news: float = 0.15
    update_steps: int = 4
    # An update's single look is corrected towards the full run's score, by at most this in log odds.
    most_offset: float = 3


SETTINGS = Settings()
