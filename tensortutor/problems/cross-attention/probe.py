from tensortutor.grader.authoring import (
    Call,
    Entry,
    Evidence,
    build_module,
    differentiate_module,
    set_projections,
)


def with_known_weights(entry: Entry, call: Call) -> Evidence:
    model = build_module(entry, call).eval()
    set_projections(model.parameters(), lambda x: model(x[:, -1:].clone(), x), call.args[0], call)
    return differentiate_module(lambda: model(*call.inputs.values()), model, call)
