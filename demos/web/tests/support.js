// The built site in chromium, as a user meets it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

import { serve } from "../serve.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const SITE = join(TARGET, "site");
export const PHONE = { viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true };
/** In milliseconds. Only a failure waits so long. */
const PATIENCE = 90_000;

/** A red box, one metre wide, that floats at the middle of the picture. Its shape is on line 6. */
export const FLOATING = `Scene(
    settings: (gravity: (0, 0), damping: 5),
    camera: (center: (0, 0), size: (4, 4)),
    entities: {
        "box": [
            Body(shape: Rectangle(size: (1, 1), points: (3, 3))),
            EdgeLength(), TriangleArea(), Style(color: "#ff0000"),
        ],
    },
)
`;
export const [RED, BLUE] = [
  [255, 0, 0],
  [0, 0, 255],
];

let site;
let browser;

before(async () => {
  assert(existsSync(SITE), "build the site first: node demos/web/build.js --no-serve");
  const programs = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? programs.find(existsSync);
  assert(executablePath, "put chromium on the PATH, or its path in CHROMIUM");
  site = await serve(SITE, 0);
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  browser = await chromium.launch({ executablePath, args });
});

after(async () => {
  await browser?.close();
  site?.server.close();
});

/** A test in a fresh profile. It also fails on any script error, and on any request that leaves the site. */
export function visit(name, body, options = { viewport: { width: 1200, height: 600 } }) {
  test(name, async (context) => {
    const profile = await browser.newContext({ ...options, baseURL: site.address });
    profile.setDefaultTimeout(PATIENCE);
    const faults = [];
    profile.on("weberror", (fault) => faults.push(fault.error().stack));
    profile.on("console", (line) => line.type() === "error" && faults.push(line.text()));
    profile.on("request", (request) => {
      if (!request.url().startsWith(site.address)) faults.push(request.url());
    });
    try {
      await body(new Tab(await profile.newPage()), context);
    } finally {
      await profile.close();
      assert.deepEqual(faults, []);
    }
  });
}

/** The first value of `probe` that is true. */
export async function until(what, probe) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(50)) {
    const value = await probe();
    if (value) return value;
  }
  assert.fail(`waited in vain for ${what}`);
}

export const fileOf = (name, contents) => ({ name, mimeType: "", buffer: Buffer.from(contents) });

class Tab {
  #agrees = true;

  constructor(page) {
    this.page = page;
    page.on("dialog", (dialog) => (this.#agrees ? dialog.accept() : dialog.dismiss()));
  }

  /** Another in the same profile. */
  async sibling() {
    return new Tab(await this.page.context().newPage());
  }

  /** Says no to the question that `action` leads to, and returns that question. */
  async declined(action) {
    const asked = this.page.waitForEvent("dialog");
    this.#agrees = false;
    await action();
    const question = (await asked).message();
    this.#agrees = true;
    return question;
  }

  async open(fragment) {
    await this.page.goto("about:blank");
    await this.page.goto(`workbench.html${fragment}`);
  }

  /** Opens a text as the file box.ron. */
  async openText(text) {
    await this.open("#new");
    await this.reaches("running");
    await this.pick(fileOf("box.ron", text));
    await this.page.waitForURL(/#scene=box.ron$/);
  }

  pick(...files) {
    return this.page.setInputFiles("#picker", files);
  }

  async drop(name, bytes) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await this.page.dispatchEvent("#picture", "drop", { dataTransfer });
  }

  reaches(state) {
    return this.page.waitForSelector(`body[data-state=${state}]`);
  }

  text() {
    return this.page.inputValue("#text");
  }

  /** Waits for the text of an element that can be seen, or for the scene's. */
  shows(selector, pattern) {
    const element = this.page.locator(selector);
    const read = () => (selector === "#text" ? this.text() : element.textContent());
    const matches = async () =>
      pattern.test(await read()) && (selector === "#text" || element.isVisible());
    return until(`${pattern} in ${selector}`, matches);
  }

  /** Presses keys on the picture. */
  async press(...keys) {
    for (const key of keys) await this.page.press("#picture", key);
  }

  /** Returns once the picture shows all the input so far. */
  settle() {
    return this.page.evaluate(async () => {
      const context = document.getElementById("picture").getContext("bitmaprenderer");
      // The workbench takes a click over several frames.
      for (let frame = 0; frame < 10; frame++) {
        await new Promise((resolve) => {
          context.transferFromImageBitmap = (picture) => {
            delete context.transferFromImageBitmap;
            resolve(context.transferFromImageBitmap(picture));
          };
        });
      }
    });
  }

  async drag([x, y], [u, v]) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(u, v, { steps: 3 });
    await this.page.mouse.up();
  }

  /** The `name` and `bytes` of what `action` downloads. */
  async downloaded(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** The middle `x` and `y` and the `count` of the picture's pixels of a colour, if any. */
  find(color) {
    return this.page.evaluate((color) => {
      const canvas = document.getElementById("picture");
      const { width, height } = canvas;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const pixels = new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
      const [wanted] = new Uint32Array(Uint8Array.of(...color, 255).buffer);
      let [count, x, y] = [0, 0, 0];
      for (let at = pixels.indexOf(wanted); at >= 0; at = pixels.indexOf(wanted, at + 1)) {
        [count, x, y] = [count + 1, x + (at % width), y + Math.floor(at / width)];
      }
      const { top } = canvas.getBoundingClientRect();
      return count && { count, x: x / count, y: top + y / count };
    }, color);
  }

  /** Waits for a patch of that colour which passes a check. */
  sees(color, check = () => true) {
    return until(`the colour ${color} with ${check}`, async () => {
      const patch = await this.find(color);
      return patch && check(patch) && patch;
    });
  }

  /** The same, once the panels have found their places. */
  async box(color = RED) {
    await this.sees(color);
    await this.settle();
    return this.sees(color);
  }
}
