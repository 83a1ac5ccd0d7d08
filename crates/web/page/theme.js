// Light or dark: the system's choice, until the person makes one.

import { choices } from "./storage.js";
import { iconButton } from "./widgets.js";

export function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = choices.get("theme") ?? "";
  return iconButton("theme", "Switch between light and dark", () => {
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
    choices.set("theme", style.colorScheme);
  });
}
