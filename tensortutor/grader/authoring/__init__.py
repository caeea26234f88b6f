"""Everything that a problem's files import. docs/authoring.md is the tutorial."""

from tensortutor.grader.authoring.asserts import Asserts
from tensortutor.grader.authoring.bans import (
    AUTOGRAD,
    BATCH_NORM,
    CONVOLUTION,
    POOLING,
    ban,
)
from tensortutor.grader.authoring.mistakes import alternative, mistake
from tensortutor.grader.authoring.problem import Problem, Wrong
from tensortutor.grader.authoring.rng import Rng
from tensortutor.grader.probes.attributes import (
    attribute,
    named_class,
    named_module,
    set_attributes,
    starting_values,
)
from tensortutor.grader.probes.call import Call, Entry, Evidence, Unusable, call
from tensortutor.grader.probes.functions import differentiate, in_place, returns, with_gradients
from tensortutor.grader.probes.networks import build_module, fill_by_shape, network
from tensortutor.grader.probes.steps import optimiser, unrolled

__all__ = [
    "AUTOGRAD",
    "BATCH_NORM",
    "CONVOLUTION",
    "POOLING",
    "Asserts",
    "Call",
    "Entry",
    "Evidence",
    "Problem",
    "Rng",
    "Unusable",
    "Wrong",
    "alternative",
    "attribute",
    "ban",
    "build_module",
    "call",
    "differentiate",
    "fill_by_shape",
    "in_place",
    "mistake",
    "named_class",
    "named_module",
    "network",
    "optimiser",
    "returns",
    "set_attributes",
    "starting_values",
    "unrolled",
    "with_gradients",
]
