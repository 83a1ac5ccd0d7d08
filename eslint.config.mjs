import js from "@eslint/js";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  // The contest's bots, and the API that they get, are classic scripts.
  { files: ["crates/fruit/**/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["**/*.cjs"], languageOptions: { globals: { Buffer: "readonly", process: "readonly" } } },
];
