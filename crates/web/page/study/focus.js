// Handing the keys back to the board. A list or a slider keeps them only for someone who is using keys.

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function returnKeysToBoard(root, signal) {
  const options = { signal, capture: true };
  let isUsingKeys = false;

  /** @param {EventTarget | null} control */
  const leave = (control) => control instanceof HTMLElement && control.blur();
  /**
   * @param {Event} event
   * @param {string} selector
   */
  const isOn = ({ target }, selector) => target instanceof Element && target.closest(selector) !== null;

  /** @param {PointerEvent} event */
  function onPress(event) {
    isUsingKeys = false;
    // The board and the buttons take no focus, so it would stay on the control that had it.
    if (!isOn(event, "input, select, textarea")) leave(document.activeElement);
  }

  /** @param {Event} event */
  function onChosen(event) {
    const selector = event.type === "change" ? "select, [type=range]" : "[type=range]";
    if (!isUsingKeys && isOn(event, selector)) leave(event.target);
  }

  document.addEventListener("keydown", () => (isUsingKeys = true), options);
  root.addEventListener("pointerdown", onPress, options);
  root.addEventListener("change", onChosen, options);
  root.addEventListener("pointerup", onChosen, options);
}
