// The scrubber, and the buttons and keys that go through a replay.

import { el, fill, onKeys } from "../dom.js";
import { icon, iconButton, select } from "../widgets.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16];

/**
 * @param {number} last the number of turns
 * @param {number} pace the milliseconds for a turn at normal speed
 * @param {(turn: number, isNext: boolean) => void} onTurn
 * @param {AbortSignal} [signal]
 */
export function createTransport(last, pace, onTurn, signal) {
  const scrubber = el("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Move" });
  const speed = select(
    SPEEDS.map((factor) => [String(factor), `${factor}×`]),
    "1",
  );
  speed.ariaLabel = "Speed";
  const place = el("span", { class: "soft place" });
  let [turn, animation] = [0, 0];

  /** @param {number} wanted */
  function show(wanted) {
    const before = turn;
    scrubber.valueAsNumber = turn = Math.max(0, Math.min(last, wanted));
    place.textContent = `${turn} / ${last}`;
    onTurn(turn, turn === before + 1);
  }

  /** @param {boolean} isPlaying */
  function setPlaying(isPlaying) {
    cancelAnimationFrame(animation);
    animation = 0;
    fill(playButton, icon(isPlaying ? "pause" : "play"));
    playButton.ariaLabel = playButton.title = isPlaying ? "Pause" : "Play";
    if (!isPlaying) return;
    if (turn === last) show(0);
    let [due, before] = [turn, performance.now()];
    /** @param {number} now */
    const step = (now) => {
      // A tab that was hidden goes on where it was.
      due += (Math.min(200, Math.max(0, now - before)) * Number(speed.value)) / pace;
      before = now;
      if (Math.floor(due) > turn) show(Math.floor(due));
      if (turn === last || signal?.aborted) setPlaying(false);
      else animation = requestAnimationFrame(step);
    };
    animation = requestAnimationFrame(step);
  }

  /** @param {number} wanted */
  function go(wanted) {
    if (animation) setPlaying(false);
    show(wanted);
  }

  const keys = {
    Home: () => go(0),
    ArrowLeft: () => go(turn - 1),
    " ": () => setPlaying(!animation),
    ArrowRight: () => go(turn + 1),
    End: () => go(last),
  };
  onKeys(keys, signal);
  scrubber.addEventListener("input", () => go(scrubber.valueAsNumber));
  const playButton = iconButton("play", "Play", keys[" "]);
  playButton.classList.add("primary");
  const element = el(
    "div",
    { class: "transport" },
    iconButton("first", "First move", keys.Home),
    iconButton("back", "Previous move", keys.ArrowLeft),
    playButton,
    iconButton("forward", "Next move", keys.ArrowRight),
    iconButton("last", "Last move", keys.End),
    speed,
    scrubber,
    place,
  );
  return { element, go, turn: () => turn };
}
