import { syntaxTree } from "@codemirror/language";
import NAMES from "./torch-names.json";

const ALIASES = { F: "torch.nn.functional", "nn.functional": "torch.nn.functional", nn: "torch.nn" };
// Whatever else stands before a dot is most likely a tensor.
const NOT_TENSORS = new Set(["self", "np", "numpy", "math"]);

export function completeTorch(context) {
  const typed = context.matchBefore(/[\w.]*[\w)\]]\.\w*/);
  const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
  if (!typed || /String|Comment|Number/.test(inside)) return null;
  const dot = typed.text.lastIndexOf(".");
  const owner = typed.text.slice(0, dot);
  if (NOT_TENSORS.has(owner)) return null;
  const names = NAMES[ALIASES[owner] ?? owner] ?? NAMES["torch.Tensor"];
  return {
    from: typed.from + dot + 1,
    options: names.split(" ").map((label) => ({ label })),
    validFor: /^\w*$/,
  };
}
