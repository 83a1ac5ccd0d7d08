// Reading notes, which may hold anything, and the shapes that several boards draw.

import { svg } from "../dom.js";

/**
 * @param {unknown} value
 * @returns {unknown[]}
 */
export function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/**
 * The entries of a list that are two or more numbers.
 * @param {unknown} value
 */
export function pointsOf(value) {
  const isPoint = (/** @type {unknown[]} */ entry) => entry.length >= 2 && entry.every(Number.isFinite);
  return /** @type {number[][]} */ (listOf(value).map(listOf).filter(isPoint));
}

/**
 * What the last mover expects to follow its move.
 * @param {Showing} showing
 */
export function expectedLine({ notes, lastSeat, overlays }) {
  const line = overlays?.has("line") && lastSeat !== undefined ? listOf(notes?.[lastSeat]?.line) : [];
  return line.slice(1).map((name) => String(name).toLowerCase());
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {string} kind
 */
export function arrow([x, y], [toX, toY], kind, width = 0.16) {
  const length = Math.hypot(toX - x, toY - y) - 0.15;
  const [neck, half] = [length - 2.2 * width, width / 2];
  const points = `0.25,${-half} ${neck},${-half} ${neck},${-3 * half} ${length},0 ${neck},${3 * half} ${neck},${half} 0.25,${half}`;
  const transform = `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
  return svg("polygon", { class: `arrow ${kind}`, points, transform });
}

/**
 * @param {number[]} at
 * @param {string | number} text
 * @param {string} kind
 */
export function caption([x, y], text, kind) {
  return svg("text", { class: kind, x, y }, text);
}

/**
 * The four steps, for a game's pad.
 * @param {string[]} actions up, down, left and right
 * @returns {Steer[]}
 */
export function steps([up, down, left, right]) {
  return [
    { action: up, label: "North", keys: ["ArrowUp", "w"], place: "up" },
    { action: down, label: "South", keys: ["ArrowDown", "s"], place: "down" },
    { action: left, label: "West", keys: ["ArrowLeft", "a"], place: "left" },
    { action: right, label: "East", keys: ["ArrowRight", "d"], place: "right" },
  ];
}

/**
 * Which way a press lies from an element: the place of a step, or `middle` if it is on it.
 * @param {MouseEvent} event
 * @param {Element} token
 */
export function bearing(event, token) {
  const { left, top, width, height } = token.getBoundingClientRect();
  const [x, y] = [event.clientX - left - width / 2, event.clientY - top - height / 2];
  if (Math.hypot(x / width, y / height) < 0.6) return "middle";
  return Math.abs(x) > Math.abs(y) ? (x < 0 ? "left" : "right") : y < 0 ? "up" : "down";
}
