"""The usual way to grade: a new interpreter imports torch and runs the cases, with no jail."""

import runpy
import sys
from pathlib import Path

import torch

from tensortutor.grader.authoring import Rng

torch.set_num_threads(1)
root = Path(sys.argv[1])
problem = runpy.run_path(str(root / "problems/conv2d/problem.py"))["problem"]
solution = runpy.run_path(str(root / "reference/conv2d/solution.py"))["my_conv2d"]

for seed, case in enumerate(problem.cases):
    expected, actual = (
        case.probe(entry, case.draw(Rng(seed))) for entry in (torch.nn.functional.conv2d, solution)
    )
    for label, value in expected.items():
        # Not assert_close, whose first use imports more of torch and would slow the baseline.
        if not torch.allclose(actual[label], value, atol=1e-4):
            sys.exit(f"The model solution fails {case.name}.")
