// The text area, with its line numbers and the mark of an error.

export class Editor {
  #parts;
  /** With its own line ends, which a text area would not keep. */
  #text = "";
  #line = null;

  constructor(root, onInput) {
    const [area, numbers, mark, problem] = ["textarea", ".numbers", ".mark", ".problem"].map(
      (selector) => root.querySelector(selector),
    );
    this.#parts = { area, numbers, mark, problem };
    area.addEventListener("input", () => {
      this.#text = area.value.replaceAll("\n", this.#text.includes("\r\n") ? "\r\n" : "\n");
      this.#number();
      onInput();
    });
    area.addEventListener("scroll", () => root.style.setProperty("--scroll", area.scrollTop));
    problem.addEventListener("click", () => this.#goToLine());
  }

  get text() {
    return this.#text;
  }

  /** `null` while it is not known, and so cannot be edited. */
  set text(text) {
    const { area } = this.#parts;
    area.readOnly = text === null;
    if (text === this.#text) return;
    const { scrollTop, scrollLeft } = area;
    area.value = this.#text = text ?? "";
    Object.assign(area, { scrollTop, scrollLeft });
    this.#number();
  }

  /** Shows a `{message, line}`, or none. */
  mark(found) {
    const { area, mark, problem } = this.#parts;
    this.#line = found?.line ?? null;
    problem.textContent = found?.message ?? "";
    problem.hidden = !found;
    area.ariaInvalid = Boolean(found);
    mark.hidden = this.#line === null;
    mark.style.setProperty("--line", this.#line);
    // Whoever is typing is not to be scrolled away.
    if (this.#line && document.activeElement !== area) this.#scrollToLine();
  }

  #scrollToLine() {
    const { area, mark } = this.#parts;
    area.scrollTop = this.#line * mark.offsetHeight - area.clientHeight / 2;
  }

  #goToLine() {
    if (!this.#line) return;
    const { area } = this.#parts;
    const before = area.value.split("\n", this.#line - 1);
    const start = before.reduce((sum, line) => sum + line.length + 1, 0);
    area.setSelectionRange(start, start);
    area.focus();
    this.#scrollToLine();
  }

  #number() {
    const { area, numbers } = this.#parts;
    numbers.textContent = area.value
      .split("\n")
      .map((_, index) => index + 1)
      .join("\n");
  }
}
