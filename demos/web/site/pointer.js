// The mouse and fingers on the picture. The workbench knows only a mouse, so fingers are turned into one.

/** miniquad's numbers, which are also the bits of an event's `buttons`. */
const [LEFT, RIGHT, MIDDLE] = [0, 1, 2];
/** What the workbench takes for one notch of the wheel, and how much closer that brings the view. */
const NOTCH = 100;
const ZOOM_STEP = 1.15;
/** A finger that moves fewer pixels taps, and if it stays for so many milliseconds, clicks right. */
const SLACK = 6;
const LONG_TAP = 500;

const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

export function followPointer(canvas, runner) {
  const place = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [(event.clientX - left) * runner.scale, (event.clientY - top) * runner.scale];
  };
  const fingers = new Fingers(runner);
  const listen = (type, mouse, finger) =>
    canvas.addEventListener(type, (event) => {
      if (event.pointerType === "mouse") mouse(event, place(event));
      else finger(event.pointerId, place(event), event.timeStamp);
    });

  // A second button comes as a move, so each event is compared with what was held before.
  let held = 0;
  const mouse = (event, at) => {
    runner.feed("mouse_move", ...at);
    for (const button of [LEFT, RIGHT, MIDDLE]) {
      const [was, is] = [held, event.buttons].map((buttons) => (buttons >> button) & 1);
      // A drag that comes in from elsewhere presses nothing.
      if (was === is || (is && event.button < 0)) continue;
      runner.feed(is ? "mouse_down" : "mouse_up", ...at, button);
      held ^= 1 << button;
    }
  };
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  listen("pointerdown", mouse, (id, at, time) => fingers.down(id, at, time));
  listen("pointermove", mouse, (id, at) => fingers.move(id, at));
  listen("pointerup", mouse, (id, _, time) => fingers.up(id, time));
  listen("pointercancel", mouse, (id) => fingers.up(id));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (event) => {
    event.preventDefault();
    // Pixels, lines or pages.
    runner.feed("mouse_wheel", 0, -event.deltaY * [1, NOTCH / 3, NOTCH][event.deltaMode]);
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

/** One finger is the left button. Two pan with the middle one, and zoom with the wheel. */
class Fingers {
  #runner;
  #places = new Map();
  /** Where and when a lone finger came down, until it is clear what it means. */
  #undecided = null;
  #button = null;
  #cursor;
  /** The distance between two fingers that the zoom has been told of. */
  #spread;

  constructor(runner) {
    this.#runner = runner;
  }

  down(id, at, time) {
    this.#release();
    this.#places.set(id, at);
    this.#undecided = this.#places.size === 1 ? { at, time } : null;
    if (this.#places.size === 2) {
      this.#spread = this.#pair().spread;
      this.#press(MIDDLE, this.#pair().middle);
    }
  }

  move(id, at) {
    if (!this.#places.has(id)) return;
    this.#places.set(id, at);
    if (this.#undecided && distance(at, this.#undecided.at) > SLACK * this.#runner.scale) {
      this.#press(LEFT, this.#undecided.at);
    }
    if (this.#button === LEFT) this.#go(at);
    if (this.#button === MIDDLE) {
      const { middle, spread } = this.#pair();
      const turn = Math.round((NOTCH * Math.log(spread / this.#spread)) / Math.log(ZOOM_STEP));
      this.#spread *= ZOOM_STEP ** (turn / NOTCH);
      this.#go(middle);
      this.#runner.feed("mouse_wheel", 0, turn);
    }
  }

  /** Without a `time`, the browser has taken the finger for itself. */
  up(id, time) {
    if (this.#undecided && time !== undefined) {
      this.#press(time - this.#undecided.time < LONG_TAP ? LEFT : RIGHT, this.#undecided.at);
    }
    this.#release();
    this.#places.delete(id);
    this.#undecided = null;
    // Nothing is left hovering, with its hint shown.
    this.#go([-1, -1]);
  }

  #pair() {
    const [a, b] = this.#places.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.max(distance(a, b), 1) };
  }

  #go(at) {
    this.#cursor = at;
    this.#runner.feed("mouse_move", ...at);
  }

  #press(button, at) {
    [this.#button, this.#undecided] = [button, null];
    this.#go(at);
    this.#runner.feed("mouse_down", ...at, button);
  }

  #release() {
    if (this.#button !== null) this.#runner.feed("mouse_up", ...this.#cursor, this.#button);
    this.#button = null;
  }
}
