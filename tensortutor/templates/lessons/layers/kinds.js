// What each kind of layer does to a shape. Shapes leave out the batch axis.

import { outputSize, refusal } from "../convolution/windows.js";

/** Each setting's label and range. A setting with no range is a checkbox. */
export const SETTINGS = {
  filters: ["Filters", 1, 4096],
  units: ["Units", 1, 100_000],
  size: ["Window", 1, 31],
  stride: ["Stride", 1, 16],
  padding: ["Padding", 0, 15],
  bias: ["Bias"],
};

export class DoesNotFit extends Error {}

function asMaps(shape) {
  if (shape.length === 1) throw new DoesNotFit("This layer needs feature maps, but its input is a vector.");
  return shape;
}

function throughWindow(operation, shape, { size, stride, padding = 0 }, filters) {
  const [channels, ...sides] = asMaps(shape);
  const refused = refusal({ operation, size, padding }, ...sides);
  if (refused) throw new DoesNotFit(refused);
  return {
    shape: [filters ?? channels, ...sides.map((side) => outputSize(side, size, padding, stride))],
    windows: [{ size, stride }],
  };
}

const pooling = (title, operation, module) => ({
  title,
  defaults: { size: 2, stride: 2 },
  apply: (shape, layer) => ({
    ...throughWindow(operation, shape, layer),
    code: `nn.${module}(${layer.size}, stride=${layer.stride})`,
  }),
});

/** `apply` returns the output's shape, and any parameters and the windows on the longest path. */
export const KINDS = {
  convolution: {
    title: "Convolution",
    defaults: { filters: 16, size: 3, stride: 1, padding: 1, bias: true },
    apply(shape, layer) {
      const { filters, size, stride, padding, bias } = layer;
      const options = `stride=${stride}, padding=${padding}${bias ? "" : ", bias=False"}`;
      return {
        ...throughWindow("convolution", shape, layer, filters),
        parameters: (shape[0] * size * size + Number(bias)) * filters,
        code: `nn.Conv2d(${shape[0]}, ${filters}, ${size}, ${options})`,
      };
    },
  },
  relu: { title: "ReLU", apply: (shape) => ({ shape, code: "nn.ReLU()" }) },
  norm: {
    title: "Batch norm",
    apply: (shape) => ({ shape: asMaps(shape), parameters: 2 * shape[0], code: `nn.BatchNorm2d(${shape[0]})` }),
  },
  max: pooling("Max pool", "max", "MaxPool2d"),
  average: pooling("Average pool", "average", "AvgPool2d"),
  block: {
    title: "Residual block",
    defaults: { filters: 64, stride: 2 },
    apply(shape, { filters, stride }) {
      const withNorm = (channels, size) => (channels * size * size + 2) * filters;
      const shortcut = stride === 1 && filters === shape[0] ? 0 : withNorm(shape[0], 1);
      return {
        ...throughWindow("convolution", shape, { size: 3, stride, padding: 1 }, filters),
        windows: [{ size: 3, stride }, { size: 3, stride: 1 }],
        parameters: withNorm(shape[0], 3) + withNorm(filters, 3) + shortcut,
        code: `ResidualBlock(${shape[0]}, ${filters}, stride=${stride})`,
      };
    },
  },
  global: {
    title: "Global average pool",
    apply: (shape) => ({ shape: [asMaps(shape)[0]], seesAll: true, code: "nn.AdaptiveAvgPool2d(1), nn.Flatten()" }),
  },
  flatten: {
    title: "Flatten",
    apply: (shape) => ({ shape: [shape.reduce((count, length) => count * length)], code: "nn.Flatten()" }),
  },
  linear: {
    title: "Linear",
    defaults: { units: 10 },
    apply(shape, { units }) {
      if (shape.length > 1) throw new DoesNotFit("Put Flatten or Global average pool before this layer.");
      return { shape: [units], parameters: (shape[0] + 1) * units, seesAll: true, code: `nn.Linear(${shape[0]}, ${units})` };
    },
  },
};

export const newLayer = (kind, settings) => ({ kind, ...KINDS[kind].defaults, ...settings });

/** A step for each layer, up to the first that does not fit, whose step is `{ problem }`. */
export function trace(inputShape, layers) {
  const steps = [];
  // `jump` is the distance, in input pixels, between neighbouring values of the current map.
  let [shape, field, jump] = [inputShape, 1, 1];
  for (const layer of layers) {
    try {
      const { parameters = 0, windows = [], seesAll, code, ...output } = KINDS[layer.kind].apply(shape, layer);
      for (const { size, stride } of windows) [field, jump] = [field + (size - 1) * jump, jump * stride];
      if (seesAll) field = Infinity;
      shape = output.shape;
      steps.push({ shape, parameters, field, code });
    } catch (error) {
      if (!(error instanceof DoesNotFit)) throw error;
      return [...steps, { problem: error.message }];
    }
  }
  return steps;
}
