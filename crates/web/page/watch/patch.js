// Updating what is on show in place, so that focus, scrolling, selections and open folds survive.

import { el } from "../dom.js";

/** These belong to the person, once the element is on show. */
const THEIRS = ["open", "selected"];

/**
 * What a node is known by among its siblings. A row follows its link when the order changes.
 * @param {Node} node
 */
function keyOf(node) {
  if (node instanceof HTMLOptionElement) return `option ${node.value}`;
  if (node instanceof HTMLDetailsElement) return `fold ${node.firstChild?.textContent}`;
  if (node instanceof HTMLTableRowElement || node instanceof HTMLLIElement)
    return `row ${node.querySelector("a")?.getAttribute("href")}`;
  return node.nodeName;
}

/**
 * @param {Node} shown
 * @param {Node} wanted of the same kind
 */
function patchNode(shown, wanted) {
  if (!(shown instanceof Element && wanted instanceof Element)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (THEIRS.includes(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  patchChildren(shown, wanted);
}

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
function patchChildren(shown, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of shown.childNodes) {
    const key = keyOf(node);
    if (!spare.has(key)) spare.set(key, []);
    spare.get(key)?.push(node);
  }
  const children = [...wanted.childNodes].map((node) => {
    const kept = spare.get(keyOf(node))?.shift();
    if (kept) patchNode(kept, node);
    return kept ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = shown.firstChild;
  for (const node of children) {
    if (node === next) next = node.nextSibling;
    else shown.insertBefore(node, next);
  }
}

/**
 * As `fill`, but keeps each node that has a counterpart. The children must have no listeners.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function patch(element, ...children) {
  const focused = document.activeElement;
  patchChildren(element, el("div", {}, ...children));
  // A row that has moved has lost the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement)
    focused.focus({ preventScroll: true });
}
