// The user's own sheet, kept by the browser between visits.

import { WELCOME } from "./examples";
import { plainSheet, type Sheet, sheetFromJson, sheetToJson } from "./sheet";

const KEY = "oddsmith.draft.v1";

export function loadDraft(): Sheet {
  try {
    return sheetFromJson(localStorage.getItem(KEY) ?? "");
  } catch {
    // There is none yet, or the browser allows no storage.
    return plainSheet(WELCOME);
  }
}

/** Says whether the browser kept it. */
export function saveDraft(sheet: Sheet): boolean {
  try {
    localStorage.setItem(KEY, sheetToJson(sheet));
    return true;
  } catch {
    return false;
  }
}
