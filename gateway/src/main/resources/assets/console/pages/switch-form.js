// Changing a switch: its value's fields, the reason and the expiry.

import { OUTSIDE_PROVIDERS, REASON, path, send, staff, t, time } from "../kit.js";
import { aboutSwitch, fieldName, isRecord } from "./rules.js";

const MINUTE_MS = 60_000;

export const mayChange = (name) => staff("admin") || (staff("operator") && !name.startsWith("approval"));

export const switchPath = ({ name, merchant }) => (merchant ? path`/v1/admin/merchants/${merchant}/switches/${name}` : path`/v1/admin/switches/${name}`);

export const WHY_AND_HOW_LONG = [
  REASON,
  { name: "lasts", label: t("Goes back by itself", "自动恢复"), options: { never: t("Never", "不恢复"), "15 min": t("In 15 minutes", "15 分钟后"), "60 min": t("In 1 hour", "1 小时后"), "480 min": t("In 8 hours", "8 小时后"), "1440 min": t("In 24 hours", "24 小时后"), at: t("At a time", "指定时间") } },
  { name: "revert_at", label: t("Time", "恢复时间"), type: "time", when: ({ lasts }) => lasts === "at" },
];

/** A temporary value of several parts keeps its expiry unless told otherwise, so changing one part makes no other last. */
export function whyAndHowLong({ value, revert_at }) {
  if (!revert_at) return WHY_AND_HOW_LONG;
  const [reason, lasts, at] = WHY_AND_HOW_LONG;
  const options = { ...lasts.options, kept: t(`As now, at ${time(revert_at)}`, `保持不变（${time(revert_at)}）`) };
  return [reason, { ...lasts, options, value: isRecord(value) ? "kept" : "never" }, at];
}

/** It is refused if the switch is no longer as it was shown. */
export function setSwitch(shown, value, { reason, lasts, revert_at }) {
  const minutes = parseInt(lasts);
  const chosen = lasts === "kept" ? shown.revert_at : revert_at;
  return send("PUT", switchPath(shown), { value, reason, if_version: shown.version, revert_at: minutes ? new Date(Date.now() + minutes * MINUTE_MS).toISOString() : chosen });
}

const words = (text = "") => text.split(/[\s,，、]+/).filter(Boolean);
const pairs = (text) => words(text).map((pair) => pair.split("="));

/** The parts of a value that are not one number or flag. Each gives a field, and `read` for what is typed into it. */
const LISTS = {
  providers: (value) => ({ type: "several", options: OUTSIDE_PROVIDERS, value }),
  countries: (value) => ({ value: value.join(" "), optional: true, hint: t("Two-letter codes, with spaces between.", "两位字母代码，以空格分隔。"), read: (text) => words(text?.toUpperCase()) }),
  by_currency: (value) => ({
    value: Object.entries(value).map((pair) => pair.join("=")).join(" "),
    optional: true,
    hint: t("Such as USD=50 JPY=80.", "如 USD=50 JPY=80。"),
    attributes: { pattern: "\\s*([A-Z]{3}=\\d+\\s*)*" },
    read: (text) => Object.fromEntries(pairs(text).map(([currency, bp]) => [currency, Number(bp)])),
  }),
  limits: (value) => ({
    value: value.map(({ hours, amount }) => `${hours}=${amount}`).join(" "),
    optional: true,
    hint: t("Hours=fen. 24=500000 is ¥5,000 in any 24 hours.", "小时数=金额（分）。24=500000 表示任意 24 小时内 ¥5,000。"),
    attributes: { pattern: "\\s*(\\d+=\\d+(\\s+|$))*" },
    read: (text) => pairs(text).map(([hours, amount]) => ({ hours: Number(hours), amount: Number(amount) })),
  }),
};

function control(key, value) {
  if (key in LISTS) return LISTS[key](value);
  if (typeof value === "object") return { type: "long", value: JSON.stringify(value), read: JSON.parse };
  return { value, type: { boolean: "flag", number: "whole" }[typeof value] };
}

/** The fields for a switch's value, and the means to make the value from what was typed. */
export function valueForm(shown) {
  const { label, unit, inYuan } = aboutSwitch(shown);
  if (!isRecord(shown.value)) {
    const field = { name: "value", label: unit ? `${label} (${unit})` : label, ...control("value", shown.value), ...(inYuan && { type: "money", currency: "CNY" }) };
    return { fields: [field], valueOf: ({ value }) => value };
  }
  const entries = Object.entries(shown.value);
  const fields = entries.map(([key, value]) => ({ name: key, label: fieldName(key), half: entries.length > 2, ...control(key, value) }));
  return { fields, valueOf: (values) => Object.fromEntries(fields.map(({ name, read = (typed) => typed }) => [name, read(values[name])])) };
}
