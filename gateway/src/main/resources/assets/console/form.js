import { toYuan } from "../till/money.js";
import { button, notice } from "./blocks.js";
import { el } from "./dom.js";
import { money, toMinor } from "./format.js";
import { refresh } from "./route.js";
import { t } from "./words.js";

/**
 * A field is `{name, label, type, value, optional, hint}`. Types: text (the default), "long", "note" (long, but sent
 * as one line), "whole", "money" (with `currency`, which may be a function of the other values, and perhaps `least` and `most`),
 * "flag", "date", "time", "file", "password", and with `options` a choice, or "several". `when(values)` shows it only
 * sometimes. Two that are `half` share a line. `attributes` go on its control.
 */
function control({ name, type, value, optional, options, currency, attributes }) {
  const common = { name, required: !optional, autocomplete: "off", ...attributes };
  const ticks = (each, checked) => el("input", { type: "checkbox", name, value: each, checked });
  if (type === "flag") return ticks("true", Boolean(value));
  if (type === "several") return el("div.several", Object.entries(options).map(([each, text]) => el("label", ticks(each, value?.includes(each) ?? false), text)));
  if (options) return el("select.field", common, Object.entries(options).map(([each, text]) => el("option", { value: each, selected: each === String(value) }, text)));
  if (type === "long" || type === "note") return el("textarea.field", { ...common, rows: 3 }, value);
  if (type === "money") return el("input.field", { ...common, inputmode: "decimal", value: value == null ? null : toYuan(value, currency) });
  return el("input.field", { ...common, type: { whole: "number", time: "datetime-local" }[type] ?? type, value });
}

function amount({ name, label, least = name === "amount" ? 1 : 0, most }, text, currency) {
  const wrong = (message) => Object.assign(new Error(message), { field: name });
  const minor = toMinor(text, currency);
  if (minor === null) throw wrong(t(`${label} is not an amount in this currency.`, `${label}不是该币种的有效金额。`));
  if (minor < least) throw wrong(t(`${label} must be above zero.`, `${label}必须大于零。`));
  if (minor > most) throw wrong(t(`${label} can be ${money(most, currency)} at most.`, `${label}不能超过 ${money(most, currency)}。`));
  return minor;
}

function read(field, data, values) {
  const { name, type, currency } = field;
  const given = data.get(name);
  if (type === "flag") return given !== null;
  if (type === "several") return data.getAll(name);
  if (type === "file") return given?.name ? given : undefined;
  if (!given?.trim()) return undefined;
  if (type === "whole") return Number(given);
  if (type === "time") return `${given}:00+08:00`;
  if (type === "note") return given.trim().replace(/\s+/g, " ");
  if (type === "money") return amount(field, given, typeof currency === "function" ? currency(values) : currency);
  return type === "password" ? given : given.trim();
}

/**
 * A form that calls `send(values, typed)`, once at a time, and shows a refusal beside the field at fault. `lock(typed)`
 * puts back what was typed then, and lets nobody change it; a locked form reads only its files.
 */
export function form({ fields = [], submit, danger, send, cancel }) {
  const all = fields.filter(Boolean);
  const rows = all.map((field) => el("fieldset", { "data-field": field.name, class: field.type === "flag" ? "flag" : field.half ? "half" : null },
    el(field.type === "several" ? "div" : "label",
      el("span", field.label, typeof field.currency === "string" && ` (${field.currency})`, field.optional && !field.options && el("small.muted", t(" optional", " 选填"))),
      control(field)),
    field.hint && el("small.muted", field.hint)));
  const problem = el("div");
  const sender = el("button", { class: `button ${danger ? "danger" : "primary"}` }, submit);
  const node = el("form.form", rows, problem, el("footer", cancel && button(t("Cancel", "取消"), cancel), sender));
  const typed = () => Object.fromEntries(new FormData(node));
  node.oninput = () => all.forEach((field, index) => (rows[index].hidden = rows[index].disabled = field.when ? !field.when(typed()) : false));
  node.oninput();
  let locked = false;
  node.lock = (entries) => {
    locked = Boolean(entries);
    const controls = [...node.querySelectorAll("input:not([type=file]), select, textarea")];
    for (const each of controls) {
      each.disabled = false;
      const given = entries?.filter(([name]) => name === each.name).map(([, value]) => value);
      if (given && each.type === "checkbox") each.checked = given.includes(each.value);
      else if (given) each.value = given[0] ?? "";
    }
    node.oninput();
    controls.forEach((each) => (each.disabled = locked));
    if (locked) sender.focus();
  };
  node.onsubmit = async (event) => {
    event.preventDefault();
    sender.disabled = true;
    problem.replaceChildren();
    let atFault = null;
    try {
      const data = new FormData(node);
      const asked = all.filter((field) => !locked || field.type === "file");
      await send(Object.fromEntries(asked.map((field) => [field.name, read(field, data, typed())])), [...data]);
    } catch (failure) {
      atFault = failure.field;
      problem.append(notice(failure.unknown ? "warn" : "bad", failure.message));
      problem.scrollIntoView({ block: "center" });
    }
    rows.forEach((row) => row.classList.toggle("at-fault", row.dataset.field === atFault));
    sender.disabled = false;
  };
  return node;
}

/** A dialog over the page, which is drawn again when the dialog closes. */
export function dialog(title, ...content) {
  const node = el("dialog", { "aria-label": title }, el("h2", title), el("div.dialog-body", content));
  node.onclose = () => {
    node.remove();
    refresh();
  };
  node.onclick = (event) => event.target.closest("a[href^='#']") && node.close();
  document.body.append(node);
  node.showModal();
  return node;
}

/** A dialog that only tells. */
export function show(title, ...content) {
  const node = dialog(title, content, el("footer", button(t("Done", "完成"), () => node.close(), "primary")));
}

export const CURRENCY = { name: "currency", label: t("Currency", "币种"), value: "CNY", attributes: { pattern: "[A-Z]{3}", maxlength: 3 } };

/** For the record of changes. */
export const REASON = { name: "reason", label: t("Reason", "原因"), hint: t("Kept in the record of changes.", "将写入变更记录。") };
