// The scene that is open. Its text is in three places, which this keeps in step: the text area, the worker and a draft.

import { decode, download, encode, isScene } from "./files.js";
import { TEXT_BYTES, refuseLarge } from "./limits.js";

/** Typing takes effect after a rest of so many milliseconds. */
const REST = 300;

export class Work {
  /** The name of a demo or a file, or "" for a new scene. It is null while none is open. */
  scene = null;
  #parts;
  /** The text as it was opened or last saved, once that is known. */
  #saved = null;
  /** The worker's last state. */
  #running = null;
  /** When the text is due to go to the worker, if it has yet to. */
  #due = null;
  /** The worker has yet to run the text that is shown, so it has none that undoing should lead back to. */
  #isRestoring = false;
  #restart;

  /** `parts` has the `runner`, `editor`, `files` and `drafts`, and `changed()` to call when the scene or its text has. */
  constructor(parts) {
    this.#parts = parts;
  }

  get title() {
    return this.#running?.title || this.scene || "New scene";
  }

  get isEdited() {
    return this.#parts.drafts.has(this.scene);
  }

  close() {
    const { runner, editor } = this.#parts;
    runner.end();
    clearTimeout(this.#restart);
    this.scene = this.#saved = this.#running = this.#due = editor.text = null;
    editor.mark(null);
  }

  open(scene) {
    const { editor, files, drafts } = this.#parts;
    this.close();
    drafts.refresh();
    this.scene = scene;
    this.#saved = files.has(scene) && isScene(scene) ? decode(files.get(scene)) : null;
    editor.text = drafts.get(scene) ?? this.#saved;
    // A draft can outlive its file.
    this.#start(isScene(scene) && drafts.has(scene) && !files.has(scene));
  }

  /** After a stop. The file is left unread, as it may be what was too heavy. */
  resume() {
    this.#start(isScene(this.scene) && (this.isEdited || this.#saved !== null));
  }

  discard() {
    this.#parts.drafts.delete(this.scene);
    this.open(this.scene);
  }

  download() {
    const name = isScene(this.scene) ? this.scene : `${this.scene || "scene"}.ron`;
    download(name, this.#parts.editor.text);
  }

  /** The text has changed, or a file that it names. */
  reload() {
    this.#keepDraft();
    this.#due = performance.now() + REST;
    clearTimeout(this.#restart);
    if (!this.#parts.runner.isRunning) this.#restart = setTimeout(() => this.resume(), REST);
  }

  /** Input to the picture does not wait for the rest, or it would work on an older text. */
  beforeFrame(hasInput) {
    if (!this.#running || this.#due === null) return;
    if (!hasInput && performance.now() < this.#due) return;
    const { runner, editor } = this.#parts;
    this.#due = null;
    let text = { Ok: editor.text };
    try {
      refuseLarge("The text", encode(editor.text).length, TEXT_BYTES);
    } catch ({ message }) {
      text = { Err: message };
    }
    const { opening } = this.#running;
    runner.send({ kind: "type", opening, text, isRestored: this.#isRestoring });
  }

  follow(state) {
    const { editor, drafts } = this.#parts;
    const last = this.#running;
    const isOpened = last?.opening !== state.opening;
    // Typing that has not run is never overwritten or dropped.
    const isInStep = this.#due === null && editor.text === last?.text;
    // The workbench has asked whether to save.
    if (isInStep && (isOpened || state.scene !== this.scene)) drafts.delete(this.scene);
    if (isOpened) drafts.refresh(this.scene);
    [this.#running, this.scene, this.#saved] = [state, state.scene, state.saved ?? this.#saved];
    if (isOpened) {
      editor.text = drafts.get(this.scene) ?? this.#saved;
      editor.mark(null);
      this.#due = editor.text === state.text ? null : 0;
    } else if (isInStep) {
      editor.text = state.text;
    }
    this.#isRestoring = (isOpened || this.#isRestoring) && editor.text !== state.text;
    if (state.problem || editor.text === state.text) editor.mark(state.problem);
    this.#keepDraft();
  }

  #start(isBlank) {
    const { runner, files, changed } = this.#parts;
    clearTimeout(this.#restart);
    this.#running = null;
    const puts = Array.from(files, ([name, bytes]) => ({ kind: "put", name, bytes }));
    runner.start([...puts, { kind: "start", scene: this.scene || null, isBlank }]);
    changed();
  }

  #keepDraft() {
    const { editor, drafts, changed } = this.#parts;
    if (editor.text === this.#saved) drafts.delete(this.scene);
    else drafts.set(this.scene, editor.text);
    changed();
  }
}
