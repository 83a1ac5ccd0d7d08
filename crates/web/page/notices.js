// Messages: errors and news for all, and announcements for screen readers.

import { el, fill } from "./dom.js";
import { iconButton } from "./widgets.js";
import { capital } from "./words.js";

const NEWS_MILLISECONDS = 6000;

const alerts = el("div", { class: "notices", role: "alert" });
const announcer = el("div", { class: "unseen", "aria-live": "polite" });
document.body.append(alerts, announcer);

/**
 * An error stays until it is dismissed, or the view changes.
 * @param {string} text
 */
export function notify(text, isError = true) {
  const close = iconButton("close", "Dismiss", () => notice.remove());
  const label = isError && el("strong", {}, "Problem: ");
  const notice = el("div", { class: isError ? "notice error" : "notice" });
  fill(alerts, fill(notice, el("p", {}, label, isError ? text : capital(text)), close));
  if (!isError) setTimeout(() => notice.remove(), NEWS_MILLISECONDS);
}

export function dismissNotices() {
  fill(alerts);
}

/** @param {string} text */
export function announce(text) {
  announcer.textContent = text;
}
