// The clocks between two words from the server.

const TICK_MILLISECONDS = 100;
const SHORT_SECONDS = 10;

/** @param {number} seconds */
function clockText(seconds) {
  if (seconds < SHORT_SECONDS) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * @param {HTMLElement[]} faces
 * @param {() => unknown} onZero the server decides who has lost
 * @param {AbortSignal} signal
 */
export function createClocks(faces, onZero, signal) {
  /** @type {PlayState["clocks"]} */
  let clocks = null;
  let since = 0;

  function tick() {
    faces.forEach((face, side) => {
      face.hidden = !clocks;
      if (!clocks) return;
      const isRunning = clocks.running === side;
      const left = Math.max(0, clocks.left[side] - (isRunning ? (performance.now() - since) / 1000 : 0));
      face.textContent = clockText(left);
      face.classList.toggle("running", isRunning);
      if (isRunning && left === 0) {
        [clocks.running, clocks.left[side]] = [null, 0];
        onZero();
      }
    });
  }
  const timer = setInterval(tick, TICK_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(timer));

  /** @param {PlayState["clocks"]} latest */
  return (latest) => {
    [clocks, since] = [latest, performance.now()];
    tick();
  };
}
