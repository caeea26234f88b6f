import torch
from torch import nn

from tensortutor.grader.authoring import Call, Entry, Evidence, fill_by_shape

CLASSES = 4


def epoch(entry: Entry, call: Call) -> Evidence:
    # Smooth throughout: rounding could tip a ReLU or a maximum, and so change a gradient by a lot.
    model = nn.Sequential(
        nn.Conv2d(1, 3, 3, bias=False),
        nn.BatchNorm2d(3),
        nn.Tanh(),
        nn.AvgPool2d(2),
        nn.Flatten(),
        nn.Linear(12, CLASSES),
    )
    fill_by_shape(model, call.seed)
    model.train(call.inputs["starts_in_training_mode"])
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=call.inputs["momentum"])
    return {
        "output": entry(model, optimizer, call.inputs["batches"]),
        "vector of parameters afterwards": nn.utils.parameters_to_vector(model.parameters()),
        "running mean afterwards": model[1].running_mean,
    }
