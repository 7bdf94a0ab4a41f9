/** What a first visit opens with. */
export const WELCOME = String.raw`\ Three ways to roll an ability score \
output 3d6 named "3d6"
output 4d6kh3 named "Best three of 4d6"
output 2d6 + 6 named "2d6 + 6"
`;

const PROGRAMS = Object.entries(
  import.meta.glob<string>("../../../examples/*.dice", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);

/** The project's examples. Each opens with its title, in a comment. */
export const EXAMPLES = PROGRAMS.map(([path, text]) => ({
  title: text.split("\\")[1]?.trim() ?? path,
  text,
})).sort((a, b) => a.title.localeCompare(b.title, "en"));
