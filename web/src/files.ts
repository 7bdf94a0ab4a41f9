/** How long the browser gets to start saving a file, in milliseconds. */
const GRACE = 60_000;
const LONGEST_STEM = 60;

/** Hands a file to the user. Its name is made of the `words`. */
export function saveFile(words: string[], extension: string, content: Blob): void {
  const stems = words.map((text) => Array.from(slug(text)).slice(0, LONGEST_STEM).join(""));
  const name = slug(stems.join("-")) || "untitled";
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), GRACE);
}

/** Its letters and digits in lower case, with one hyphen for whatever stood between them. */
function slug(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-");
}
