import { settings } from "./memory.js";
import { TEXTS } from "./texts.js";

export const locale = () => (settings.language === "zh" ? "zh-CN" : "en-GB");

/** The text of this name in the till's language, with each `{slot}` filled in. */
export function say(name, slots = {}) {
  return TEXTS[name][settings.language === "zh" ? 1 : 0].replace(/\{(\w+)\}/g, (_, slot) => slots[slot]);
}

/** Fills in every element that names its text in `data-text`, or its label in `data-label`. */
export function translate() {
  document.documentElement.lang = locale();
  document.title = say("title");
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = say(node.dataset.label);
    if (node.matches("input")) node.placeholder = node.ariaLabel;
  }
}
