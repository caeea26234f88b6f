"""`jump` is the distance, in input pixels, between two neighbours in the current feature map. A
kernel's last tap lies `(kernel - 1) * dilation` neighbours past its first, so the field grows by
that many jumps. Only then does the layer's stride spread its outputs further apart. Depth alone
grows the field by addition, and strides grow it by multiplication.
"""


def receptive_field(layers: list[tuple[int, int, int]]) -> int:
    field = jump = 1
    for kernel, stride, dilation in layers:
        field += (kernel - 1) * dilation * jump
        jump *= stride
    return field
