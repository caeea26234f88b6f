// Rows as people paste them: from a spreadsheet, a PyTorch printout, a Python list or plain text.

const withoutOuterBlankLines = (text) => text.replace(/^([ \t]*\r?\n)+|(\r?\n[ \t]*)+$/g, "");

/** Only tabs and line ends divide a table's cells, because a shape holds commas and spaces. */
export function splitTable(text) {
  return withoutOuterBlankLines(text)
    .split(/\r\n?|\n/)
    .map((line) => line.split("\t").map((cell) => cell.trim()));
}

export function splitNumbers(text) {
  if (text.includes("[")) {
    const lists = [...text.matchAll(/\[([^[\]]*)\]/g)];
    if (lists.length) return lists.map(([, list]) => list.split(/[\s,]+/).filter(Boolean));
  }
  if (text.includes("\t")) return splitTable(text);
  const lines = splitTable(text).map(([line]) => line).filter(Boolean);
  // A comma between digits is a decimal comma, unless nothing else could divide the cells.
  const commasDivide =
    !lines.some((line) => /[\s;]/.test(line)) &&
    lines.some((line) => /,.*,|,[-−]|\..*,|,.*\./.test(line) || (lines.length > 1 && line.includes(",")));
  return lines.map((line) => line.split(commasDivide ? "," : /,?[\s;|]+|,$/).filter(Boolean));
}
