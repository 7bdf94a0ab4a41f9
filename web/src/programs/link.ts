// A share link's fragment: "v1=", then the program's JSON in zlib, in unpadded base64url.
// zlib's checksum is what tells a damaged link from another program.

import { type Program, programFrom, programFields } from "./program.ts";

const VERSION = "1";
/** Room for the longest program with every character escaped, and a stop to a link that balloons. */
const MOST_BYTES = 8_000_000;

const DAMAGED = "This link is damaged, perhaps cut short in copying. Ask for it again.";
const NEWER = "This link comes from a newer oddsmith than this one, and can’t be opened here.";

export async function writeLink(program: Program): Promise<string> {
  let json = JSON.stringify(programFields(program));
  let payload = await pack(json);
  // Chat programs take a final "-" or "_" for punctuation, and leave it out of the link.
  while (/[-_]$/.test(payload)) payload = await pack((json += " "));
  return `v${VERSION}=${payload}`;
}

/** The program in a fragment, or a sentence on why there is none. */
export async function readLink(fragment: string): Promise<Program | string> {
  // Whatever follows the payload, such as a full stop, came from the message around the link.
  const [, version, payload] = /^v(\d+)(?:=|%3[Dd])([\w+/-]*)/.exec(fragment) ?? [];
  if (payload === undefined) return DAMAGED;
  if (version !== VERSION) return NEWER;
  return unpack(payload)
    .then((json) => programFrom(JSON.parse(json)))
    .catch(() => DAMAGED);
}

async function pack(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(payload: string): Promise<string> {
  const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  const bytes = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(bytes.pipeThrough(limitedTo(MOST_BYTES))).text();
}

function limitedTo(room: number) {
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      room -= chunk.length;
      if (room < 0) throw new RangeError("too long");
      controller.enqueue(chunk);
    },
  });
}
