// The token that lets this browser use the server.

import { choices } from "./storage.js";

/** It leaves the address at once, so that a link or a bookmark that is made here does not hold it. */
const fromAddress = new URLSearchParams(location.search).get("token");
if (fromAddress !== null) history.replaceState(null, "", location.pathname + location.hash);

/**
 * The server's answer to a challenge, or null if it gives none.
 * @param {string} challenge
 * @returns {Promise<string | null>}
 */
function askForProof(challenge) {
  const socket = new WebSocket(`ws://${location.host}/proof?challenge=${challenge}`);
  return new Promise((resolve) => {
    socket.addEventListener("message", ({ data }) => {
      resolve(JSON.parse(data).proof);
      socket.close();
    });
    socket.addEventListener("close", () => resolve(null));
  });
}

/**
 * @param {string} token
 * @param {string} challenge
 */
async function expectedProof(token, challenge) {
  const encoder = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(token), algorithm, false, ["sign"]);
  const proof = await crypto.subtle.sign(algorithm, key, encoder.encode(`proof ${challenge}`));
  return Array.from(new Uint8Array(proof), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The token, once the server has shown that it has the same. While our own server is down, another
 * user's may have its port, and an open tab must not hand the token to that.
 * @returns {Promise<string | null>}
 */
export async function provenToken() {
  const challenge = crypto.randomUUID();
  const proof = await askForProof(challenge);
  for (const token of [fromAddress, choices.get("token")]) {
    if (token && proof === (await expectedProof(token, challenge))) {
      choices.set("token", token);
      return token;
    }
  }
  return null;
}
