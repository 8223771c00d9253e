// All that a page needs, in one import.

export * from "./api.js";
export * from "./ask.js";
export * from "./blocks.js";
export * from "./chart.js";
export * from "./dom.js";
export * from "./form.js";
export * from "./format.js";
export * from "./list.js";
export * from "./route.js";
export * from "./session.js";
export * from "./words.js";
