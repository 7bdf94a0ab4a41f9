/** The pages of `docs/` that are on the site, by file name. */
export const PAGES: Record<string, string> = {
  tutorial: "Tutorial",
  language: "The dice language",
  rules: "Rules of games",
  pieces: "Pieces and steps",
  fractions: "Chances and fractions",
  choices: "Choices",
  secrets: "Secrets and players",
  play: "Playing, cards and search",
  sweeps: "Sweeps",
  tabletops: "Tabletops",
  odds: "Views and methods",
  output: "Output",
};
