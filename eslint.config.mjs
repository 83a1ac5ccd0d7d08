import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  // The contest's bots, and the API that they get, are classic scripts.
  { files: ["crates/fruit/**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["**/*.cjs"], languageOptions: { globals: { Buffer: "readonly", process: "readonly" } } },
  { files: ["crates/web/page/**/*.js"], languageOptions: { globals: globals.browser } },
  // Parts of these run in the browser.
  { files: ["tests/**", "benchmarks/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
