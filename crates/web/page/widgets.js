// The controls and panels that every view is made of.

import { el, fill, svg } from "./dom.js";
import { guardDoubleClicks } from "./double-click.js";

// Here, since every page that has a control loads this module.
guardDoubleClicks();

const ICONS = {
  first: "M6 5v14M19 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M5 5l9 7-9 7z",
  play: "M7 5l12 7-12 7z",
  pause: "M8 5v14M16 5v14",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  close: "M6 6l12 12M18 6L6 18",
  theme: "M12 4a8 8 0 100 16 8 8 0 000-16v16M12 8h6M12 12h8M12 16h6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * @param {Child} content
 * @param {() => unknown} onclick
 * @param {import("./dom.js").Attributes} attributes
 */
export function button(content, onclick, attributes = {}) {
  // A click leaves the focus where it was, so that the view's shortcuts keep working.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  return el("button", { type: "button", onclick, onmousedown, ...attributes }, content);
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  return button(icon(name), onclick, { class: "square", "aria-label": label, title: label });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.ariaLabel = label;
  return el("label", { class: "field" }, el("span", {}, label), control);
}

/**
 * @param {(string | Pair<string>)[]} options values, each with its label if that differs
 * @param {string | null | undefined} value ignored unless it is among them
 * @param {(value: string) => unknown} [onChange]
 */
export function select(options, value, onChange) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const items = pairs.map(([key, label]) => el("option", { value: key, selected: key === value }, label));
  const control = el("select", {}, items);
  control.addEventListener("change", () => onChange?.(control.value));
  return control;
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(isOn: boolean) => unknown} onChange
 */
export function toggle(label, checked, onChange) {
  const box = el("input", { type: "checkbox", checked });
  box.addEventListener("change", () => onChange(box.checked));
  return el("label", { class: "toggle" }, box, label);
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function card(title, ...children) {
  return el("section", { class: "card", "aria-label": title }, el("h2", {}, title), ...children);
}

/**
 * A card that folds.
 * @param {string} title
 * @param {boolean} open
 * @param {(Child | Child[])[]} children
 */
export function fold(title, open, ...children) {
  const body = el("div", { class: "stack" }, ...children);
  return el("details", { class: "card", open }, el("summary", {}, el("h2", {}, title)), body);
}

/** @param {(Child | Child[])[]} children */
export function row(...children) {
  return el("div", { class: "row" }, ...children);
}

/** @param {(Child | Child[])[]} children */
export function aside(...children) {
  return el("p", { class: "soft" }, ...children);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const head = el(
    "tr",
    {},
    headings.map((heading) => el("th", { scope: "col" }, heading)),
  );
  const body = rows.map((cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el("td", {}, cell)),
    ),
  );
  return el("div", { class: "scroller" }, el("table", {}, el("thead", {}, head), el("tbody", {}, body)));
}

/**
 * A board with what belongs under it, and the cards beside them.
 * @param {HTMLElement} root
 * @param {Child[]} stage
 * @param {Child[]} cards
 */
export function layOut(root, stage, cards) {
  const columns = [el("div", { class: "stage" }, stage), el("div", { class: "stack side" }, cards)];
  fill(root, el("div", { class: "columns" }, columns));
}

/** @param {Profile} game */
export function rulesCard(game, open = false) {
  const rules = game.guide.map((sentence) => el("li", {}, sentence));
  return rules.length > 0 && fold("Rules", open, el("ul", { class: "rules" }, rules));
}

/**
 * Asks before something is lost. Escape refuses, and so does the end of the view.
 * @param {string} question
 * @param {{yes: string, no: string}} labels
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export function confirmed(question, { yes, no }, signal) {
  const refuse = () => dialog.close();
  const answers = row(
    button(no, refuse, { class: "primary", autofocus: true }),
    button(yes, () => dialog.close("yes")),
  );
  const body = el("div", { class: "stack" }, el("p", {}, question), answers);
  const dialog = el("dialog", { class: "card", "aria-label": question }, body);
  document.body.append(dialog);
  dialog.showModal();
  signal.addEventListener("abort", refuse);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      signal.removeEventListener("abort", refuse);
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Hands the person a file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
