/** How long the browser gets to start saving a file, in milliseconds. */
const GRACE = 60_000;

/** Hands a file to the user. */
export function saveFile(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), GRACE);
}
