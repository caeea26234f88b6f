// Brings rendered heat maps to life, however they enter the page.
import { element } from "../design/dom.js";
import { HeatMap } from "./heat-map.js";
import { number, termsBehind, workedSum } from "./window.js";

class TensorComparison extends HTMLElement {
  connectedCallback() {
    // Most cases are never opened, and the first should be on screen at once.
    const details = this.closest("details");
    if (details.open) this.awaken();
    else details.addEventListener("toggle", () => this.awaken(), { once: true });
  }

  awaken() {
    const figures = [...this.querySelectorAll(".heat-map")].map((figure) => new HeatMap(figure));
    this.maps = Object.fromEntries(figures.map((map) => [map.role, map]));
    this.outputs = figures.filter(({ role }) => ["expected", "actual", "difference"].includes(role));
    this.wrong = JSON.parse(this.dataset.wrong);
    this.window = JSON.parse(this.dataset.window);
    this.classList.add("live");
    for (const control of this.querySelectorAll("select")) control.hidden = false;
    if (this.wrong.length) this.offerCells();
  }

  offerCells() {
    this.readout = this.querySelector(".heat-readout");
    this.picker = this.querySelector(".heat-toolbar select");
    this.picker?.addEventListener("change", () => {
      const start = this.picker.selectedIndex * this.maps.expected.planeSize;
      const inPlane = (index) => index >= start && index < start + this.maps.expected.planeSize;
      this.choose(this.wrong.find(inPlane) ?? start);
    });
    for (const map of this.outputs) map.onCellClick((index) => this.choose(index));
    for (const button of this.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.choose(this.wrongCellAfter(Number(button.dataset.step))));
    }
    this.choose(this.wrong[0]);
    this.readout.parentElement.hidden = false;
  }

  wrongCellAfter(step) {
    const inOrder = step > 0 ? this.wrong : this.wrong.toReversed();
    return inOrder.find((index) => (index - this.chosen) * step > 0) ?? inOrder[0];
  }

  choose(index) {
    this.chosen = index;
    const { expected, actual } = this.maps;
    for (const map of this.outputs) map.choose(index);
    if (this.picker) this.picker.selectedIndex = Math.floor(index / expected.planeSize);
    const position = expected.positionOf(index);
    const values = `expected ${number(expected.values[index], 6)}, yours ${number(actual.values[index], 6)}`;
    const title = element("strong", {}, position.length ? `Cell [${position.join(", ")}]: ` : "Value: ");
    this.readout.replaceChildren(element("p", {}, title, values), ...this.explain(position, index));
  }

  /** Lights up the input window behind a cell and returns the lines of its sum. */
  explain(position, index) {
    const { source, weight, expected } = this.maps;
    if (!source || (this.window.weight && !weight)) return [];
    const behind = termsBehind(position, this.window, this.maps);
    const lines = workedSum(behind, this.window.operation, expected.values[index]);
    source.light(lines.length ? behind.channels : []);
    weight?.show(behind.firstWeightPlane);
    return lines;
  }
}

customElements.define("tensor-comparison", TensorComparison);
