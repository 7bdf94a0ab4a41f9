// Builds the site's docs from those in docs/: each example gets a link that opens it, and each
// option becomes the page's control. `<!--terminal-->A<!--page B-->` reads A there, and B here.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

import { Marked, Renderer, type Token, type Tokens } from "marked";
import parseWords from "string-argv";
import type { Plugin } from "vite";

import { controlFor, isOption } from "./src/controls.ts";
import { PAGES } from "./src/docs/pages.ts";
import { writeLink } from "./src/programs/link.ts";
import { plainProgram, programFrom } from "./src/programs/program.ts";

const MODULE = "virtual:manual";
const COMMAND = /^\$ oddsmith odds (.*)\n(?:\? .*\n)?/;
const VARIANTS = /<!--terminal-->.*?<!--page ?(.*?)-->/gs;

const [FLAG, TEXT] = [{ type: "boolean" }, { type: "string" }] as const;
/** An example with any other option fails the build, as its link would ask another question. */
const OPTIONS = {
  ...{ view: TEXT, transpose: FLAG, exact: FLAG, simulate: TEXT, seed: TEXT, compare: FLAG },
  ...{ title: TEXT, "x-label": TEXT, digits: TEXT, range: TEXT, notation: TEXT, file: TEXT },
  ...{ by: TEXT, search: TEXT },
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
  const markdown = readFileSync(new URL(`../docs/${page}.md`, import.meta.url), "utf8");
  const tokens = marked.lexer(markdown.replace(VARIANTS, "$1"));
  const examples = await examplesIn(tokens);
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
      codespan({ text }) {
        return isOption(text) && control(text);
      },
      code(token) {
        const [example, number] = [examples.get(token), [...examples.keys()].indexOf(token) + 1];
        if (!example) return block(token.text);
        const open = `<a class="button" href="#${example.link}">Open<span class="unseen"> example ${number}</span></a>`;
        return `<div class="example" id="docs/${page}/example-${number}">${open}${example.html}</div>`;
      },
    },
  });
  return marked.parser(tokens, marked.defaults);
}

interface Example {
  link: string;
  html: string;
}

/** A command's `--file` is the last program before it. */
async function examplesIn(tokens: Token[]): Promise<Map<Tokens.Code, Example>> {
  const examples = new Map<Tokens.Code, Example>();
  let file = "";
  for (const code of tokens.filter((token): token is Tokens.Code => token.type === "code")) {
    if (code.lang === "dice") {
      file = `${code.text}\n`;
      examples.set(code, { link: await writeLink(plainProgram(file)), html: block(code.text) });
    } else if (COMMAND.test(code.text)) {
      examples.set(code, await commandExample(code.text, file));
    }
  }
  return examples;
}

/** A command and what it prints, as a program, the controls to set, and the result. */
async function commandExample(session: string, file: string): Promise<Example> {
  const args = parseWords(COMMAND.exec(session)?.[1] ?? "");
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [options, [typed]] = [
    { ...values, ...(values.set && { set: values.set.join("; ") }) },
    positionals,
  ];
  const program = programFrom({
    ...options,
    program: typed ?? file,
    xLabel: values["x-label"],
    rolls: Number(values.simulate),
    search: Number(values.search),
  });
  const controls = Object.entries(options)
    .filter(([name]) => name !== "file")
    .map(([name, value]) => control(value === true ? `--${name}` : `--${name} ${String(value)}`));
  const caption = controls.length > 0 ? `With ${controls.join(", ")}:` : "That gives:";
  const result = `<p class="note">${caption}</p>${block(session.replace(COMMAND, "").trimEnd())}`;
  return { link: await writeLink(program), html: (typed ? block(typed) : "") + result };
}

function control(option: string): string {
  const { name, value } = controlFor(option) ?? {};
  if (!name) throw new Error(`The page has no \`${option}\`. Mark that passage as the terminal's.`);
  return `<b>${name}</b>${value ? ` ${new Renderer().codespan({ type: "codespan", raw: value, text: value })}` : ""}`;
}

function block(text: string): string {
  const html = new Renderer().code({ type: "code", raw: text, text });
  return html.replace("<pre>", '<pre tabindex="0">');
}
