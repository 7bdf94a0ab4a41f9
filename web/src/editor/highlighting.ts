// Colours for the dice language. They only guess at its tokens: meaning and errors come from Rust.

import {
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
  syntaxTree,
} from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { classHighlighter } from "@lezer/highlight";

export const KEYWORDS = [
  "output named function step result if else loop over while break set to",
  "roll each given draw from chance rest choose where otherwise minimise maximise",
  "secret show players as",
].flatMap((line) => line.split(" "));
export const ARITHMETIC = ["floor", "ceil", "round", "exact", "abs", "min", "max"];

const TOKENS: [RegExp, string | null][] = [
  [new RegExp(`^(${KEYWORDS.join("|")})(?![a-z])`), "keyword"],
  [new RegExp(`^(${ARITHMETIC.join("|")})(?=\\s*\\()`), "keyword"],
  // A die with its suffixes, such as 4d6kh3 or d10!!.
  [/^\d*(d|D(?=\d))(?![a-z])(\d+|%)?((kh|kl|k|dh|dl|ro|rr|cs|df|min|max|x|!(?!=))\d*)*/, "atom"],
  [/^(minimize|maximize|at least|up to)(?![a-z])/, "keyword"],
  [/^\d+(\.\d+)?(%(?![\w({[]))?/, "number"],
  [/^[A-Z_][A-Z_\d]*/, "variableName"],
  // A field may be any word.
  [/^\.\.|^\.[a-z]+/, null],
  [/^[a-z]+/, null],
];

/** The character that opened an unfinished comment or string. Either may span lines. */
interface State {
  delimiter?: string;
}

const dice = StreamLanguage.define<State>({
  startState: () => ({}),
  token,
  languageData: {
    commentTokens: { block: { open: "\\", close: "\\" } },
    closeBrackets: { brackets: ["(", "[", "{", '"'] },
  },
});

function token(stream: StringStream, state: State): string | null {
  const delimiter = (state.delimiter ??= stream.eat(/["\\]/) ?? undefined);
  if (delimiter === undefined) {
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  }
  if (stream.skipTo(delimiter)) {
    stream.next();
    state.delimiter = undefined;
  } else {
    stream.skipToEnd();
  }
  return delimiter === '"' ? "string" : "comment";
}

export const highlighting = [dice, syntaxHighlighting(classHighlighter)];

/** Whether this position is inside a comment or a string. */
export function isProse(state: EditorState, position: number): boolean {
  const isIn = (side: -1 | 1) =>
    /comment|string/.test(syntaxTree(state).resolveInner(position, side).name);
  // At the end of a line, only an unfinished one goes on.
  return isIn(-1) && (isIn(1) || !/["\\]/.test(state.sliceDoc(position - 1, position)));
}
