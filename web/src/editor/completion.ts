// Completes variables, functions and keywords.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";

import type { Vocabulary } from "../../wasm/oddsmith_web";
import { ARITHMETIC, isProse, KEYWORDS } from "./highlighting";
import { vocabulary } from "./language";

export const completion = autocompletion({ override: [complete], icons: false });

function complete(context: CompletionContext): CompletionResult | null {
  if (isProse(context.state, context.pos)) return null;
  const call = context.matchBefore(/\[[a-z ]*/);
  // One letter is more likely a die than the start of a word.
  const word = context.matchBefore(context.explicit ? /[A-Z_]+|\b[a-z]*/ : /[A-Z_]+|\b[a-z]{2,}/);
  const typed = call ? call.text.slice(1).trimStart() : word?.text;
  if (typed === undefined && !context.explicit) return null;

  const known = vocabulary(context.state.doc.toString());
  if (!known) return null;
  const offers = call ? calls(known, "", "") : words(known);
  // Enter after a name that is already whole must start a new line.
  if (offers.some(({ label }) => label === typed)) return null;
  const options = offers.filter(({ label }) => label.startsWith(typed ?? ""));
  return { from: context.pos - (typed ?? "").length, options, filter: false };
}

function words(known: Vocabulary): Completion[] {
  return [
    ...known.variables.map((label) => ({ label })),
    ...KEYWORDS.map((label) => ({ label })),
    ...ARITHMETIC.map((label) => snippetCompletion(`${label}(\${})`, { label })),
    ...calls(known, "[", "]"),
  ];
}

/** Tab moves from one parameter to the next. */
function calls({ functions, builtins }: Vocabulary, before: string, after: string): Completion[] {
  const call = (detail: string) => (label: string) =>
    snippetCompletion(before + label.replace(/[A-Z_]+/g, "${$&}") + after, { label, detail });
  return [...functions.map(call("yours")), ...builtins.map(call("built in"))];
}
