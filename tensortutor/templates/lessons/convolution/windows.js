// Convolution and pooling of one channel, as PyTorch defines them.

export const outputSize = (size, kernel, padding, stride) => Math.floor((size - kernel + 2 * padding) / stride) + 1;

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const OPERATIONS = {
  convolution: { pad: 0, reduce: (values, weights) => sum(values.map((value, index) => value * weights[index])) },
  max: { pad: -Infinity, reduce: (values) => Math.max(...values) },
  average: { pad: 0, reduce: (values) => sum(values) / values.length },
};

/** The values under the window of one output cell, row after row. */
export function windowAt(input, { operation, size, stride, padding }, row, column) {
  const values = [];
  for (let down = 0; down < size; down++) {
    const line = input[row * stride - padding + down];
    for (let across = 0; across < size; across++) {
      values.push(line?.[column * stride - padding + across] ?? OPERATIONS[operation].pad);
    }
  }
  return values;
}

/** `layer.weights` is the kernel, row after row. */
export function slide(input, layer) {
  const along = (length) => ({ length: outputSize(length, layer.size, layer.padding, layer.stride) });
  return Array.from(along(input.length), (_, row) =>
    Array.from(along(input[0].length), (_, column) =>
      OPERATIONS[layer.operation].reduce(windowAt(input, layer, row, column), layer.weights),
    ),
  );
}

/** Why PyTorch would refuse this layer on an input of this size, if it would. */
export function refusal({ operation, size, padding }, height, width) {
  if (operation !== "convolution" && padding > size / 2) return "Pooling allows padding of half the window at most.";
  if (size > Math.min(height, width) + 2 * padding) {
    return `A ${size}×${size} window does not fit in ${height}×${width} with padding ${padding}.`;
  }
  return null;
}
