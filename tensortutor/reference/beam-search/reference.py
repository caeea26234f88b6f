import math
from collections.abc import Callable

from torch import Tensor

from tensortutor.grader.authoring import mistake

Model = Callable[[list[int]], Tensor]
Scored = tuple[float, list[int]]


def reference(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    return max(_finals(log_prob_fn, start_token, max_len, beam_width, eos_token))[1]


def _finals(
    model: Model,
    start: int,
    steps: int,
    width: int,
    eos: int,
    *,
    add: Callable[[float, float], float] = lambda score, step: score + step,
    children: int | None = None,
) -> list[Scored]:
    """The finished sequences in the order of finishing, or else the last beam."""
    beam, finished = [(0.0, [start])], []
    for _ in range(steps):
        candidates = []
        for score, tokens in beam:
            steps_on = sorted(enumerate(model(tokens).tolist()), key=lambda pair: -pair[1])
            limit = children if len(tokens) > 1 else None
            candidates += [(add(score, step), [*tokens, token]) for token, step in steps_on[:limit]]
        best = sorted(candidates, reverse=True)[:width]
        finished += [scored for scored in best if scored[1][-1] == eos]
        beam = [scored for scored in best if scored[1][-1] != eos]
    return finished or beam


@mistake
def greedy(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """You follow only the likeliest token. Keep `beam_width` sequences at every step."""
    return reference(log_prob_fn, start_token, max_len, 1, eos_token)


@mistake
def one_child_each(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """Each sequence is extended by its best token only. All extensions compete together, and
    several survivors may share a parent.
    """
    return max(_finals(log_prob_fn, start_token, max_len, beam_width, eos_token, children=1))[1]


@mistake
def first_to_finish(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """You return the first sequence that finishes. One that is still in the beam may end up
    better.
    """
    return _finals(log_prob_fn, start_token, max_len, beam_width, eos_token)[0][1]


@mistake
def finished_are_forgotten(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """Sequences that finish early are lost. Set them aside, and let them compete at the end."""
    finals = _finals(log_prob_fn, start_token, max_len, beam_width, eos_token)
    return max(finals, key=lambda scored: (len(scored[1]), scored[0]))[1]


@mistake
def length_normalised(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """You divide the scores by the length. Many systems do, but here the plain sum decides."""
    finals = _finals(log_prob_fn, start_token, max_len, beam_width, eos_token)
    return max(finals, key=lambda scored: scored[0] / len(scored[1]))[1]


@mistake
def last_step_only(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """Candidates are ranked by their last token alone. Add the score of the sequence so far."""
    arguments = log_prob_fn, start_token, max_len, beam_width, eos_token
    return max(_finals(*arguments, add=lambda _, step: step), key=lambda scored: scored[0])[1]


@mistake
def start_left_out(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """The result must begin with `start_token`."""
    return reference(log_prob_fn, start_token, max_len, beam_width, eos_token)[1:]


@mistake
def end_left_out(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """A finished sequence must include its `eos_token`."""
    best = reference(log_prob_fn, start_token, max_len, beam_width, eos_token)
    return [token for token in best if token != eos_token]


@mistake
def adds_probabilities(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """You add probabilities, which rewards length. Add the log-probabilities as they come."""
    arguments = log_prob_fn, start_token, max_len, beam_width, eos_token
    return max(_finals(*arguments, add=lambda score, step: score + math.exp(step)))[1]


@mistake
def worst_finished(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """You return the worst or the last of the finished sequences. Scores are negative, and
    the best is the largest.
    """
    return min(_finals(log_prob_fn, start_token, max_len, beam_width, eos_token))[1]


@mistake
def keeps_the_worst(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """You keep the least likely candidates. The best score is the largest: sort in descending
    order.
    """
    return max(
        _finals(
            log_prob_fn,
            start_token,
            max_len,
            beam_width,
            eos_token,
            add=lambda score, step: score - step,
        )
    )[1]


@mistake
def runs_past_the_end(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """A sequence goes on after `eos_token`. Set it aside as finished, and never extend it."""
    return reference(log_prob_fn, start_token, max_len, beam_width, eos_token=-1)


@mistake
def one_step_too_many(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """Your search takes one step more than `max_len` allows."""
    return reference(log_prob_fn, start_token, max_len + 1, beam_width, eos_token)


@mistake
def nothing_without_an_end(
    log_prob_fn: Model, start_token: int, max_len: int, beam_width: int, eos_token: int
) -> list[int]:
    """If no sequence finishes, you return nothing. Return the best one in the beam."""
    best = reference(log_prob_fn, start_token, max_len, beam_width, eos_token)
    return best if best[-1] == eos_token else []
