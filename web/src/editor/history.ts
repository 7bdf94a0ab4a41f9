import { history } from "@codemirror/commands";
import { Annotation, StateField, type Transaction } from "@codemirror/state";

/** Marks a change that came from a slider or another tab, and so is no news to the page. */
export const followed = Annotation.define<true>();

export function isFollowed(transaction: Transaction): boolean {
  return transaction.annotation(followed) ?? false;
}

const wasFollowed = StateField.define({
  create: () => false,
  update: (was, transaction) => (transaction.docChanged ? isFollowed(transaction) : was),
});

/** Undo takes back a whole drag of a slider, but never the typing before or after it too. */
export const undoHistory = [
  wasFollowed,
  history({
    joinToEvent: (transaction, isAdjacent) =>
      isAdjacent && isFollowed(transaction) === transaction.startState.field(wasFollowed),
  }),
];
