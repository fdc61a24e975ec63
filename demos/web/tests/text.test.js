// The scene's text: typing it, keeping it, and its ways in and out.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

import { BLUE, FLOATING, RED, ROOT, fileOf, until, visit } from "./support.js";

const IN_BLUE = FLOATING.replace("#ff0000", "#0000ff");
const BROKEN = IN_BLUE.replace("Rectangle", "Rectangel");
const DUCK = readFileSync(join(ROOT, "demos/scenes/art/duck.png"));
const linkTo = (text) => `#ron=${gzipSync(text).toString("base64url")}`;

async function expectMark(tab, line) {
  await tab.shows(".problem", new RegExp(`\\.ron:${line}:`));
  const [mark, area] = await Promise.all(
    [".mark", "#text"].map((it) => tab.page.locator(it).boundingBox()),
  );
  const scroll = await tab.page.$eval("#text", (area) => area.scrollTop);
  assert.equal((mark.y - area.y + scroll) / mark.height + 1, line);
}

async function expectNoUndo(tab) {
  const text = await tab.text();
  await tab.press("Control+z");
  await tab.settle();
  assert.equal(await tab.text(), text);
}

visit(
  "an edit reloads the scene, an error marks its line, and both outlast a reload",
  async (tab) => {
    await tab.openText(FLOATING);
    await tab.sees(RED);
    await tab.page.fill("#text", IN_BLUE);
    await tab.sees(BLUE);
    await tab.page.reload();
    await tab.sees(BLUE);
    await expectNoUndo(tab);

    await tab.page.fill("#text", BROKEN);
    await expectMark(tab, 6);
    await tab.shows(".problem", /Rectangel/);
    assert(await tab.find(BLUE), "the last good text runs on");
    // Neither a disc nor saving is taken meanwhile.
    await tab.press("d");
    await tab.drag([100, 300], [130, 300]);
    await tab.press("Control+s");
    await tab.settle();
    await expectMark(tab, 6);
    await tab.page.reload();
    await expectMark(tab, 6);
    assert.equal(await tab.text(), BROKEN);

    await tab.page.fill("#text", IN_BLUE);
    await tab.page.waitForSelector(".mark", { state: "hidden" });
    await tab.sees(BLUE);
    await expectNoUndo(tab);
    await tab.page.click("#discard");
    await tab.sees(RED);
    assert.equal(await tab.text(), FLOATING);
  },
);

visit("a file that does not load can be mended, and keeps its line ends and bytes", async (tab) => {
  const inLatin1 = (text) => Buffer.from(`// café\n${text}`.replaceAll("\n", "\r\n"), "latin1");
  await tab.openText(inLatin1(BROKEN));
  await expectMark(tab, 7);
  await tab.page.fill("#text", (await tab.text()).replace("Rectangel", "Rectangle"));
  await tab.sees(BLUE);
  await expectNoUndo(tab);
  const { name, bytes } = await tab.downloaded(() => tab.page.click("#download"));
  assert.deepEqual([name, bytes], ["box.ron", inLatin1(IN_BLUE)]);
  await tab.page.click("#share");
  await tab.page.waitForSelector("#link[open]");
  const [, data] = (await tab.page.inputValue("#link-text")).split("#ron=");
  assert.deepEqual(gunzipSync(Buffer.from(data, "base64url")), bytes);
});

visit("two tabs lose nothing of each other's", async (tab) => {
  await tab.openText(FLOATING);
  const other = await tab.sibling();
  await other.open("#scene=box.ron");
  await other.sees(RED);
  const ours = `// Ours\n${FLOATING}`;
  await other.page.fill("#text", IN_BLUE);
  await other.sees(BLUE);
  await other.downloaded(() => other.press("Control+s"));
  await other.page.fill("#text", BROKEN);
  await expectMark(other, 6);
  await other.page.close();

  await tab.page.fill("#text", ours);
  await tab.shows("#notice", /box-other-tab.ron/);
  // Saving asks, and Esc gives it up.
  await tab.press("Control+s");
  await tab.settle();
  await tab.press("Escape");
  await tab.page.click("#discard");
  await tab.sees(BLUE);
  await tab.page.click("#choose");
  await tab.page.click("text=box-other-tab.ron (edited)");
  assert.equal(await tab.text(), BROKEN);
});

visit("scenes and images come in by drop and by picker, and stay", async (tab) => {
  await tab.open("#new");
  await tab.reaches("running");
  await tab.drop("my duck.png", DUCK);
  await tab.shows("#text", /Sprite\(path: "my duck.png"/);
  await tab.reaches("running");
  await tab.settle();
  assert(await tab.page.isHidden(".problem"));

  const pictured = FLOATING.replace(
    "    },",
    `"pet": [Body(shape: Sprite(path: "pets/ä.png"), at: (9, 9))] },`,
  );
  await tab.drop("pet.ron", Buffer.from(pictured));
  await tab.shows(".problem", /pet.ron:9:.*ä.png.*drop it/);
  await tab.press("Control+o");
  const [chooser] = await Promise.all([
    tab.page.waitForEvent("filechooser"),
    tab.page.click("#pick"),
  ]);
  await chooser.setFiles(fileOf("ä.png", DUCK));
  await tab.sees(RED);
  await tab.page.reload();
  await tab.sees(RED);

  await tab.page.click("#choose");
  const row = tab.page.locator("li", { hasText: "my duck.png" });
  assert.deepEqual((await tab.downloaded(() => row.getByText("Download").click())).bytes, DUCK);
  await row.getByText("Remove").click();
  await row.waitFor({ state: "detached" });

  const question = await tab.declined(() => tab.pick(fileOf("pet.ron", IN_BLUE)));
  assert.match(question, /another pet.ron/);
  await tab.page.click("#choose");
  const pet = tab.page.locator("li", { hasText: "pet.ron" }).getByText("Download");
  assert.equal(`${(await tab.downloaded(() => pet.click())).bytes}`, pictured);

  await tab.pick(fileOf("notes.txt", "hello"));
  await tab.shows("#notice", /notes.txt is no RON, PNG or OBJ/);
  await tab.pick(fileOf("long.ron", " ".repeat(2 ** 20 + 1)));
  await tab.shows("#notice", /long.ron is larger than the limit of 1 MiB/);
  await tab.pick(fileOf("false.png", "no image"));
  await tab.shows(".problem", /false.ron:\d+:.*false.png/);
});

visit("a link holds a scene, and its text stays text", async (tab) => {
  const markup = "</textarea><img id=intruder src=icon.svg> ü 🦆";
  const text = FLOATING.replace("Scene(", `Scene(title: "${markup}", caption: "${markup}",`);
  await tab.openText(text);
  await tab.sees(RED);
  await tab.page.click("#share");
  await tab.page.waitForSelector("#link[open]");
  const { hash } = new URL(await tab.page.inputValue("#link-text"));

  await tab.open(hash);
  await tab.sees(RED);
  assert.deepEqual([await tab.text(), await tab.page.title()], [text, `${markup} · pbd2d`]);
  await tab.page.fill("#text", text.replace("Style(", `Style(color: "${markup}"), Style(`));
  await tab.shows(".problem", /<img id=intruder/);
  await tab.page.reload();
  await tab.shows(".problem", /<img id=intruder/);
  await tab.pick(fileOf("<img id=intruder src=icon.svg>.ron", FLOATING));
  await tab.shows("#name", /<img/);
  await tab.page.click("#choose");
  await tab.shows("#file-list", /<img/);
  assert.equal(await tab.page.locator("#intruder").count(), 0);
});

visit("a link that is damaged or too large gets a message", async (tab) => {
  const link = linkTo(FLOATING);
  const cases = [
    [link.slice(0, -5), /damaged/],
    [link.slice(0, 60) + (link[60] === "A" ? "B" : "A") + link.slice(61), /damaged/],
    [`${link}%!`, /damaged/],
    ["#ron=", /damaged/],
    ["#ro", /damaged/],
    ["#scene=dukc", /"dukc".*duck/],
    ["#scene=gone.ron", /gone.ron.*no such file/],
    [linkTo(randomBytes(80_000)), /too large: the limit is 100,000 characters/],
    [linkTo(Buffer.alloc(64 << 20, " ")), /larger than the limit of 1 MiB/],
  ];
  for (const [fragment, message] of cases) {
    await tab.open(fragment);
    await tab.shows("#state-text", message);
  }
  await tab.page.goto(`workbench.html${link}`);
  await tab.sees(RED);
  await tab.page.fill("#text", `// ${randomBytes(80_000).toString("hex")}\n${FLOATING}`);
  await tab.page.click("#share");
  await tab.shows("#notice", /too large for a link/);
});

visit("a scene that is too heavy is stopped, and can be made lighter", async (tab) => {
  // One frame of it would take many minutes.
  const heavy = FLOATING.replace("settings: (", "settings: (substeps: 10000, sleep: false, ")
    .replace("(3, 3)", "(300, 300)")
    .replace(
      "Scene(",
      "Scene(schedule: Schedule(substep: [StepStart(), Repeat(times: 150, systems: [EdgeLength()]), StepEnd()]),",
    );
  await tab.page.clock.install();
  await tab.open(linkTo(heavy));
  await tab.page.click("#stop");
  await tab.shows("#state-text", /Stopped/);
  assert.equal(await tab.text(), heavy);

  await tab.page.click("#resume");
  await tab.page.waitForSelector("#stop");
  await until("the stop", () =>
    tab.page.clock.fastForward(30_000).then(() => tab.page.isVisible("#resume")),
  );
  await tab.shows("#state-text", /too heavy/);

  await tab.page.fill("#text", IN_BLUE);
  await tab.sees(BLUE);
  await tab.reaches("running");
});
