"""What failed runs did to the value of each algorithm on each instance."""

import numpy as np

from reportgen.data.observations import Observations
from reportgen.stats.common import Array


def upper_losses(data: Observations, measure: str) -> Array:
    """Returns the losses, with +∞ also where a charged run makes the value only a lower bound."""
    charged = data.events(measure).charged
    losses = data.scores(measure).losses
    if not charged.any():
        return losses
    runs = np.where(charged, np.inf, data.run_scores(measure).losses)
    upper = data.reduce(runs, data.spec.measures[measure].aggregate)
    return np.where(np.isinf(upper), np.inf, losses)
