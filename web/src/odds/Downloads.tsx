import { useState } from "preact/hooks";

import type { FileFormat } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import { saveFile } from "../files";
import { shortened } from "../programs/names";
import { Refusal } from "../widgets/Refusal";
import { toPng } from "./png";
import type { Shown } from "./useOdds";

interface Kind {
  label: string;
  format: FileFormat;
  extension: string;
  type: string;
}

const KINDS: Kind[] = [
  { label: "PNG", format: "svg", extension: "png", type: "image/png" },
  { label: "SVG", format: "svg", extension: "svg", type: "image/svg+xml" },
  { label: "CSV", format: "csv", extension: "csv", type: "text/csv" },
  { label: "JSON", format: "json", extension: "json", type: "application/json" },
  { label: "Markdown", format: "markdown", extension: "md", type: "text/markdown" },
  { label: "AnyDice CSV", format: "anydice-csv", extension: "csv", type: "text/csv" },
  { label: "Best play", format: "choices-csv", extension: "csv", type: "text/csv" },
  { label: "Cards", format: "choices-svg", extension: "png", type: "image/png" },
];
const TOO_LARGE = "this is too large for a PNG. The SVG has no limit.";

/** `name` is the program's. */
export function Downloads({ engine, shown, name }: { engine: Engine; shown: Shown; name: string }) {
  const [refusal, setRefusal] = useState<{ shown: Shown; reason: string }>();
  const { run, layout, scene } = shown;
  const isOffered = ({ format }: Kind) =>
    format === "anydice-csv"
      ? scene.exportable
      : !format.startsWith("choices") || scene.strategy.sheets.length > 0;

  async function download({ format, extension, type }: Kind) {
    const ending = await engine.request("saveOdds", run, layout, format);
    setRefusal(ending.kind === "failed" ? { shown, reason: ending.reason } : undefined);
    if (ending.kind !== "done") return;
    const text = ending.result;
    const content =
      extension === "png" ? await toPng(text).catch(() => null) : new Blob([text], { type });
    if (content) saveFile(`${stem([name, ...contents(shown, format)])}.${extension}`, content);
    else setRefusal({ shown, reason: TOO_LARGE });
  }

  return (
    <div class="downloads">
      <span class="note" aria-hidden="true">
        Download
      </span>
      {KINDS.filter(isOffered).map((kind) => (
        <button key={kind.label} onClick={() => void download(kind)}>
          <span class="unseen">Download </span>
          {kind.label}
        </button>
      ))}
      <Refusal reason={refusal?.shown === shown ? `Not saved: ${refusal.reason}` : undefined} />
    </div>
  );
}

/** What a file holds, in words for its name. */
function contents({ run, layout, scene }: Shown, format: FileFormat): string[] {
  if (format.startsWith("choices")) return ["best play"];
  const { kind } = run.question.method;
  return [
    layout.view === "normal" ? "odds" : layout.view,
    layout.transpose && layout.view !== "summary" ? "transposed" : "",
    kind === "rounded" ? "" : kind,
    format === "anydice-csv" ? "anydice" : "",
    scene.verdict.ending === "finished" ? "" : "unfinished",
  ];
}

/** The letters and digits of some `words` in lower case, with a hyphen for whatever stood between. */
function stem(words: string[]): string {
  const slug = (text: string) => (text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-");
  return slug(words.map((text) => shortened(slug(text))).join("-"));
}
