/** NaN unless the text is a decimal or a fraction. An empty cell is 0. */
export function readNumber(text) {
  const [top, bottom = "1", ...more] = text.replace("−", "-").replace(",", ".").split("/");
  const value = Number(top) / Number(bottom);
  return Number.isFinite(value) && !more.length ? value : NaN;
}

export function writeNumber(value) {
  return String(Number(value.toFixed(2))).replace("-", "−").replace("Infinity", "∞");
}

/** For use inside a sum or a product, where a bare minus sign would mislead. */
export const writeTerm = (value) => (value < 0 ? `(${writeNumber(value)})` : writeNumber(value));
