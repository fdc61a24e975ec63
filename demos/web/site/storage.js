// What outlasts a reload. Each is a Map that writes through, and goes on in memory if the browser refuses.

const DRAFT = "pbd2d draft ";

function unusedName(stem, isTaken) {
  let name = `${stem}.ron`;
  for (let number = 2; isTaken(name); number++) name = `${stem}-${number}.ron`;
  return name;
}

/**
 * The texts that are not saved, by their scenes. They are written at once, as the page may be closing.
 * One that another tab has written, and this one has not read, is never replaced or deleted.
 */
export class Drafts extends Map {
  #complain;
  /** What the browser kept when this tab last read or wrote it. */
  #known = new Map();

  constructor(complain) {
    super();
    this.#complain = complain;
    this.refresh();
  }

  /** Takes up what other tabs have done, except to the scene that is `open` here. */
  refresh(open) {
    let kept;
    try {
      const own = Object.entries(localStorage).filter(([key]) => key.startsWith(DRAFT));
      kept = new Map(own.map(([key, text]) => [key.slice(DRAFT.length), text]));
    } catch {
      // It is said when there is something to keep.
      return;
    }
    for (const scene of [...kept.keys(), ...this.#known.keys()]) {
      const text = kept.get(scene);
      if (scene === open || text === this.#known.get(scene)) continue;
      this.#known.set(scene, text);
      if (text === undefined) super.delete(scene);
      else super.set(scene, text);
    }
  }

  set(scene, text) {
    if (text === this.get(scene)) return this;
    this.#write(() => {
      const unread = this.#unread(scene);
      if (unread !== null && unread !== text) this.#setAside(scene, unread);
      localStorage.setItem(DRAFT + scene, text);
      this.#known.set(scene, text);
    });
    return super.set(scene, text);
  }

  delete(scene) {
    if (!this.has(scene)) return false;
    this.#write(() => {
      if (this.#unread(scene) === null) localStorage.removeItem(DRAFT + scene);
      this.#known.delete(scene);
    });
    return super.delete(scene);
  }

  #unread(scene) {
    const text = localStorage.getItem(DRAFT + scene);
    return text === this.#known.get(scene) ? null : text;
  }

  #setAside(scene, text) {
    const stem = `${scene.replace(/\.ron$/i, "") || "scene"}-other-tab`;
    const name = unusedName(stem, (name) => localStorage.getItem(DRAFT + name) !== null);
    localStorage.setItem(DRAFT + name, text);
    this.#complain(`Another tab has edited this scene too. Its text is under Files, as ${name}.`);
  }

  #write(change) {
    try {
      change();
    } catch {
      this.#complain("This browser will not keep your edits. Download them before you leave.");
    }
  }
}

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** The bytes of the user's files, by their names. `set` alone holds one until the page is left. */
export class Files extends Map {
  #complain;
  #database;
  #tabs = new BroadcastChannel("pbd2d files");

  /** `changed(name, bytes)` is called when another tab has kept a file, and with no bytes when it has removed one. */
  static async open(complain, changed) {
    const files = new Files();
    files.#complain = complain;
    files.#tabs.onmessage = ({ data: { name, bytes } }) => {
      if (bytes) files.set(name, bytes);
      else files.delete(name);
      changed(name, bytes);
    };
    try {
      const opening = indexedDB.open("pbd2d");
      opening.onupgradeneeded = () =>
        opening.result.createObjectStore("files", { keyPath: "name" });
      files.#database = await outcome(opening);
      const all = files.#database.transaction("files").objectStore("files").getAll();
      (await outcome(all)).forEach(({ name, bytes }) => files.set(name, bytes));
    } catch {
      // It is said when there is something to keep.
    }
    return files;
  }

  keep(name, bytes) {
    this.set(name, bytes);
    return this.#write(name, (store) => store.put({ name, bytes }));
  }

  remove(name) {
    this.delete(name);
    return this.#write(name, (store) => store.delete(name));
  }

  /** A name for a new scene that replaces no file. */
  unusedName(stem) {
    return unusedName(stem, (name) => this.has(name));
  }

  async #write(name, change) {
    try {
      const transaction = this.#database.transaction("files", "readwrite");
      change(transaction.objectStore("files"));
      await new Promise((oncomplete, onabort) =>
        Object.assign(transaction, { oncomplete, onabort }),
      );
      this.#tabs.postMessage({ name, bytes: this.get(name) });
    } catch {
      this.#complain(`This browser will not keep the change to ${name} past a reload.`);
    }
  }
}
