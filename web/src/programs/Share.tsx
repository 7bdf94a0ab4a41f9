import { useState } from "preact/hooks";

import { writeLink } from "./link";
import type { Program } from "./program";

export function Share({ program }: { program: Program }) {
  const [shared, setShared] = useState<{ program: Program; address: string; isCopied: boolean }>();
  const current = shared?.program === program ? shared : undefined;

  async function share() {
    const address = writeLink(program).then((link) => new URL(`#${link}`, location.href).href);
    const isCopied = await copy(address);
    setShared({ program, address: await address, isCopied });
  }

  return (
    <>
      <button class="primary" onClick={() => void share()}>
        Share
      </button>
      <div class="shared">
        <p class="note" role="status">
          {current && (current.isCopied ? "Link copied." : "Copy this link.")}
          {current && " It holds the whole program."}
        </p>
        {current && (
          <input
            type="text"
            readOnly
            aria-label="Share link"
            value={current.address}
            onFocus={(event) => event.currentTarget.select()}
          />
        )}
      </div>
    </>
  );
}

/** Safari lets a page copy only during the click, and Firefox has no `ClipboardItem` before 127. */
async function copy(text: Promise<string>): Promise<boolean> {
  const blob = text.then((it) => new Blob([it], { type: "text/plain" }));
  try {
    await (typeof ClipboardItem === "undefined"
      ? navigator.clipboard.writeText(await text)
      : navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]));
    return true;
  } catch {
    // The browser said no, or the page isn't served over HTTPS.
    return false;
  }
}
