"""Answers written unlike the model solutions, and slips in them."""

from tests.support.variants import outcome, variants

RNN = """
def rnn_cell(x, h, wi, wh, bi, bh):
    return (torch.cat([x, h], 1) @ torch.cat([wi, wh], 1).T + bi + bh).tanh()
"""
LSTM = """
def lstm_cell(x, state, wi, wh, bi, bh):
    h, c = state
    z = (torch.addmm(bi + bh, x, wi.t()) + h @ wh.t()).view(len(x), 4, -1)
    gates = z.sigmoid()
    new = gates[:, 1] * c + gates[:, 0] * z[:, 2].tanh()
    return [gates[:, 3] * new.tanh(), new]
"""
GRU = """
def gru_cell(x, h, wi, wh, bi, bh):
    n = h.shape[1]
    a, b = x @ wi.T + bi, h @ wh.T + bh
    r, z = (a + b)[:, : 2 * n].sigmoid().split(n, 1)
    return torch.lerp((a[:, 2 * n :] + r * b[:, 2 * n :]).tanh(), h, z)
"""
ANSWERS = {
    "rnn-cell": (RNN, [
        ("bh).tanh()", "bh).sinh().nan_to_num(posinf=0).asinh().tanh()", "The result is wrong."),
        ("[wi, wh]", "[wi, wh.T]", "recurrent-weight-not-transposed"),
        ("bi + bh", "bi + bi", "zero-biases-only"),
        ("[x, h]", "[x, h.data]", "detached-state"),
        ("    return", "   ", "returned-nothing"),
        ("return", "return nn.RNNCell(x.shape[1], len(wh))(x, h) +", "banned"),
    ]),
    "lstm-cell": (LSTM, [
        ("new.tanh(), new", "c.tanh(), new", "shows-the-old-cell"),
        ("gates[:, 1] * c", "gates[:, 1] * h", "zero-state-only"),
        ("z[:, 2].tanh()", "gates[:, 2]", "sigmoid-candidate"),
        ("[gates[:, 3] * new.tanh(), new]", "new",
         "The output should be a tuple of 2 items, but is a tensor of shape (2, 3)."),
        ("h, c = state", "h, c = torch.lstm_cell(x, state, wi, wh)", "banned"),
    ]),
    "gru-cell": (GRU, [
        ("h, z)", "h, 1 - z)", "update-gate-reversed"),
        ("h, z)", "h, r)", "blocks-mixed-up"),
        ("r, z =", "z, r =", "gates-swapped"),
        ("return", "return nn.GRU(x.shape[1], n)(x)[0] +", "banned"),
    ]),
}  # fmt: skip


@variants(ANSWERS)
def test_an_answer_earns_its_outcome(grader, slug, source, expected):
    assert outcome(grader, slug, source) == expected
