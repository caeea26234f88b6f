// An editor for each of the problem's files, behind tabs.
import { byId } from "../../design/dom.js";
import { createEditor } from "../../editor/editor.js";

export const showPanel = (id) => byId(`${id}-tab`).click();

export function createFiles(texts, onChange) {
  const editors = new Map();
  for (const panel of document.querySelectorAll("[data-file]")) {
    const name = panel.dataset.file;
    const language = name.endsWith(".py") ? "python" : "text";
    const options = { text: texts[name] ?? "", label: name, language, onChange: () => onChange(name) };
    editors.set(name, createEditor(panel.querySelector(".authoring-editor"), options));
  }

  return {
    text: (name) => editors.get(name).text,

    get all() {
      return Object.fromEntries([...editors].map(([name, { text }]) => [name, text]));
    },

    set all(others) {
      for (const [name, editor] of editors) editor.text = others[name] ?? "";
    },

    /** Counts the defects on each file's tab, and shows them at their lines. */
    mark(defects) {
      for (const [name, editor] of editors) {
        const own = defects.filter(({ file }) => file === name);
        const tab = byId(`file-${name}-tab`);
        if (own.length) tab.dataset.defects = own.length;
        else delete tab.dataset.defects;
        editor.markErrors(own.filter(({ line }) => line));
      }
    },

    open({ file, line }) {
      if (!editors.has(file)) return;
      showPanel(`file-${file}`);
      editors.get(file).goToLine(line ?? 1);
    },
  };
}
