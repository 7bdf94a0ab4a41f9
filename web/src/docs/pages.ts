/** The pages of `docs/` that are on the site, by file name. */
export const PAGES: Record<string, string> = {
  tutorial: "Tutorial",
  language: "The dice language",
  rules: "Rules of games",
  choices: "Choices",
  sweeps: "Sweeps",
  tabletops: "Tabletops",
  odds: "Views and methods",
  output: "Output",
};
