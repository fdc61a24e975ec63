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

/** It tells UTF-16 as the engine does. */
export function decode(bytes) {
  const [first, second] = bytes;
  const isLittle = (first === 0xff && second === 0xfe) || (first > 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second > 0);
  return new TextDecoder(isLittle ? "utf-16le" : isBig ? "utf-16be" : "utf-8").decode(bytes);
}

/** Whether a scene's text has a path that ends in this name. */
export const names = (text, name) => [`"${name}"`, `/${name}"`].some((it) => text.includes(it));

export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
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
