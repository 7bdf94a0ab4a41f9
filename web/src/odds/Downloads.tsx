import { useState } from "preact/hooks";

import type { FileFormat } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import type { Asked } from "./useOdds";

const MEDIA_TYPES: Record<FileFormat, string> = {
  csv: "text/csv",
  json: "application/json",
  svg: "image/svg+xml",
};
/** How long the browser gets to start saving a file, in milliseconds. */
const GRACE = 60_000;

export function Downloads({ engine, asked }: { engine: Engine; asked: Asked }) {
  const [refusal, setRefusal] = useState<{ asked: Asked; reason: string }>();

  async function download(format: FileFormat) {
    const ending = await engine.request("saveOdds", asked.question, asked.layout, format);
    setRefusal(ending.kind === "failed" ? { asked, reason: ending.reason } : undefined);
    if (ending.kind === "done") save(`odds.${format}`, MEDIA_TYPES[format], ending.result);
  }

  return (
    <>
      <div class="downloads">
        <span class="note" aria-hidden="true">
          Download
        </span>
        {(Object.keys(MEDIA_TYPES) as FileFormat[]).map((format) => (
          <button key={format} onClick={() => void download(format)}>
            <span class="unseen">Download </span>
            {format.toUpperCase()}
          </button>
        ))}
      </div>
      <p class="refusal" role="alert">
        {refusal?.asked === asked && `Not saved: ${refusal.reason}`}
      </p>
    </>
  );
}

function save(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), GRACE);
}
