import { useMemo } from "preact/hooks";

import type { Message, OddsScene } from "../../wasm/oddsmith_web";
import type { Ending } from "../engine/Engine";
import { useEngine } from "../engine/useEngine";
import type { Route } from "../route";
import { CribSheet } from "./CribSheet";
import { DeskNotice } from "./DeskNotice";
import { Editor } from "./Editor";
import { ExampleMenu } from "./ExampleMenu";
import { Results } from "./Results";
import { Settings, simulation } from "./Settings";
import { Share } from "./Share";
import type { Sheet } from "./sheet";
import { Status } from "./Status";
import { type Desk, useDesk } from "./useDesk";
import { useOdds } from "./useOdds";

export function OddsTab({ route }: { route: Route }) {
  const { desk, change, openAsDraft, openExample } = useDesk(route);
  if (!desk) return null;
  return (
    <>
      <DeskNotice desk={desk} onOpenAsDraft={openAsDraft} />
      <Workbench desk={desk} onChange={change} onExample={openExample} />
    </>
  );
}

interface Props {
  desk: Desk;
  onChange: (part: Partial<Sheet>) => void;
  onExample: (program: string) => void;
}

function Workbench({ desk: { sheet, edition }, onChange, onExample }: Props) {
  const [engine, activity] = useEngine();
  const { latest, shown, isBehind, runAgain, showMore } = useOdds(engine, sheet);
  // What was said of the last program stands through a short run of the next, but not a long one.
  const isSuperseded = isBehind && activity !== undefined;
  const isOutdated = isSuperseded || shown?.question !== latest?.question;
  const verdict = useMemo(
    () =>
      latest && !isSuperseded
        ? { program: latest.question.program, messages: messages(latest.ending) }
        : undefined,
    [latest, isSuperseded],
  );

  return (
    <div class="workbench">
      <div class="writing">
        <section class="card program" aria-label="Your dice">
          <div class="toolbar">
            <ExampleMenu program={sheet.program} onChoose={onExample} />
            <Share sheet={sheet} />
          </div>
          <Editor
            key={edition}
            program={sheet.program}
            onChange={(program) => onChange({ program })}
            verdict={verdict}
          />
        </section>
        <CribSheet />
      </div>
      <section class="card results" aria-label="Results" data-settled={!isBehind}>
        <Settings sheet={sheet} onChange={onChange} />
        <Status
          activity={activity}
          ending={latest?.ending}
          isOutdated={isOutdated && shown !== undefined}
          onStop={() => engine.stop()}
          onRunAgain={runAgain}
          onSimulate={
            sheet.method.kind === "simulated" ? undefined : () => onChange({ method: simulation() })
          }
        />
        {!latest && !activity && <p class="vacant">Loading…</p>}
        {shown && (
          <div class="odds" inert={isOutdated}>
            <Results engine={engine} shown={shown} onShowMore={showMore} />
          </div>
        )}
      </section>
    </div>
  );
}

function messages(ending: Ending<OddsScene>): Message[] {
  if (ending.kind === "stopped") return [];
  if (ending.kind === "failed") {
    return [{ severity: "error", text: ending.reason, help: null, place: null }];
  }
  const { failure, remarks } = ending.result;
  return failure ? [failure, ...remarks] : remarks;
}
