// The keys of the picture, and a phone's keyboard for the fields of its panels.

/** With Ctrl, these are the workbench's. The browser keeps the rest, and needs C, X and V for its clipboard. */
const COMMANDS = ["KeyA", "KeyD", "KeyO", "KeyS", "KeyY", "KeyZ"];
/** A phone tells of Backspace only if there is something to delete. */
const PADDING = " ".repeat(200);

/** A letter goes by what is printed on it, and not by its place. */
const codeOf = ({ key, code }) => (/^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : code);
const isCommand = (event) => (event.ctrlKey || event.metaKey) && !event.altKey;
const modifiersOf = (event) => event.shiftKey | (isCommand(event) << 1) | (event.altKey << 2);

/** `field` is an unseen input. Returns a function to be told whether the panels want text. */
export function followKeys(canvas, field, runner) {
  const type = (text) => [...text].forEach((it) => runner.feed("key_press", it.codePointAt(0)));
  const strike = (code) => ["key_down", "key_up"].forEach((it) => runner.feed(it, code, 0, false));

  canvas.addEventListener("keydown", (event) => {
    const code = codeOf(event);
    // Shift+Tab is the way out for those without a mouse.
    if (/^F([2-9]|1\d)$/.test(code) || (code === "Tab" && event.shiftKey)) return;
    if (
      isCommand(event) &&
      /^Key[^CXV]|^Digit|^Equal|^Minus/.test(code) &&
      !COMMANDS.includes(code)
    )
      return;
    if (isCommand(event) ? COMMANDS.includes(code) : !event.altKey) event.preventDefault();
    runner.feed("key_down", code, modifiersOf(event), event.repeat);
    if ([...event.key].length === 1 && !isCommand(event)) type(event.key);
  });
  canvas.addEventListener("keyup", (event) => runner.feed("key_up", codeOf(event), 0));
  canvas.addEventListener("blur", () => runner.feed("focus", false));
  document.addEventListener("paste", ({ clipboardData }) => {
    const text = document.activeElement === canvas && clipboardData.getData("text");
    if (text) runner.feed("on_clipboard_paste", text);
  });

  // Such keyboards rewrite whole words and name no keys, so the field is compared with what it held.
  let known = [];
  field.addEventListener("input", () => {
    const now = [...field.value];
    let same = 0;
    while (same < known.length && known[same] === now[same]) same++;
    known.slice(same).forEach(() => strike("Backspace"));
    type(now.slice(same));
    known = now;
  });
  field.addEventListener("keydown", ({ key }) => ["Enter", "Escape"].includes(key) && strike(key));

  let [isTouched, isTyping] = [false, false];
  const offerKeyboard = () => {
    if (isTouched && isTyping) {
      field.value = PADDING;
      known = [...PADDING];
      field.focus();
    } else if (document.activeElement === field) {
      canvas.focus();
    }
  };
  canvas.addEventListener("pointerdown", (event) => (isTouched = event.pointerType !== "mouse"));
  // Some phones show their keyboard only in answer to a tap.
  canvas.addEventListener("click", offerKeyboard);
  return (wantsText) => {
    if (wantsText === isTyping) return;
    isTyping = wantsText;
    offerKeyboard();
  };
}
