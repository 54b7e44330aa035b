"""How likely a command is to be right, from signs that were weighed against real outcomes."""

import math
from typing import NamedTuple


class Signs(NamedTuple):
    # The log probability of the model's least likely token, and the sum for the other tokens.
    weakest: float = 0
    rest: float = 0
    # The likeness to the request of the example that the command follows, else 0.
    follows: float = 0
    # The likeness of the best example, followed or not.
    familiar: float = 0
    # 1 if it leaves out a path, a number or a quoted text of the request.
    omits: float = 0
    # 1 if it draws a warning, or holds a name that it took from an example.
    faulty: float = 0
    # 1 if two differently prompted tries gave it; else -1 if any try gave another command.
    agreed: float = 0
    # The logarithm of its length in words.
    length: float = 0
    # 1 if it is a filled example that the model did not write.
    unwritten: float = 0
    # 1 if it is an example that says just what the request says.
    exact: float = 0


class Calibration(NamedTuple):
    """A logistic model, which `python -m benchmarks.accuracy.calibrate` fits."""

    bias: float
    weights: Signs

    def chance(self, signs: Signs) -> float:
        odds = self.bias + sum(map(math.prod, zip(self.weights, signs, strict=True)))
        return 1 / (1 + math.exp(min(-odds, 50)))


# By the fingerprint of the model's file. Another quantisation is another model.
CALIBRATED = {
    # HuggingFaceTB/SmolLM2-1.7B-Instruct:Q4_0
    "c029376b": Calibration(0.79, Signs(0.87, 0.33, 1.29, 0.12, -0.2, -2.05, 0.17, 0, -2.29, 2.54)),
}
# Ranks the candidates of any other model. Its figures never let a command run unasked.
UNCALIBRATED = Calibration(0.6, Signs(0.9, 0.3, 1.2, 0.5, -1.0, -2.5, 0.4, -0.3, -1.5, 2.5))
