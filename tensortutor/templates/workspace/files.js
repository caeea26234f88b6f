// The File menu. Whatever replaces the editor's text can be undone.
import { api, request } from "../design/api.js";
import { byId, download, element, tell } from "../design/dom.js";
import { button } from "../design/widgets.js";

/** Returns `replace(text, announcement)`. `text` may be a promise. */
export function offerFiles({ slug, starter, editor, keeper }) {
  const notice = byId("file-notice");

  function say(tone, text, ...buttons) {
    const dismiss = button("Dismiss", () => (tell(notice, ""), editor.focus()));
    notice.className = `notice ${tone}`;
    tell(notice, element("div", { class: "row" }, element("span", {}, text), ...buttons, dismiss));
  }

  async function replace(promised, announcement) {
    try {
      const text = await promised;
      const previous = editor.text;
      await keeper.replace(text);
      say("info", announcement, button("Undo", () => replace(previous, "Your earlier code is back.")));
      editor.focus();
    } catch (error) {
      say("error", `Your code was left as it is. ${error.message}`);
    }
  }

  const picker = byId("file");
  byId("upload").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (!file) return;
    await replace(api("POST", "/programs", file).then(({ code }) => code), `Loaded ${file.name}.`);
    // Or choosing the same file again would be no change.
    picker.value = "";
  });
  byId("reset").addEventListener("click", () => replace(starter, "Reset to the starter."));

  // Python cannot import a name with a hyphen.
  const stem = slug.replaceAll("-", "_");
  // Made here, so that it works with no connection.
  byId("download-py").addEventListener("click", () => download(new Blob([editor.text], { type: "text/x-python" }), `${stem}.py`));
  byId("download-ipynb").addEventListener("click", async () => {
    try {
      const response = await request("POST", `/api/v1/problems/${slug}/notebook`, { code: editor.text });
      download(await response.blob(), `${stem}.ipynb`);
    } catch (error) {
      say("error", error.message);
    }
  });

  return replace;
}
