import { imageAddress } from "../widgets/Figure";

// The command line's own.
const SCALE = 2;
const MOST_PIXELS = 40_000_000;

/** An SVG as a PNG, unless it is too large for that. */
export async function toPng(svg: string): Promise<Blob | null> {
  const image = Object.assign(new Image(), { src: imageAddress(svg) });
  await image.decode();
  const [width, height] = [SCALE * image.naturalWidth, SCALE * image.naturalHeight];
  if (width * height > MOST_PIXELS) return null;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
