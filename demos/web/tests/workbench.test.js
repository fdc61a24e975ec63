// The workbench in the picture, by mouse, keys and fingers. Places are pixels of the page.

import assert from "node:assert/strict";

import { FLOATING, PHONE, RED, until, visit } from "./support.js";

const isNear = (patch, x, y) => Math.hypot(patch.x - x, patch.y - y) < 8;

visit("a body can be dragged, rewound, overlaid, magnified and cut", async (tab) => {
  await tab.openText(FLOATING);
  const { x, y, count } = await tab.box();
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.down();
  await tab.settle();
  await tab.page.mouse.move(x + 120, y - 60);
  await tab.sees(RED, (box) => isNear(box, x + 120, y - 60));
  await tab.page.mouse.up();

  // The left end of the slider.
  await tab.page.mouse.click(389, 581);
  await tab.sees(RED, (box) => isNear(box, x, y));

  // The tab Overlays, and the switch of Points, under which the picture fades.
  await tab.page.mouse.click(712, 153);
  await tab.page.mouse.click(552, 204);
  await until("the overlay", async () => !(await tab.find(RED)));
  await tab.page.mouse.click(552, 204);
  await tab.sees(RED, (box) => box.count === count);

  await tab.page.mouse.move(x, y);
  await tab.page.mouse.wheel(0, -200);
  await tab.sees(RED, (box) => Math.abs(box.count / count - 1.15 ** 4) < 0.1);

  await tab.press("f", "4");
  await tab.drag([x - 100, y + 10], [x + 100, y + 10]);
  await tab.press("5");
  await tab.page.mouse.click(x, y - 30);
  await tab.sees(RED, (rest) => rest.y > y + 10 && rest.count < 0.6 * count);
});

visit(
  "building and the schedule edit the text, which outlasts a reload and is saved",
  async (tab) => {
    await tab.open("#new");
    await tab.reaches("running");
    await tab.settle();
    const blank = await tab.text();
    await tab.drag([200, 300], [280, 360]);
    await tab.shows("#text", /Rectangle/);
    await tab.press("Control+z");
    await until("the undoing", async () => (await tab.text()) === blank);
    await tab.press("Control+y");
    await tab.shows("#text", /Rectangle/);

    // The tab Schedule, and its first switch.
    await tab.page.mouse.click(638, 153);
    await tab.page.mouse.click(564, 303);
    await tab.shows("#text", /Switch\(/);
    const built = await tab.text();
    await tab.page.reload();
    await tab.reaches("running");
    await tab.settle();
    assert.equal(await tab.text(), built);

    await tab.press("Control+s");
    await tab.settle();
    await tab.page.keyboard.type("my tower");
    const { name, bytes } = await tab.downloaded(() => tab.press("Enter"));
    assert.deepEqual([name, `${bytes}`], ["my tower.ron", built]);
    await tab.page.waitForURL(/#scene=my%20tower.ron$/);
    await tab.page.waitForSelector("#discard", { state: "hidden" });
    await tab.press("Escape", "Escape", "Escape", "n");
    await tab.shows("#text", /title:/);
    await tab.open("#scene=my%20tower.ron");
    await until("the saved text", async () => (await tab.text()) === built);
  },
);

visit("the profiler has a clock, and its table, a PNG and a GIF are downloads", async (tab) => {
  await tab.openText(FLOATING.replace("damping: 5", "substeps: 200, sleep: false"));
  await tab.box();
  const png = await tab.downloaded(() => tab.page.click("#screenshot"));
  const middle = await tab.page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const copy = new OffscreenCanvas(image.width, image.height).getContext("2d");
      copy.drawImage(image, 0, 0);
      return [...copy.getImageData(264, 308, 1, 1).data];
    },
    [...png.bytes],
  );
  assert.deepEqual([png.name, middle], ["pbd2d-1.png", [...RED, 255]]);

  const gif = await tab.downloaded(() => tab.press("g", "g"));
  assert.equal(gif.bytes.toString("latin1", 0, 6), "GIF89a");

  await tab.press("m", ...Array(9).fill("s"));
  await tab.settle();
  // Export, and As CSV.
  await tab.page.mouse.click(380, 473);
  const table = await tab.downloaded(() => tab.page.mouse.click(385, 498));
  const times = `${table.bytes}`.trim().split("\n").at(-1).split(",").slice(1).map(Number);
  assert(
    times.some((time) => time > 0),
    `${table.bytes}`,
  );
});

visit(
  "it fits a phone and takes touch",
  async (tab) => {
    const { page } = tab;
    const overflows = () =>
      page.evaluate(() => document.documentElement.scrollWidth > screen.width);
    await page.goto("");
    await page.waitForSelector(".card");
    assert(!(await overflows()));
    await tab.openText(FLOATING);
    const { x, y, count } = await tab.box();
    assert(!(await overflows()));

    const session = await page.context().newCDPSession(page);
    const touch = (type, ...places) => {
      const touchPoints = places.map(([x, y], id) => ({ x, y, id }));
      return session.send("Input.dispatchTouchEvent", { type: `touch${type}`, touchPoints });
    };
    // With its own times, a tap is as long as it is meant to be, however slow the machine is.
    const tap = async (x, y, seconds = 0.05) => {
      const send = (type, touchPoints, timestamp) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
      const now = Date.now() / 1000;
      await send("touchStart", [{ x, y }], now - seconds);
      await send("touchEnd", [], now);
      await tab.settle();
    };

    // The menu of a right click covers a part of the box.
    await tap(x, y, 1);
    await tab.sees(RED, (box) => box.count < 0.8 * count);
    await tap(20, 200);
    await tab.sees(RED, (box) => box.count === count);

    await touch("Start", [x, y]);
    await touch("Move", [x, y - 30]);
    await tab.settle();
    await touch("Move", [x, y - 100]);
    await tab.sees(RED, (box) => isNear(box, x, y - 100));
    await tab.settle();
    await touch("End");

    // Two fingers spread to twice their distance, and move down.
    await touch("Start", [x - 30, y - 100], [x + 30, y - 100]);
    await touch("Move", [x - 60, y], [x + 60, y]);
    await touch("End");
    await tab.sees(RED, (box) => Math.abs(box.count / count - 4) < 0.4 && Math.abs(box.y - y) < 25);

    // The tool Disc.
    await tap(59, 134);
    await touch("Start", [60, 600]);
    await touch("Move", [100, 600]);
    await touch("End");
    await tab.shows("#text", /Circle/);

    // Tabs, Settings, and the field of the substeps, which asks for the phone's keyboard.
    await tap(362, 61);
    await tap(254, 383);
    await tap(300, 461);
    await page.waitForSelector("#keyboard:focus");
    await page.keyboard.insertText("13");
    await page.keyboard.press("Enter");
    await tab.shows("#text", /substeps: 13/);

    await page.tap("#toggle");
    assert(await page.isVisible("#text"));
    assert(!(await overflows()));
  },
  PHONE,
);
