// Making elements. Strings only ever become text nodes and attributes, so nobody's text is run.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Sets attributes, and adds a listener for each `onevent`.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * Replaces the children. Those that are false or missing are left out.
 * @template {Element} T
 * @param {T} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== false && child != null);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/**
 * Plays an animation, unless the person has asked for less motion.
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {number} duration
 */
export function animate(element, frames, duration) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  element.animate(frames, { duration, easing: "ease-out" });
}

/**
 * Listens for a press of the main button, or a tap. A finger sends `mousedown` only once it has
 * lifted without moving, so a swipe is left to scroll the page.
 * @param {Element} element
 * @param {(event: MouseEvent) => unknown} listener
 */
export function onPress(element, listener) {
  set(element, { onmousedown: (event) => event.button === 0 && listener(event) });
}

/**
 * Runs a shortcut for each key, unless the focused control has a use for that key.
 * @param {Record<string, () => unknown>} shortcuts
 * @param {AbortSignal} [signal]
 */
export function onKeys(shortcuts, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const target = /** @type {Element} */ (event.target);
    const isPress = [" ", "Enter"].includes(event.key) && target.closest("button, a, summary, input");
    const isTaken = isPress || target.closest("input:not([type=checkbox]), select, textarea, dialog");
    if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(shortcuts, event.key)) return;
    event.preventDefault();
    shortcuts[event.key]();
  };
  document.addEventListener("keydown", listener, { signal });
}
