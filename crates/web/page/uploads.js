// Files that the person chooses, drops or pastes.

import { Refusal } from "./connection.js";
import { el } from "./dom.js";
import { button } from "./widgets.js";

const MAX_MEGABYTES = 16;

/**
 * @param {File} file
 * @returns {Promise<string>} its bytes in Base64
 */
export function encode(file) {
  return new Promise((resolve, reject) => {
    const refuse = (/** @type {string} */ cause) => reject(new Refusal(`${file.name}: ${cause}`));
    if (file.size > MAX_MEGABYTES << 20) {
      return refuse(
        `the page opens files of up to ${MAX_MEGABYTES} MB, and databases with tetrarch serve --db FILE`,
      );
    }
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => refuse("it cannot be read");
    reader.readAsDataURL(file);
  });
}

/**
 * The files that came with another, as calls take them.
 * @param {File[]} files
 */
export function encodeBeside(files) {
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: await encode(file) })));
}

/**
 * An error in reading a file, with the file's name before the cause.
 * @param {string} name
 * @param {unknown} error
 */
export function inFile(name, error) {
  return error instanceof Refusal ? new Refusal(`${name}: ${error.message}`) : error;
}

/** @param {string} text */
export function pasted(text) {
  return new File([text], "the pasted text");
}

/**
 * A button that chooses a file. Until `signal`, a file dropped anywhere counts too.
 * @param {(file: File, beside: File[]) => unknown} onFile also gets any of WTHOR's files of names that came with it
 * @param {AbortSignal} signal
 */
export function filePicker(onFile, signal) {
  const input = el("input", { type: "file", hidden: true, multiple: true });
  const take = (/** @type {File[]} */ files) => {
    const isNames = (/** @type {File} */ file) => /\.(jou|trn)$/i.test(file.name);
    const file = files.find((it) => !isNames(it)) ?? files[0];
    if (file)
      onFile(
        file,
        files.filter((it) => it !== file && isNames(it)),
      );
  };
  input.addEventListener("change", () => {
    take([...(input.files ?? [])]);
    input.value = "";
  });
  /** @param {DragEvent} event */
  const onDrag = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, onDrag, { signal });
  }
  return el(
    "span",
    {},
    button("Choose a file", () => input.click()),
    input,
  );
}
