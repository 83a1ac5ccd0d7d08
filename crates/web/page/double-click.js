// Keeps the second click of a double click off a control that the first has brought under the pointer.

const CONTROLS = "button, a, summary, label, input, select, .board";
/** Not every browser counts taps, so those this close together are taken as a double tap. */
const DOUBLE_TAP = { milliseconds: 350, pixels: 30 };

/** @typedef {{control: Element | null, places: Map<Element, {box: DOMRect, label: string}>}} FirstPress */

/** @param {MouseEvent} event */
function controlOf({ target }) {
  return target instanceof Element ? target.closest(CONTROLS) : null;
}

/**
 * A button with new words is a new button. A board's text is only its position.
 * @param {Element} control
 */
function labelOf(control) {
  return control.matches("button, a") ? (control.textContent ?? "") : "";
}

/**
 * @param {MouseEvent} event
 * @returns {FirstPress}
 */
function survey(event) {
  const places = new Map();
  for (const control of document.querySelectorAll(CONTROLS)) {
    places.set(control, { box: control.getBoundingClientRect(), label: labelOf(control) });
  }
  return { control: controlOf(event), places };
}

/**
 * Whether a press is on a control that was not there at the first.
 * @param {MouseEvent} event
 * @param {FirstPress} first
 */
function isOnNewControl(event, first) {
  const control = controlOf(event);
  if (!control) return false;
  const before = first.places.get(control);
  if (before?.label !== labelOf(control)) return true;
  const { left, right, top, bottom } = before.box;
  const { clientX: x, clientY: y } = event;
  return control !== first.control && !(x >= left && x <= right && y >= top && y <= bottom);
}

/**
 * @param {MouseEvent} earlier
 * @param {MouseEvent} later
 */
function areClose(earlier, later) {
  const distance = Math.hypot(later.clientX - earlier.clientX, later.clientY - earlier.clientY);
  return later.timeStamp - earlier.timeStamp < DOUBLE_TAP.milliseconds && distance < DOUBLE_TAP.pixels;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardDoubleClicks() {
  /** @type {FirstPress | undefined} */
  let first;
  /** @type {MouseEvent | undefined} */
  let previous;
  let isTouch = false;
  let isStray = false;

  /** @param {MouseEvent} event */
  function onMouseDown(event) {
    const isRepeat = event.detail > 1 || (isTouch && previous !== undefined && areClose(previous, event));
    previous = event;
    if (!isRepeat || !first) first = survey(event);
    isStray = isRepeat && isOnNewControl(event, first);
    if (isStray) swallow(event);
  }

  const capturing = { capture: true };
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), capturing);
  addEventListener("mousedown", onMouseDown, capturing);
  // A click that a key has made has no count.
  addEventListener("click", (event) => isStray && event.detail > 0 && swallow(event), capturing);
}
