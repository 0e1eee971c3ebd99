"""The cases that need a GPU. CuPy, the peer, needs one of NVIDIA's."""

import sys

from bench import runner
from bench.gpu import card, choice, formula, level, mesh, transform

MODULES = [mesh, transform, formula, level, choice]

if __name__ == "__main__":
    sys.exit(runner.main(MODULES, "./dev bench-gpu", card.describe))
