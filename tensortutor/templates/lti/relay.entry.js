// Fetches the page that a navigation asked for, with the secret of the page around this one.

function secret() {
  try {
    return parent.document.querySelector("meta[name=csrf-token]").content;
  } catch {
    return null; // Another site is framing us.
  }
}

async function show(response) {
  const page = await response.text();
  if (response.redirected) history.replaceState(null, "", response.url + location.hash);
  document.open();
  addEventListener("load", () => document.getElementById(decodeURIComponent(location.hash.slice(1)))?.scrollIntoView());
  document.write(page);
  document.close();
}

async function save(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, encoded, plain] = /filename\*=utf-8''([^;]+)|filename="([^"]+)"/i.exec(disposition) ?? [];
  // The file belongs to the page around, which outlives this one.
  const link = parent.document.createElement("a");
  link.href = parent.URL.createObjectURL(await response.blob());
  link.download = encoded ? decodeURIComponent(encoded) : (plain ?? "");
  link.click();
  history.back();
}

async function relay() {
  if (!secret()) return document.body.append("Open TensorTutor from a link in your course.");
  const response = await fetch(location.href, { headers: { "X-CSRF-Token": secret() }, credentials: "omit" });
  if (response.headers.get("Content-Type")?.startsWith("text/html")) return show(response);
  return response.ok ? save(response) : document.body.append((await response.json()).detail);
}

relay().catch(() => {
  const again = document.createElement("button");
  again.append("Try again");
  again.addEventListener("click", () => location.reload());
  document.body.append("The server cannot be reached. ", again);
});
