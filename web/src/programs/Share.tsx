import { useState } from "preact/hooks";

import { writeLink } from "./link";
import type { Program } from "./program";

export function Share({ program }: { program: Program }) {
  const [shared, setShared] = useState<{ program: Program; address: string; isCopied: boolean }>();
  const current = shared?.program === program ? shared : undefined;

  async function share() {
    const address = new URL(`#${await writeLink(program)}`, location.href).href;
    setShared({ program, address, isCopied: await copy(address) });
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

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The browser said no, or the page isn't served over HTTPS.
    return false;
  }
}
