// The explorer's layer, applied to each colour of a picture. The picture never leaves the browser.

import { range } from "../../cells/grid.js";
import { outputSize, refusal, slide, sum } from "./windows.js";

const LONGEST_SIDE = 200;
const MID_GREY = 128;

/** A scene with edges in every direction, and stripes fine enough to blur. */
export function drawScene(canvas) {
  Object.assign(canvas, { width: 200, height: 140 });
  const pen = canvas.getContext("2d");
  const fill = (colour, path) => {
    pen.fillStyle = colour;
    pen.fill(new Path2D(path));
  };
  const sky = pen.createLinearGradient(0, 0, 0, 110);
  sky.addColorStop(0, "#4f8fdd");
  sky.addColorStop(1, "#cfe4f7");
  fill(sky, "M0 0H200V140H0Z");
  fill("#ffd54a", "M150 28a16 16 0 1 0 32 0a16 16 0 1 0-32 0");
  fill("#66728f", "M70 108L126 44L156 82L172 66L200 98V108Z");
  fill("#3f8a4d", "M0 106H200V140H0Z");
  fill("#f0e2c4", "M22 66H92V120H22Z");
  fill("#a8392f", "M14 66L57 30L100 66Z");
  fill("#4a3326", "M32 88H48V120H32Z");
  fill("#27456b", "M60 78h10v10h-10zM72 78h10v10h-10zM60 90h10v10h-10zM72 90h10v10h-10z");
  for (const post of range(14)) fill("#fafafa", `M${108 + 6 * post} 108h3v22h-3z`);
}

/** Rejects if the browser cannot decode the file. */
export async function drawFile(canvas, file) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(picture.width, picture.height));
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  picture.close();
}

/** Draws the result on `target`, and returns a caption for it. */
export function filterPicture(source, target, layer) {
  const { width, height } = source;
  const refused = refusal(layer, height, width);
  target.hidden = Boolean(refused);
  if (refused) return refused;
  const { data } = source.getContext("2d").getImageData(0, 0, width, height);
  const colours = range(3).map((colour) =>
    slide(range(height).map((y) => range(width).map((x) => data[4 * (y * width + x) + colour])), layer).flat(),
  );
  const result = new ImageData(
    ...[width, height].map((side) => outputSize(side, layer.size, layer.padding, layer.stride)),
  );
  // Weights that add up to 0 give as many negative outputs as positive ones.
  const signed = layer.operation === "convolution" && Math.abs(sum(layer.weights)) < 1e-9;
  result.data.forEach((_, index) => {
    result.data[index] = index % 4 === 3 ? 255 : colours[index % 4][index >> 2] + (signed ? MID_GREY : 0);
  });
  Object.assign(target, { width: result.width, height: result.height });
  target.getContext("2d").putImageData(result, 0, 0);
  return `Output, ${result.height}×${result.width}${signed ? ". Grey is 0, lighter is positive, darker is negative." : ""}`;
}
