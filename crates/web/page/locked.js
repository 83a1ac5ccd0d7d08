// The script of the page that a request without the token gets. The server puts it inside that
// page, so it can import nothing.

const KEY = "tetrarch.1.token";
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const field = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const problem = /** @type {HTMLElement} */ (document.querySelector("[role=alert]"));

/**
 * Goes on to the view that was asked for, if the token is the server's. Asking with it renews the
 * cookie for the page's files.
 * @param {string} token
 */
async function enter(token) {
  const response = await fetch(`/?token=${encodeURIComponent(token)}`).catch(() => null);
  if (!response?.ok) return false;
  location.replace(`/?token=${encodeURIComponent(token)}${location.hash}`);
  return true;
}

function enterWithKeptToken() {
  try {
    const token = JSON.parse(localStorage.getItem(KEY) ?? "null");
    if (token) enter(token);
  } catch {
    // Storage is forbidden, and the person has to give the token.
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const token = /[0-9a-f]{32,}/.exec(field.value)?.[0];
  problem.textContent = token && (await enter(token)) ? "" : "That is not this server's address.";
});
// The address may be opened in another tab.
addEventListener("storage", ({ key }) => key === KEY && enterWithKeptToken());
enterWithKeptToken();
