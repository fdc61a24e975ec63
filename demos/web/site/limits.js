// What the page takes in. Its own thread handles these, so they must be too small to stall it.

export const TEXT_BYTES = 1 << 20;
/** The engine's limit for any file. */
export const FILE_BYTES = 64 << 20;
export const LINK_CHARACTERS = 100_000;

export function refuseLarge(what, bytes, limit) {
  if (bytes > limit) throw new Error(`${what} is larger than the limit of ${limit >> 20} MiB.`);
}
