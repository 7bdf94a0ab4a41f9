import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState } from "@codemirror/state";
import * as codemirror from "@codemirror/view";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Message, Place } from "../../wasm/oddsmith_web";
import { difference } from "../difference";
import { passOverClosers } from "./closers";
import { completion } from "./completion";
import { highlighting } from "./highlighting";
import { followed, isFollowed, undoHistory } from "./history";
import { MessageList } from "./MessageList";

const { EditorView } = codemirror;

const completing = new Compartment();
const EXTENSIONS = [
  highlighting,
  completing.of([]),
  passOverClosers,
  undoHistory,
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
  /** Which program this is. Each has an undo history of its own. */
  id: string;
  text: string;
  /** Whether names are completed. A tabletop has none. */
  completes: boolean;
  /** Only its first value counts. */
  onChange: (text: string) => void;
  /** What there is to say about a version of the text, which may be out of date. */
  verdict: { text: string; messages: Message[] } | undefined;
  /** What stands above the messages, and so keeps still as they come and go. */
  children: ComponentChildren;
}

export function Editor({ id, text, completes, onChange, verdict, children }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const [{ view, extensions, shelved }] = useState(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some(isFollowed)) onChange(state.doc.toString());
    });
    const extensions = [EXTENSIONS, listener];
    const view = new EditorView({ doc: text, extensions });
    return { view, extensions, shelved: new Map<string, EditorState>() };
  });
  const shownIdRef = useRef(id);

  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    if (id !== shownIdRef.current) {
      shelved.set(shownIdRef.current, view.state);
      view.setState(shelved.get(id) ?? EditorState.create({ doc: text, extensions }));
    }
    shownIdRef.current = id;
    const before = view.state.doc.toString();
    if (text === before) return;
    view.dispatch({ changes: difference(before, text), annotations: followed.of(true) });
  }, [view, extensions, shelved, id, text]);

  useLayoutEffect(() => {
    view.dispatch({ effects: completing.reconfigure(completes ? completion : []) });
  }, [view, id, completes]);

  useLayoutEffect(() => {
    if (verdict && verdict.text !== view.state.doc.toString()) return;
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
      {children}
      <div aria-live="polite">
        <MessageList messages={verdict?.messages ?? []} onReveal={reveal} />
      </div>
    </>
  );
}
