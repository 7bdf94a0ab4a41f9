import { Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

import { isProse } from "./highlighting";

const OPENERS: Partial<Record<string, string>> = { "}": "{", "]": "[", ")": "(" };

/**
 * Typing a closing bracket passes over the next one, if none is missing.
 * CodeMirror's own rule forgets a bracket that it put in as soon as the cursor leaves the line.
 */
export const passOverClosers = Prec.high(
  EditorView.inputHandler.of((view, from, to, closer) => {
    const [{ doc }, opener] = [view.state, OPENERS[closer]];
    if (!opener || from !== to || isProse(view.state, from)) return false;
    const text = doc.toString();
    const next = from + text.slice(from).search(/\S|$/);
    if (text[next] !== closer || text.split(opener).length > text.split(closer).length)
      return false;

    // A line that was begun only for the bracket is not needed.
    const [line, nextLine] = [doc.lineAt(from), doc.lineAt(next)];
    const changes = view.state.changes(
      line.text.trim() ? [] : { from: line.from, to: nextLine.from },
    );
    const selection = { anchor: changes.mapPos(next + 1) };
    view.dispatch({ changes, selection, scrollIntoView: true, userEvent: "input.type" });
    return true;
  }),
);
