// Bundles each templates/**/<name>.entry.js|css into static/, under a name that holds its hash,
// beside its compressed copies. static/manifest.json maps "<folder>/<name>.js" to that name.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "esbuild";

const TEMPLATES = "tensortutor/templates";
const STATIC = "tensortutor/static";
const COMPRESSORS = { ".br": brotliCompressSync, ".gz": (bytes) => gzipSync(bytes, { level: 9 }) };

const read = (file) => fs.readFileSync(file, "utf8");
const manifest = {};
const outputs = new Map();

function addHashed(name, contents) {
  const { name: stem, ext } = path.parse(name);
  manifest[name] = `${stem}-${createHash("sha256").update(contents).digest("hex").slice(0, 8)}${ext}`;
  outputs.set(manifest[name], contents);
}

function iconSprite() {
  const names = read(`${TEMPLATES}/design/icons.txt`).split(/\s+/).filter(Boolean);
  const symbols = [...new Set(names)].map((name) => {
    const [, shapes] = read(`node_modules/lucide-static/icons/${name}.svg`).match(/<svg[^>]*>(.*)<\/svg>/s);
    return `<symbol id="${name}" viewBox="0 0 24 24">${shapes.replace(/\s*\n\s*/g, "")}</symbol>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg">${symbols.join("")}</svg>`;
}

// The licences of the bundled code, fonts and icons ask to be passed on with them.
function licences(inputs) {
  const folders = inputs.map((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set([...folders.filter(Boolean), "node_modules/lucide-static"])]
    .sort()
    .map((folder) => `${folder.split("node_modules/").at(-1)}\n\n${read(`${folder}/LICENSE`)}`)
    .join("\n\n");
}

const { outputFiles, metafile } = await build({
  entryPoints: fs
    .readdirSync(TEMPLATES, { recursive: true })
    .filter((file) => /\.entry\.(js|css)$/.test(file))
    .map((file) => path.join(TEMPLATES, file)),
  outdir: STATIC,
  entryNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "file", ".png": "file" },
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  write: false,
  logLevel: "warning",
});

for (const file of outputFiles) outputs.set(path.basename(file.path), file.contents);
for (const [file, { entryPoint }] of Object.entries(metafile.outputs)) {
  if (entryPoint?.includes(".entry.")) {
    manifest[path.relative(TEMPLATES, entryPoint).replace(".entry.", ".")] = path.basename(file);
  }
}
addHashed("icons.svg", iconSprite());
addHashed("logo.svg", read(`${TEMPLATES}/design/logo.svg`));
addHashed("licences.txt", licences(Object.keys(metafile.inputs)));

fs.mkdirSync(STATIC, { recursive: true });
const wanted = new Set(["manifest.json"]);
function writeOnce(name, makeContents) {
  wanted.add(name);
  if (!fs.existsSync(`${STATIC}/${name}`)) fs.writeFileSync(`${STATIC}/${name}`, makeContents());
}
for (const [name, contents] of outputs) {
  writeOnce(name, () => contents);
  if (/\.(woff2|png)$/.test(name)) continue;
  for (const [suffix, compress] of Object.entries(COMPRESSORS)) {
    writeOnce(name + suffix, () => compress(contents));
  }
}
// Renamed into place, since a running server may be reading it.
fs.writeFileSync(`${STATIC}/manifest.new`, JSON.stringify(manifest, null, 2));
fs.renameSync(`${STATIC}/manifest.new`, `${STATIC}/manifest.json`);
for (const name of fs.readdirSync(STATIC)) {
  if (!wanted.has(name)) fs.rmSync(`${STATIC}/${name}`);
}
