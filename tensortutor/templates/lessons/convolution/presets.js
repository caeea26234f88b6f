export const KERNELS = {
  vertical: [[1, 0, "−1"], [1, 0, "−1"], [1, 0, "−1"]],
  horizontal: [[1, 1, 1], [0, 0, 0], ["−1", "−1", "−1"]],
  outline: [[0, "−1", 0], ["−1", 4, "−1"], [0, "−1", 0]],
  blur: Array(3).fill(Array(3).fill("1/9")),
  sharpen: [[0, "−1", 0], ["−1", 5, "−1"], [0, "−1", 0]],
};

const POOLING = { input: [[1, 3, 2, 4], [5, 6, 1, 2], [7, 2, 3, 0], [1, 2, 4, 8]], size: 2, stride: 2 };

/** The lessons' own examples. */
export const EXAMPLES = {
  convolution: { input: Array(5).fill([10, 10, 10, 0, 0]), size: 3, stride: 1 },
  max: POOLING,
  average: POOLING,
};
