from dataclasses import replace

from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
)


def every_step(entry: Entry, call: Call) -> Evidence:
    steps = range(call.kwargs["total_steps"] + 1)
    return {f"output at step {step}": replace(call, args=(step,)).run(entry) for step in steps}
