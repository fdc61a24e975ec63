// What outlasts a reload. Each is a Map that writes through, and goes on in memory if the browser refuses.

const DRAFT = "pbd2d draft ";

/** The texts that are not saved, by their scenes. They are written at once, as the page may be closing. */
export class Drafts extends Map {
  #complain;

  constructor(complain) {
    super();
    this.#complain = complain;
    try {
      const own = Object.entries(localStorage).filter(([key]) => key.startsWith(DRAFT));
      own.forEach(([key, text]) => super.set(key.slice(DRAFT.length), text));
    } catch {
      // It is said when there is something to keep.
    }
  }

  set(scene, text) {
    if (text !== this.get(scene)) this.#write(() => localStorage.setItem(DRAFT + scene, text));
    return super.set(scene, text);
  }

  delete(scene) {
    if (this.has(scene)) this.#write(() => localStorage.removeItem(DRAFT + scene));
    return super.delete(scene);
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

  static async open(complain) {
    const files = new Files();
    files.#complain = complain;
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
    let name = `${stem}.ron`;
    for (let number = 2; this.has(name); number++) name = `${stem}-${number}.ron`;
    return name;
  }

  async #write(name, change) {
    try {
      const transaction = this.#database.transaction("files", "readwrite");
      change(transaction.objectStore("files"));
      await new Promise((oncomplete, onabort) =>
        Object.assign(transaction, { oncomplete, onabort }),
      );
    } catch {
      this.#complain(`This browser will not keep the change to ${name} past a reload.`);
    }
  }
}
