import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import * as codemirror from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Message, Place } from "../../wasm/oddsmith_web";
import { highlighting } from "./highlighting";
import { MessageList } from "./MessageList";

const { EditorView } = codemirror;

// Tab is left unbound, so that the keyboard can always leave.
const EXTENSIONS = [
  highlighting,
  history(),
  bracketMatching(),
  closeBrackets(),
  codemirror.lineNumbers(),
  codemirror.highlightSpecialChars(),
  codemirror.placeholder("Try 2d6 + 3"),
  codemirror.keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
];

interface Props {
  /** Only the first value of this and of `onChange` counts: from then on the editor owns the text. */
  program: string;
  onChange: (program: string) => void;
  /** What there is to say about a version of the program, which may be out of date. */
  verdict: { program: string; messages: Message[] } | undefined;
}

export function Editor({ program, onChange, verdict }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [view] = useState(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange(state.doc.toString());
    });
    return new EditorView({ doc: program, extensions: [EXTENSIONS, listener] });
  });

  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    if (verdict && verdict.program !== view.state.doc.toString()) return;
    const underlines = (verdict?.messages ?? []).flatMap(({ place, severity, text }) =>
      place ? [{ from: place.from, to: place.to, severity, message: text }] : [],
    );
    view.dispatch(setDiagnostics(view.state, underlines));
  }, [view, verdict]);

  function reveal({ from, to }: Place) {
    const within = (offset: number) => Math.min(offset, view.state.doc.length);
    view.dispatch({ selection: { anchor: within(from), head: within(to) }, scrollIntoView: true });
    view.focus();
  }

  return (
    <>
      <div ref={parent} class="editor" />
      <div aria-live="polite">
        <MessageList messages={verdict?.messages ?? []} onReveal={reveal} />
      </div>
    </>
  );
}
