import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import { element } from "../design/dom.js";

export const setErrors = StateEffect.define();
export const lineAt = (state, number) => state.doc.line(Math.max(1, Math.min(number, state.doc.lines)));

class Message extends WidgetType {
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return element("div", { class: "cm-errorMessage" }, this.text);
  }
}

function decorations(state, errors) {
  const firstOnItsLine = errors.filter(({ line }, index) => errors.findIndex((other) => other.line === line) === index);
  const ranges = firstOnItsLine.flatMap(({ line, message }) => {
    const { from, to } = lineAt(state, line);
    return [
      Decoration.line({ class: "cm-errorLine" }).range(from),
      Decoration.widget({ widget: new Message(message.replace(`Line ${line}: `, "")), block: true, side: 1 }).range(to),
    ];
  });
  return Decoration.set(ranges, true);
}

export const errorLines = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, state, docChanged }) {
    const errors = effects.find((effect) => effect.is(setErrors));
    if (errors) return decorations(state, errors.value);
    return docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});
