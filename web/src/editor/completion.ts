// Completes variables, functions and keywords.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { type Command, keymap } from "@codemirror/view";

import type { Vocabulary } from "../../wasm/oddsmith_web";
import { ARITHMETIC, isProse, KEYWORDS } from "./highlighting";
import { vocabulary } from "./language";

const acceptFirst: Command = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) &&
  acceptCompletion(view);

export const completion = [
  // What was typed may be whole, as `4dF` is. So Enter takes only what the arrow keys have chosen.
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  // Tab does nothing else, so that the keyboard can always leave.
  keymap.of([{ key: "Tab", run: acceptFirst }]),
];

function complete(context: CompletionContext): CompletionResult | null {
  if (isProse(context.state, context.pos)) return null;
  const call = context.matchBefore(/\[[a-z ]*/);
  // One letter is more likely a die than the start of a word.
  const word = context.matchBefore(
    context.explicit ? /[A-Z_][A-Z_\d]*|\b[a-z]*/ : /[A-Z_][A-Z_\d]*|\b[a-z]{2,}/,
  );
  const typed = call ? call.text.slice(1).trimStart() : word?.text;
  if (typed === undefined && !context.explicit) return null;

  const known = vocabulary(context.state.doc.toString());
  if (!known) return null;
  const offers = call ? calls(known, "", "") : words(known);
  if (offers.some(({ label }) => label === typed)) return null;
  const options = offers.filter(({ label }) => label.startsWith(typed ?? ""));
  return { from: context.pos - (typed ?? "").length, options, filter: false };
}

function words(known: Vocabulary): Completion[] {
  return [
    ...known.variables.map((label) => ({ label })),
    ...KEYWORDS.map((label) => ({ label })),
    ...["at least", "up to"].map((label) => ({ label })),
    ...ARITHMETIC.map((label) => snippetCompletion(`${label}(\${})`, { label })),
    ...calls(known, "[", "]"),
  ];
}

/** Tab moves from one parameter to the next. */
function calls({ functions, builtins }: Vocabulary, before: string, after: string): Completion[] {
  const call = (detail: string) => (label: string) =>
    snippetCompletion(before + label.replace(/[A-Z_][A-Z_\d]*/g, "${$&}") + after, {
      label,
      detail,
    });
  return [...functions.map(call("yours")), ...builtins.map(call("built in"))];
}
