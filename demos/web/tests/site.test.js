// The site as a whole: its gallery, its size, and that it computes what a desktop does.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { brotliDecompressSync, gzipSync } from "node:zlib";

import { ROOT, SITE, TARGET, until, visit } from "./support.js";

const PBD2D = process.env.PBD2D ?? join(TARGET, "debug/pbd2d");
const native = async (...words) => (await promisify(execFile)(PBD2D, words)).stdout;

test("the whole site is under 3 MB compressed", (context) => {
  const paths = readdirSync(SITE, { recursive: true }).map((path) => join(SITE, path));
  const files = paths.filter((path) => statSync(path).isFile());
  const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  context.diagnostic(`${bytes} bytes in ${files.length} files`);
  assert(bytes < 3e6, `${bytes} bytes`);
});

test("the engine is built with SIMD", () => {
  // f64x2.mul followed by f64x2.add, as in every dot product. Other code has these six bytes only by chance.
  const wasm = brotliDecompressSync(readFileSync(join(SITE, "pbd2d.wasm.brotli"))).toString(
    "latin1",
  );
  assert(wasm.split("\xfd\xf2\x01\xfd\xf0\x01").length > 100);
});

visit("the gallery has a picture and a line for each demo, by subject", async ({ page }) => {
  await page.goto("");
  await page.waitForSelector(".card");
  const cards = await page.$$eval(".card", (cards) =>
    Promise.all(
      cards.map(async (card) => {
        const image = Object.assign(card.querySelector("img"), { loading: "eager" });
        await image.decode();
        return { name: card.hash.split("=")[1], line: card.querySelector("p").textContent };
      }),
    ),
  );
  const listed = [...(await native("list")).matchAll(/^ *([a-z][a-z0-9-]*) {2}/gm)];
  assert.deepEqual(
    cards.map((card) => card.name),
    listed.map((match) => match[1]),
  );
  assert(cards.every((card) => card.line.length > 10));
  const subjects = await page.locator("h2").allTextContents();
  assert(subjects.length > 5 && subjects.at(-1) === "Benchmarks", `${subjects}`);

  await page.click('.card[href$="=duck"]');
  const duck = readFileSync(join(ROOT, "demos/scenes/duck.ron"), "utf8");
  await until("the duck's text", async () => (await page.inputValue("#text")) === duck);
});

visit("every built-in scene gives the hash that it gives natively", async ({ page }, context) => {
  const files = readdirSync(join(ROOT, "demos/scenes")).filter((file) => file.endsWith(".ron"));
  const scenes = files.map((file) => basename(file, ".ron"));
  // "all" runs each scene to its end.
  const limit = process.env.FRAMES ?? "90";
  const frames = limit === "all" ? undefined : Number(limit);
  await page.goto("");
  const engine = await page.evaluateHandle(async () => {
    const { ask, download } = await import("./engine.js");
    return ask.bind(null, await download());
  });
  const [here, there] = [{}, {}];
  for (const scene of scenes) {
    const flags = ["--json", "--threads=1", ...(frames ? [`--frames=${frames}`] : [])];
    [here[scene], there[scene]] = await Promise.all([
      engine.evaluate(async (ask, request) => (await ask(request)).hash, {
        kind: "run",
        scene,
        frames,
      }),
      native("run", scene, ...flags).then((json) => JSON.parse(json).hash),
    ]);
    assert.match(here[scene], /^[0-9a-f]{16}$/);
  }
  context.diagnostic(`${scenes.length} scenes, ${limit} frames`);
  assert.deepEqual(here, there);
});
