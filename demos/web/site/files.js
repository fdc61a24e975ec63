// Files on their way in and out.

import { FILE_BYTES, TEXT_BYTES, refuseLarge } from "./limits.js";

export const isScene = (name) => /\.ron$/i.test(name);
export const isImage = (name) => /\.png$/i.test(name);

/** The `name` and `bytes` of a file that was picked or dropped. */
export async function read(file) {
  const { name, size } = file;
  if (!/\.(ron|png|obj)$/i.test(name)) throw new Error(`${name} is no RON, PNG or OBJ file.`);
  refuseLarge(name, size, isScene(name) ? TEXT_BYTES : FILE_BYTES);
  return { name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** A byte that is no UTF-8 stands in a text as this character plus its value, as in the editor's encoding.rs. */
const FIRST_RAW = 0x10ff00;
const RAW = /([\u{10ff00}-\u{10ffff}])/u;
/** In bytes as characters: what may be one character of UTF-8, or else a byte that is none. */
const NO_ASCII =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;
const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

export const isSame = (a, b) => a.length === b.length && a.every((byte, at) => byte === b[at]);

/** It tells UTF-16 as the engine does. From any other file it loses nothing. */
export function decode(bytes) {
  const [first, second] = bytes;
  const isLittle = (first === 0xff && second === 0xfe) || (first > 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second > 0);
  if (isLittle || isBig) return new TextDecoder(isLittle ? "utf-16le" : "utf-16be").decode(bytes);
  const exactly = (part) => (isSame(encode(UTF8.decode(part)), part) ? UTF8.decode(part) : null);
  const character = (run) => {
    const part = Uint8Array.from(run, (it) => it.charCodeAt(0));
    return exactly(part) ?? String.fromCodePoint(...Array.from(part, (byte) => FIRST_RAW + byte));
  };
  const asCharacters = () => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return exactly(bytes) ?? asCharacters().replace(NO_ASCII, character);
}

/** As UTF-8, with the bytes that were none as they were. */
export function encode(text) {
  const encoder = new TextEncoder();
  const bytesOf = (part, index) =>
    index % 2 ? [part.codePointAt(0) - FIRST_RAW] : Array.from(encoder.encode(part));
  return RAW.test(text) ? Uint8Array.from(text.split(RAW).flatMap(bytesOf)) : encoder.encode(text);
}

/** Whether a scene's text has a path that ends in this name. */
export const names = (text, name) => [`"${name}"`, `/${name}"`].some((it) => text.includes(it));

/** `contents` is bytes or a text. */
export function download(name, contents) {
  const bytes = typeof contents === "string" ? encode(contents) : contents;
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The text of a scene in which an image, two metres across, falls as a soft body. */
export function sceneAround({ name, bytes }) {
  // A PNG's header has its width and height here. The engine says what is wrong with any other file.
  const header = new DataView(bytes.buffer);
  const side = bytes.length < 24 ? 0 : Math.max(header.getUint32(16), header.getUint32(20));
  const path = JSON.stringify(name);
  return `Scene(
    version: 1,
    title: ${path},
    settings: (substeps: 16),
    camera: (center: (0, 1.6), size: (5, 4)),
    entities: {
        "floor": [Ground()],
        "sprite": [
            Body(
                shape: Sprite(path: ${path}, pixels_per_unit: ${Math.max(side, 1) / 2}),
                at: (0, 2), damping: 0.5,
            ),
            EdgeLength(compliance: 4e-3),
            TriangleArea(),
            ShapeMatching(compliance: 4e-3),
            Collider(),
        ],
    },
)
`;
}
