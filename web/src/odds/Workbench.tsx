import { useMemo, useState } from "preact/hooks";

import { Editor } from "../editor/Editor";
import { useLanguage, useNature } from "../editor/language";
import { Sliders } from "../editor/Sliders";
import { useEngine } from "../engine/useEngine";
import { Board } from "../play/Board";
import { usePlay } from "../play/usePlay";
import { ExampleMenu } from "../programs/ExampleMenu";
import { nameOf } from "../programs/names";
import { Notices } from "../programs/Notices";
import { NOTATIONS, type Program } from "../programs/program";
import { ProgramList } from "../programs/ProgramList";
import { Share } from "../programs/Share";
import type { OpenProgram, Workspace } from "../programs/Workspace";
import { useWidth } from "../widgets/useWidth";
import { CribSheet } from "./CribSheet";
import { Options } from "./Options";
import { Results } from "./Results";
import { Settings } from "./Settings";
import { shortcut } from "./shortcut";
import { Status } from "./Status";
import { useOdds } from "./useOdds";

/** The open program, and its odds or its game beside it. */
export function Workbench({ workspace, open }: { workspace: Workspace; open: OpenProgram }) {
  const { id, program } = open;
  const [engine, activity] = useEngine();
  const [results, width] = useWidth<HTMLDivElement>();
  const [isTyping, setTyping] = useState(false);
  const isPlay = program.view === "play";
  const odds = useOdds(engine, program, isPlay ? 0 : width, isTyping);
  const play = usePlay(program, isTyping);
  const { shown, showMore } = odds;
  const { latest, isBehind, runAgain } = isPlay ? play : odds;
  const work = isPlay ? play.activity : activity;
  const hasLanguage = useLanguage(latest?.ending.kind === "done" || work !== undefined);
  const nature = useNature(program, hasLanguage);

  const changing = (isTyped: boolean) => (part: Partial<Program>) => {
    setTyping(isTyped);
    workspace.change(part);
  };
  const [type, change] = [changing(true), changing(false)];

  // What was said of the last program stands through a short run of the next, but not a long one.
  const isSuperseded = isBehind && work !== undefined;
  const isOutdated =
    isSuperseded ||
    shown?.run !== odds.latest?.asked.run ||
    shown?.layout !== odds.latest?.asked.layout;
  const verdict = useMemo(() => {
    if (latest?.ending.kind !== "done" || isSuperseded) return undefined;
    const { script } = "asked" in latest ? latest.asked.run.question : latest.sitting.setup;
    return { text: script.text, messages: latest.ending.result.verdict.messages };
  }, [latest, isSuperseded]);
  const isOurs = program.notation === "oddsmith";
  const quicker = shortcut(program, nature);

  return (
    <div class="workbench">
      <div class="writing">
        <Notices workspace={workspace} open={open} />
        <section class="card program" aria-label="Your dice" tabIndex={-1}>
          <div class="toolbar">
            <ProgramList workspace={workspace} open={open} />
            <ExampleMenu text={program.text} />
            <Share program={program} />
          </div>
          <p class="note caption">
            {open.state === "unsaved" ? (
              "Your first edit saves this as a new program."
            ) : (
              <strong>{nameOf(open)}</strong>
            )}
            {workspace.library.isRefused && <strong class="refusal"> Not saved.</strong>}
            {!isOurs && ` Read as ${NOTATIONS[program.notation]}.`}
          </p>
          <Editor
            id={id}
            text={program.text}
            completes={isOurs}
            onChange={(text) => type({ text })}
            verdict={verdict}
          >
            {hasLanguage && isOurs && (
              <Sliders key={id} program={program} onChange={change} onType={type} />
            )}
          </Editor>
        </section>
        <div class="aids">
          <Options
            program={program}
            chooses={nature === "open" || nature === "secret"}
            onChange={change}
            onType={type}
          />
          <CribSheet notation={program.notation} />
        </div>
      </div>
      <section class="card results" aria-label="Results" tabIndex={-1} data-settled={!isBehind}>
        <Settings
          settings={program}
          isSearchable={nature === "open"}
          seats={play.scene?.seats ?? []}
          onChange={change}
        />
        <Status
          activity={work}
          ending={latest?.ending}
          isOutdated={!isPlay && isOutdated && (shown?.scene.finished ?? 0) > 0}
          onStop={isPlay ? play.stop : () => engine.stop()}
          onRunAgain={runAgain}
          instead={quicker && { label: quicker.label, onClick: () => change(quicker.settings) }}
        />
        {isPlay && play.scene && (
          <Board play={play} scene={play.scene} isVisit={open.state === "unsaved"} />
        )}
        <div ref={results} class="odds" hidden={isPlay} inert={isOutdated && shown !== undefined}>
          {shown && (
            <Results engine={engine} shown={shown} name={nameOf(open)} onShowMore={showMore} />
          )}
          {!latest && !activity && <p class="vacant">Loading…</p>}
        </div>
      </section>
    </div>
  );
}
