// A scene's text in a fragment: gzip, whose checksum shows any damage, in the URL alphabet of base 64.

import { encode } from "./files.js";
import { LINK_CHARACTERS, TEXT_BYTES, refuseLarge } from "./limits.js";

export const PREFIX = "#ron=";
const LIMIT = `${LINK_CHARACTERS.toLocaleString("en")} characters`;

export async function pack(text) {
  const file = new Blob([encode(text)]);
  refuseLarge("The scene", file.size, TEXT_BYTES);
  const stream = file.stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const digits = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = PREFIX + digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (fragment.length > LINK_CHARACTERS) {
    throw new Error(`The scene is too large for a link of ${LIMIT}. Download it instead.`);
  }
  return fragment;
}

/** The scene's `bytes`, and a `stem` for its name that is the same each time. */
export async function unpack(fragment) {
  if (fragment.length > LINK_CHARACTERS) {
    throw new Error(`This link is too large: the limit is ${LIMIT}.`);
  }
  const chunks = [];
  let [packed, size] = [null, 0];
  try {
    const digits = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    packed = Uint8Array.from(atob(digits), (character) => character.charCodeAt(0));
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    for (const reader = stream.getReader(); size <= TEXT_BYTES;) {
      const { done, value } = await reader.read();
      if (done) break;
      chunks.push(value);
      size += value.length;
    }
  } catch {
    throw new Error("This link is damaged. It may have been cut short as it was copied.");
  }
  refuseLarge("The scene in this link", size, TEXT_BYTES);
  const checksum = new DataView(packed.buffer).getUint32(packed.length - 8);
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  return { stem: `link-${checksum.toString(16)}`, bytes };
}
