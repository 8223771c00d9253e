// Forms in dialogs, each of which makes one request count once.

import { isReplay } from "./api.js";
import { button, notice, toast } from "./blocks.js";
import { el } from "./dom.js";
import { dialog, form, show } from "./form.js";
import { link } from "./format.js";
import { t } from "./words.js";

/** These say nothing of what became of an earlier try. */
const NOT_HEARD = ["busy", "rate_limited", "unauthenticated"];

function newNumber() {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[byte % 32]);
  return `M${new Date().toISOString().slice(2, 10).replaceAll("-", "")}-${random.join("")}`;
}

function alreadyThere(fields, values) {
  const own = fields.find((field) => field && field.name.endsWith("_no") && values[field.name]);
  const message = own
    ? t(`${values[own.name]} is already in use, so nothing was added. Choose another.`, `${own.label} ${values[own.name]} 已被使用，本次未新建，请换一个。`)
    : t("This already exists, or was done before. Nothing was changed now.", "该记录已存在，或该操作此前已完成，本次未做任何变更。");
  return Object.assign(new Error(message), { field: own?.name });
}

const awaitingApproval = ({ approval }) => notice("warn",
  t("One person may not do this alone. Nothing has been done yet: it is waiting for approval. ", "该操作不能由一人完成，尚未执行，正在等待复核。"),
  link("approvals", approval, t("See the request", "查看申请")));

/**
 * A form in a dialog. `send(values, number)` gets a business number that was drawn with the form, so sending it twice
 * counts once. While the outcome is unknown, the form keeps that number and its values, even after a reload, and only
 * repeats them. `done(result)` may return something to show, such as a new secret. A result that was there before the
 * first try is somebody else's, and is refused unless the form `repeats` a request on purpose. Where each row of a
 * table has the form, `row` tells them apart.
 */
export function ask(options) {
  const { title, about, row = "", send, done, repeats, ...rest } = options;
  const numbered = send.length > 1;
  const slot = `payonce.console.unanswered ${location.hash} ${title} ${row}`;
  let unanswered = numbered ? JSON.parse(sessionStorage.getItem(slot)) : null;
  const number = unanswered?.number ?? newNumber();
  const warning = el("div");

  function remember(attempt) {
    unanswered = attempt;
    if (attempt && numbered) sessionStorage.setItem(slot, JSON.stringify(attempt));
    else sessionStorage.removeItem(slot);
  }

  function startAfresh() {
    remember(null);
    node.close();
  }

  function showUnanswered() {
    const kept = numbered && unanswered;
    entry.lock(kept?.typed);
    warning.replaceChildren(kept ? notice("warn",
      t(`The last try, ${number}, got no answer. This repeats it with the same values, and cannot count twice. `, `上一次提交（${number}）没有得到应答。本次沿用同一单号和内容，不会重复执行。`),
      t("To send something else, first check whether it went through. ", "如需提交其他内容，请先确认上一次是否已生效。"),
      button(t("I have checked: forget it", "已确认，不再重试"), startAfresh, "small")) : "");
  }

  async function attempt(values, typed) {
    const again = Boolean(unanswered) && (numbered || JSON.stringify(values) === JSON.stringify(unanswered.values));
    // The files of a form cannot be kept, so they are chosen anew.
    const files = Object.entries(values).filter(([, value]) => value instanceof File);
    if (!again) remember({ number, values, typed });
    let result;
    try {
      result = await send({ ...unanswered.values, ...Object.fromEntries(files) }, number);
    } catch (failure) {
      if (!failure.unknown && !(again && NOT_HEARD.includes(failure.code))) remember(null);
      throw failure;
    }
    remember(null);
    if (isReplay(result) && !again && !repeats) throw alreadyThere(rest.fields ?? [], values);
    return result;
  }

  async function sendOnce(values, typed) {
    let shown;
    try {
      const result = await attempt(values, typed);
      shown = done?.(result);
    } catch (failure) {
      if (!node.open) return toast(failure.message, "bad");
      showUnanswered();
      if (failure.code !== "awaiting_approval") throw failure;
      shown = awaitingApproval(failure);
    }
    node.close();
    if (shown) show(title, shown);
    else toast(t("Done.", "已完成。"));
  }

  const entry = form({ submit: title, ...rest, send: sendOnce, cancel: () => node.close() });
  const node = dialog(title, typeof about === "string" ? el("p.muted", about) : about, warning, entry);
  showUnanswered();
}

/** A button that opens such a dialog, and is named after it unless it has a `label`. */
export const action = (options, style) => button(options.label ?? options.title, () => ask(options), style);
