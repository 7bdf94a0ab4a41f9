declare module "virtual:manual" {
  /** The HTML of each page, as `web/manual.ts` makes it. */
  const pages: Record<string, string>;
  export default pages;
}
