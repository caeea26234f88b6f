import { newLayer } from "./kinds.js";

const stage = (filters) => [newLayer("convolution", { filters }), newLayer("relu"), newLayer("max")];

export const NETWORKS = {
  "small-cnn": () => ({
    input: [1, 28, 28],
    layers: [...stage(8), ...stage(16), newLayer("flatten"), newLayer("linear")],
  }),
  "mini-resnet": () => ({
    input: [3, 64, 64],
    layers: [
      newLayer("convolution", { filters: 32, bias: false }),
      newLayer("norm"),
      newLayer("relu"),
      newLayer("block", { filters: 64 }),
      newLayer("block", { filters: 128 }),
      newLayer("global"),
      newLayer("linear"),
    ],
  }),
  dense: () => ({ input: [3, 224, 224], layers: [newLayer("flatten"), newLayer("linear", { units: 1000 })] }),
  empty: () => ({ input: [3, 32, 32], layers: [] }),
};
