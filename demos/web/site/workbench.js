// The workbench's page: its address, its buttons and its dialogs.

import { Editor } from "./editor.js";
import { decode, download, isImage, isSame, isScene, names, read, sceneAround } from "./files.js";
import { followKeys } from "./keyboard.js";
import { PREFIX, pack, unpack } from "./links.js";
import { followPointer } from "./pointer.js";
import { Runner } from "./runner.js";
import { Drafts, Files } from "./storage.js";
import { Work } from "./work.js";

const byId = (id) => document.getElementById(id);
const canvas = byId("picture");

function complain(message) {
  byId("notice-text").textContent = message;
  byId("notice").hidden = false;
}

/** Shows the error of `action`, if it has one. */
const guarded = (action) => (event) => action(event).catch((error) => complain(error.message));

/** The state is "loading", "running", "slow" or "stopped". */
function showState(state, message = "") {
  if (document.body.dataset.state === state && state !== "stopped") return;
  document.body.dataset.state = state;
  byId("state-text").textContent = message;
  byId("resume").hidden = state !== "stopped" || work.scene === null;
}

const runner = new Runner(canvas, {
  beforeFrame: (hasInput) => work.beforeFrame(hasInput),
  report: (report) => REPORTS[report.kind](report),
  slow: (isSlow) => (isSlow ? showState("slow", "Still working…") : showState("running")),
  stopped: (message) => showState("stopped", message),
});
const editor = new Editor(byId("source"), () => work.reload());
const drafts = new Drafts(complain);
const files = await Files.open(complain, (name, bytes) =>
  runner.send({ kind: bytes ? "put" : "remove", name, bytes }),
);
const work = new Work({ runner, editor, files, drafts, changed });
/** The `name` and `fragment` of the scene that came in a link, until it is saved. */
let linked = null;

followPointer(canvas, runner);
const wantText = followKeys(canvas, byId("keyboard"), runner);

const REPORTS = {
  state(state) {
    work.follow(state);
    wantText(state.isTyping);
  },
  choose: showFiles,
  copy: ({ text }) => navigator.clipboard?.writeText(text).catch(() => {}),
  download({ name, bytes, isKept }) {
    if (isKept && name === linked?.name) linked = null;
    if (isKept) files.keep(name, bytes);
    download(name, bytes);
  },
};

function changed() {
  const named = work.scene ? `#scene=${encodeURIComponent(work.scene)}` : "#new";
  const fragment = work.scene === linked?.name ? linked.fragment : named;
  if (fragment !== location.hash) history.replaceState(null, "", fragment);
  document.title = `${work.title} · pbd2d`;
  byId("name").textContent = work.scene || "New scene";
  byId("discard").hidden = !work.isEdited;
  byId("download").disabled = byId("share").disabled = false;
}

function open(scene) {
  byId("files").close();
  showState("loading", "Loading…");
  work.open(scene);
  canvas.focus();
}

async function followAddress() {
  const fragment = location.hash;
  work.close();
  byId("download").disabled = byId("share").disabled = byId("discard").hidden = true;
  if (linked) files.delete(linked.name);
  linked = null;
  try {
    if (!fragment.startsWith(PREFIX)) return open(sceneIn(fragment));
    const { stem, bytes } = await unpack(fragment);
    if (fragment !== location.hash) return;
    linked = { name: files.unusedName(stem), fragment };
    files.set(linked.name, bytes);
    open(linked.name);
  } catch (error) {
    showState("stopped", error.message);
  }
}

function sceneIn(fragment) {
  const scene = new URLSearchParams(fragment.slice(1)).get("scene");
  if (/\.(png|obj)$/i.test(scene)) throw new Error(`${scene} is no scene.`);
  if (scene || ["", "#new"].includes(fragment)) return scene ?? "";
  throw new Error("This link is damaged: it names no scene.");
}

/** Keeps files, and opens the scene among them. Otherwise they are for the open scene, or an image gets one. */
async function take(picked) {
  byId("notice").hidden = true;
  byId("files").close();
  const mayKeep = ({ name, bytes }) =>
    !files.has(name) ||
    isSame(files.get(name), bytes) ||
    confirm(`This browser keeps another ${name}. Replace it?`);
  const taken = (await Promise.all(Array.from(picked, read))).filter(mayKeep);
  for (const { name, bytes } of taken) {
    await files.keep(name, bytes);
    runner.send({ kind: "put", name, bytes });
  }
  const texts = new Map([[work.scene, editor.text]]);
  taken.filter((it) => isScene(it.name)).forEach((it) => texts.set(it.name, decode(it.bytes)));
  const isNamed = (name) => [...texts].some(([own, text]) => own !== name && names(text, name));
  const unnamed = taken.filter(({ name }) => !isNamed(name));
  const scene = unnamed.find(({ name }) => isScene(name));
  const image = unnamed.find(({ name }) => isImage(name));
  if (scene) {
    open(scene.name);
    if (work.isEdited)
      complain(`This is ${scene.name} as you last edited it. Discard edits shows the file.`);
  } else if (image) {
    const name = files.unusedName(image.name.slice(0, -".png".length));
    await files.keep(name, new TextEncoder().encode(sceneAround(image)));
    open(name);
  } else if (unnamed.length > 0) {
    complain(`${unnamed[0].name} is kept. A scene can use it as Obj(path: "${unnamed[0].name}").`);
  } else if (taken.length > 0 && work.scene !== null) {
    work.reload();
  }
}

function showFiles() {
  const row = (name) => {
    const item = byId("file-row").content.cloneNode(true);
    const [opener, saver, remover] = item.querySelectorAll("button");
    opener.textContent = (name || "New scene") + (drafts.has(name) ? " (edited)" : "");
    opener.disabled = !isScene(name) && !drafts.has(name);
    opener.onclick = () => open(name);
    const fileName = files.has(name) || isScene(name) ? name : `${name || "scene"}.ron`;
    saver.onclick = () => download(fileName, drafts.get(name) ?? files.get(name));
    remover.disabled = name === work.scene;
    remover.onclick = async () => {
      if (!confirm(`Remove ${opener.textContent} from this browser?`)) return;
      drafts.delete(name);
      runner.send({ kind: "remove", name });
      await files.remove(name);
      showFiles();
    };
    return item;
  };
  drafts.refresh(work.scene);
  const all = [...new Set([...files.keys(), ...drafts.keys()])].sort();
  byId("file-list").replaceChildren(...all.map(row));
  if (!byId("files").open) byId("files").showModal();
}

async function share() {
  const link = new URL(await pack(editor.text), location.href).href;
  const missing = [...files.keys()].filter((name) => names(editor.text, name));
  byId("link-text").value = link;
  byId("link-note").textContent = missing.length
    ? `It holds only the text. Send ${missing.join(", ")} with it.`
    : "It holds the scene's text, which no server sees.";
  byId("link").showModal();
  byId("link-text").select();
}

function showSource(isShown) {
  byId("source").hidden = !isShown;
  byId("toggle").ariaPressed = isShown;
}

byId("choose").onclick = showFiles;
byId("download").onclick = () => work.download();
byId("screenshot").onclick = () => runner.feed("key_down", "F12", 0, false);
byId("share").onclick = guarded(share);
byId("copy").onclick = guarded(async () => navigator.clipboard.writeText(byId("link-text").value));
byId("toggle").onclick = () => showSource(byId("source").hidden);
byId("discard").onclick = () => confirm("Discard your edits?") && work.discard();
byId("stop").onclick = () => runner.stop("Stopped. Make the scene lighter, or run it again.");
byId("resume").onclick = () => {
  showState("loading", "Loading…");
  work.resume();
};
byId("dismiss").onclick = () => (byId("notice").hidden = true);
byId("pick").onclick = () => byId("picker").click();
byId("picker").onchange = guarded(async ({ target }) => {
  const picked = [...target.files];
  // The same file may be picked again.
  target.value = "";
  await take(picked);
});
addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  guarded(take)(event.dataTransfer.files);
});
addEventListener("hashchange", followAddress);

showSource(matchMedia("(min-width: 900px)").matches);
followAddress();
