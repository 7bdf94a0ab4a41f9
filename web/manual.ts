// Builds the site's docs from those in docs/, with a link that opens each example.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { Marked, Renderer, type Token, type Tokens } from "marked";
import parseWords from "string-argv";
import type { Plugin } from "vite";

import { PAGES } from "./src/docs/pages.ts";
import { writeLink } from "./src/programs/link.ts";
import { programFrom } from "./src/programs/program.ts";

const MODULE = "virtual:manual";
const COMMAND = /^\$ oddsmith odds (.*)/;

const [FLAG, TEXT] = [{ type: "boolean" }, { type: "string" }] as const;
/** An example with any other option fails the build, as its link would ask another question. */
const OPTIONS = {
  ...{ view: TEXT, transpose: FLAG, exact: FLAG, simulate: TEXT, seed: TEXT, compare: FLAG },
  ...{ title: TEXT, "x-label": TEXT, digits: TEXT, range: TEXT, notation: TEXT, file: TEXT },
  // The page always offers these.
  ...{ choices: FLAG, explain: FLAG, format: TEXT },
  set: { ...TEXT, multiple: true },
} as const;

export const manual: Plugin = {
  name: "manual",
  resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
  async load(id) {
    if (id !== `\0${MODULE}`) return;
    const pages = Object.keys(PAGES).map(async (page) => [page, await render(page)]);
    return `export default ${JSON.stringify(Object.fromEntries(await Promise.all(pages)))}`;
  },
};

async function render(page: string): Promise<string> {
  const marked = new Marked();
  const tokens = marked.lexer(readFileSync(new URL(`../docs/${page}.md`, import.meta.url), "utf8"));
  const links = await exampleLinks(tokens);
  const usual = (renderer: Renderer) => Object.assign(new Renderer(), { parser: renderer.parser });
  marked.use({
    renderer: {
      heading({ depth, text, tokens }) {
        const id = `docs/${page}/${text
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-")}`;
        return `<h${depth + 1} id="${id}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
      },
      link({ href, tokens }) {
        const [, file = page, place] = /^(?:(.*)\.md)?(?:#(.*))?$/.exec(href) ?? [];
        const words = this.parser.parseInline(tokens);
        if (href.startsWith("https:")) return false;
        const isHere = /\.md|^#/.test(href) && Object.hasOwn(PAGES, file);
        return isHere ? `<a href="#docs/${file}${place ? `/${place}` : ""}">${words}</a>` : words;
      },
      table(token) {
        return `<div class="scroller" tabindex="0">${usual(this).table(token)}</div>`;
      },
      code(token) {
        const block = usual(this).code(token).replace("<pre>", '<pre tabindex="0">');
        const [link, number] = [links.get(token), [...links.keys()].indexOf(token) + 1];
        if (!link) return block;
        const open = `<a class="button" href="#${link}">Open<span class="unseen"> example ${number}</span></a>`;
        return `<div class="example" id="docs/${page}/example-${number}">${open}${block}</div>`;
      },
    },
  });
  return marked.parser(tokens, marked.defaults);
}

/** A command's `--file` is the last program before it. */
async function exampleLinks(tokens: Token[]): Promise<Map<Tokens.Code, string>> {
  const links = new Map<Tokens.Code, string>();
  let program = "";
  for (const block of tokens.filter((token): token is Tokens.Code => token.type === "code")) {
    const command = block.lang === "dice" ? "" : COMMAND.exec(block.text)?.[1];
    if (block.lang === "dice") program = `${block.text}\n`;
    if (command !== undefined) links.set(block, await linkFor(command, program));
  }
  return links;
}

function linkFor(command: string, file: string): Promise<string> {
  const args = parseWords(command);
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const program = programFrom({
    ...values,
    program: positionals[0] ?? file,
    set: values.set?.join("; "),
    xLabel: values["x-label"],
    rolls: Number(values.simulate),
  });
  return writeLink(program);
}
