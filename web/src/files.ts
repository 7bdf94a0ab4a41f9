/** How long the browser gets to start saving a file, in milliseconds. */
const GRACE = 60_000;
const LONGEST_STEM = 60;

/** Hands a file to the user. Its name is made of the `words`. */
export function saveFile(words: string[], extension: string, content: Blob): void {
  const stem = (text: string) => text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const parts = words.map((text) => Array.from(stem(text).join("-")).slice(0, LONGEST_STEM));
  const name = parts.flatMap((letters) => stem(letters.join(""))).join("-") || "untitled";
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), GRACE);
}
