"""Every tuned number of the search for a start, with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StructureSettings:
    # Cores

    # How many of the best-connected accounts are matched, in turn. A step costs the cube of this. Close copies need
    # only the first, and graphs that share half of their edges the last.
    core_sizes: tuple[int, ...] = (100, 400, 800)
    # The cube of a core's size is at most this many times the edges, so that it costs less than a run with seeds.
    core_work: int = 8500
    # Graphs no larger than the second core also get cores of these shares. Each is a fresh chance at little cost.
    small_shares: tuple[float, ...] = (0.55, 0.7, 0.85)
    # Eigenvalues above this quantile are flattened to this power. Left alone, the few largest communities drown out
    # the single edges that tell their members apart.
    flattened_above: float = 0.8
    flattened_power: float = 0.3
    # The weight of agreeing edges against traits rises between these, in standard deviations. Below the first nothing
    # forms, and above the second nothing moves.
    inverse_temperatures: tuple[float, float] = (3.0, 5.0)
    annealing_steps: int = 40
    # How far a step moves. Longer ones make the beliefs swing.
    annealing_rate: float = 0.5
    # Each step's balancing of rows and columns goes on from the last, so a few turns are enough.
    balancing_turns: int = 4

    # Signatures

    # Of the best-connected accounts, this many are looked up by their traits.
    signatures: int = 20_000
    # A signature counts when the second nearest is this many times as far as the nearest.
    signature_lead: float = 2.0

    # Growing

    # A rough start weakens at first. After that, growth is over once two steps gain less than this factor.
    fewest_growing_steps: int = 5
    most_growing_steps: int = 30
    least_gain: float = 1.06
    rivals: int = 6  # candidates for each account
    # Only the best-supported pairs are believed, so that a step's work does not grow with the graphs.
    most_beliefs: int = 6000
    # A pair's log odds: this much for each unit of agreeing edges, less this for each unit of difference in log
    # degree, from this start. They only steer the search, since the learned model gives the probabilities.
    support_weight: float = 2.0
    degree_weight: float = 1.5
    starting_log_odds: float = -5.0
    # The last start also grows under this lower weight, up to this many times. At 1.1, true pairs melt as well.
    cautious_weight: float = 1.4
    most_reheatings: int = 5
    # Keeps an account with one matched neighbour from looking like a perfect copy.
    unseen_support: float = 2.0
    # The share of the last step's belief that stays, which stops two rivals from taking turns.
    damping: float = 0.25
    # Log odds are counted up to this, so that a few hubs cannot outweigh everyone else.
    most_log_odds: float = 15.0

    # Checking

    # A pair stands out when it leads every rival by this in log odds.
    clear_lead: float = 3.0
    # A start must be this many times as strong as the best decoy. Large unrelated graphs reach about 1.3 times.
    times_decoy: float = 1.5
    # Small ones can reach twice by luck, so it must lead by this many times the root of the decoy's strength as well,
    # and by about three clear pairs.
    decoy_spread: float = 12.0
    beyond_decoy: float = 40.0
    # Colour refinement tells accounts apart by what lies within this many hops. Any that are left count as symmetric.
    symmetry_hops: int = 30
    # Other evidence than the edges tells symmetric accounts apart from this weight on, in log odds.
    deciding_evidence: float = 1.0

    # Learning

    # The share of the start that the first run learns from. The rest is left for it to find, which shows it that
    # most free accounts have a partner.
    first_share: float = 0.3
    # A start holds only easy pairs, and a model that has met no hard ones is timid. So further runs learn from
    # this share of all the last one's choices that have at least this probability.
    further_share: float = 0.15
    least_probability: float = 0.02
    # They go on while each multiplies the sure pairs by this. Large networks get only one.
    least_further_gain: float = 1.01
    most_further_runs: int = 4
    # Where a smaller share of the choices is expected to be right, a third such run only grows too sure.
    least_reliability: float = 0.7
    # On small graphs the shares rise, up to a half, to give this many pairs.
    enough_pairs: int = 60

    # Sampling

    # Chains start from different draws of the learned probabilities. A sweep tries most of the candidates once.
    chains: int = 4
    sweeps: int = 40
    # Where one graph has all the other's edges, a chain must still be able to pass through a state that lacks one.
    most_retention: float = 0.998
    # Lost edges make a clique look looser than it is, so its density is raised to this power.
    clique_power: float = 0.4
    # Edges do not come and go one by one, as the sampler assumes, so each counts for this share of its log odds.
    edge_trust: float = 0.5
    # Added for every pair. The sampler judges who the partner is, and the learned model whether there is one.
    partner_log_odds: float = 6.0

    # Blending

    # The sampler's weight in log odds where one graph has all the other's edges. It falls with the square of that
    # share, and the learned model gives up half as much, since the two see partly different things.
    sampled_weight: float = 0.8
    # A short chain cannot show more than the second of these. It drops a true pair that lost many edges at once, so
    # it is believed no further than the first.
    sampled_range: tuple[float, float] = (0.2, 0.99)
    # The tempered edges make the sampler timid by this factor in odds.
    second_opinion: float = 11.0
    # Both models can settle on the same wrong pairs. So the sampler's odds are discounted by these powers of the
    # training pairs' reliability, and of how often it keeps the pairs to which the learned model gives `sure`.
    reliability_power: int = 6
    agreement_power: int = 20
    sure: float = 0.9
    # Where both graphs have lost edges, up to this share of the sure pairs with one edge are wrong. Each further edge
    # multiplies that share by the second number.
    most_impostors: float = 0.15
    impostor_decay: float = 0.7


STRUCTURE = StructureSettings()
