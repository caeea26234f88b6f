// The arithmetic behind one output cell.

import { range } from "../../cells/grid.js";
import { element } from "../../design/dom.js";
import { writeNumber, writeTerm } from "./numbers.js";

export function working(layer, values, result) {
  const { operation, size, weights } = layer;
  const products = values.map((value, index) => value * weights[index]);
  const terms = values.map((value, index) =>
    operation === "convolution"
      ? `${writeTerm(value)} × ${writeTerm(weights[index])} = ${writeNumber(products[index])}`
      : writeNumber(value),
  );
  const rows = range(size).map((row) =>
    element("tr", {}, ...terms.slice(row * size, (row + 1) * size).map((term) => element("td", {}, element("span", {}, term)))),
  );
  const total = {
    convolution: products.map(writeTerm).join(" + "),
    max: `max(${values.map(writeNumber).join(", ")})`,
    average: `(${values.map(writeTerm).join(" + ")}) / ${values.length}`,
  }[operation];
  return {
    table: element("table", { class: "cells terms" }, element("tbody", {}, ...rows)),
    line: [`${total} = `, element("strong", {}, writeNumber(result))],
  };
}
