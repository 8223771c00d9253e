// Draws the counter. It decides nothing.

import { call, pause, paymentPath } from "./api.js";
import { snapshot } from "./counter.js";
import { describeFunding } from "./credit.js";
import { describeDiscounts, lacksDiscounts, net, waived } from "./discounts.js";
import { byId, element, write } from "./dom.js";
import { feed } from "./feed.js";
import { locale, say } from "./language.js";
import { isOpen, sales, SALES_LISTED, settings } from "./memory.js";
import { price, toFen, toYuan, unit } from "./money.js";
import { drawPayer } from "./payer.js";
import { isAsleep } from "./sound.js";
import { REASONS, TEXTS } from "./texts.js";
import { voucherOff } from "./voucher.js";

const NOTICE_MS = 5000;
const QR_RETRY_MS = 1000;
const MOST_DOTS = 30;

const TONES = {
  confirming: "accepted",
  cancelling: "accepted",
  unrecorded: "accepted",
  refused: "accepted",
  held: "accepted",
  cleared: "accepted",
  iou: "accepted",
  rejected: "failed",
  paid: "paid",
  failed: "failed",
  closed: "closed",
};
const FEED_TONES = { live: "paid", connecting: "accepted", missing: "failed" };

let qrOrderNo = null;
let noticeTimer;

export const explain = (problem) =>
  say(`problem.${problem.code}` in TEXTS ? `problem.${problem.code}` : "otherProblem", problem);

const isQueued = ({ phase, payment }) => Boolean(payment?.queue) && (phase === "confirming" || phase === "sending");

function advice({ phase, problem, unreachable, payment, record, lostItsTerms }, provider) {
  if (unreachable) return say("offline");
  if (lostItsTerms) return say("lostTerms");
  if (problem && phase === "unrecorded") return `${explain(problem)} ${say("orCancel")}`;
  if (problem?.field?.startsWith("payer") && problem.code === "invalid_field") return say("payerNeeded");
  if (problem) return explain(problem);
  if (payment?.review === "refused") return say("reviewRefused");
  if (isQueued({ phase, payment })) {
    return say("advice.queued", { place: payment.queue.place, seconds: Math.ceil(payment.queue.expected_wait_ms / 1000) });
  }
  if (phase === "paid" && record.cancelled) return say("paidFirst", { provider });
  const [reason] = REASONS.find(([, codes]) => codes.test(payment?.failure_code));
  return say(`advice.${phase}`, { provider, reason: say(`reason.${reason}`) });
}

/** The picture needs the key, which an `img` cannot send. One sale's picture is never left up for another. */
async function drawQr(orderNo) {
  if (orderNo === qrOrderNo) return;
  qrOrderNo = orderNo;
  const picture = byId("qr");
  picture.hidden = true;
  URL.revokeObjectURL(picture.src);
  while (orderNo && orderNo === qrOrderNo && picture.hidden) {
    const { value } = await call(`${paymentPath(orderNo)}/qr.svg`, { read: "blob" });
    if (value && orderNo === qrOrderNo) Object.assign(picture, { src: URL.createObjectURL(value), hidden: false });
    else await pause(QR_RETRY_MS);
  }
}

/** The terms of a sale are the screen's until a request may have arrived. */
function termsOf(sale, typed) {
  if (sale?.record.status) return sale.record;
  const { amount = toFen(typed, settings.currency), currency } = sale?.record ?? settings;
  return { amount, currency, discounts: { voucher: voucherOff() } };
}

function drawEntry({ typed, open, wantsCode, codeLength }) {
  const locked = Boolean(open) && !wantsCode;
  const { currency } = open?.record ?? settings;
  const fen = open?.record.amount ?? toFen(typed, currency);
  write("amount", typed && !wantsCode ? unit(currency) + typed : price(fen, currency));
  drawPayer(open);
  byId("amount").classList.toggle("muted", !typed || wantsCode);
  byId("subject").disabled = byId("credit").disabled = Boolean(open);
  const label = locked ? "chargeLocked" : wantsCode && !codeLength ? "chargeWaiting" : "charge";
  const due = net(termsOf(open, typed));
  write("charge", say(label, { price: due ? price(due, currency) : "" }).trim());
  // Locked buttons still take a press, so that they can say why nothing happens.
  for (const button of [byId("charge"), ...byId("pad").children]) button.ariaDisabled = locked;
  for (const button of byId("providers").children) button.ariaDisabled = Boolean(open) && !open.takesQr;
}

function drawSale({ sale, typed, wantsCode, codeLength }) {
  const phase = sale?.phase ?? (wantsCode ? "armed" : "idle");
  const record = sale?.record;
  const provider = record?.provider ? say(record.provider) : "";
  Object.assign(byId("sale").dataset, { phase, status: TONES[phase] ?? "" });
  write("headline", say(`headline.${sale && isQueued(sale) ? "queued" : phase}`, { provider }));
  const terms = termsOf(sale, typed);
  const { currency } = terms;
  write("sum", phase === "idle" ? "" : price(net(terms), currency));
  write("discount", phase === "idle" ? "" : lacksDiscounts(terms) ? say("beforeDiscounts") : describeDiscounts(terms));
  const { fx, payer_amount } = sale?.payment ?? {};
  write("converted", fx ? say("converted", { yuan: toYuan(payer_amount - waived(sale.payment)), currency, rate: fx.payer_rate }) : "");
  write("advice", sale ? advice(sale, provider) : say(`advice.${phase}`));
  write("masked", "•".repeat(Math.min(codeLength, MOST_DOTS)));
  const failureCode = phase === "failed" ? sale.payment.failure_code : record?.rejection;
  write("reference", [record?.subject, describeFunding(sale?.payment?.funding), record?.order_no, failureCode].filter(Boolean).join(" · "));
  byId("show-other").hidden = phase !== "refused" || !sale.problem.order_no;
  byId("another").hidden = !sale?.insist;
  byId("next").hidden = !sale?.isOver;
  byId("cancel").hidden = ["idle", "checking", "cancelling"].includes(phase) || Boolean(sale?.isOver);
  byId("aside").hidden = !["confirming", "cancelling", "held"].includes(phase);
  drawQr(phase === "qr" ? record.order_no : null);
}

export function drawCounter() {
  drawEntry(snapshot());
  drawSale(snapshot());
}

/** A payment from elsewhere in the store says where, so that it is not taken for this customer's. */
export function describe({ terminal, subject }) {
  return terminal && terminal !== settings.terminal ? `${terminal} · ${subject}` : subject;
}

function row(record) {
  const { order_no, at, amount, currency, status } = record;
  const off = amount - net(record);
  const remark = lacksDiscounts(record) ? say("beforeDiscounts") : off > 0 && say("off", { off: price(off, currency) });
  const today = new Date(at).toDateString() === new Date().toDateString();
  const when = new Date(at).toLocaleString(locale(), today ? { timeStyle: "short" } : { month: "short", day: "numeric" });
  const cells = [
    element("time", { class: "muted" }, when),
    element("bdi", {}, describe(record)),
    element("span", { class: "takings" }, element("b", {}, price(net(record), currency)), element("small", { class: "muted" }, remark || "")),
    element("span", { class: "badge", "data-status": status }, say(record.iou && status === "accepted" ? "status.iou" : `status.${status}`)),
  ];
  return element("li", {}, element("button", { value: order_no }, ...cells));
}

export function drawSales() {
  const latest = sales().filter((record, index) => index < SALES_LISTED || isOpen(record));
  const rows = latest.map(row);
  const drawn = byId("sales").children;
  // Rows that are redrawn lose the keyboard's focus, and a press that is under way.
  if (rows.length !== drawn.length || rows.some((each, index) => !each.isEqualNode(drawn[index]))) {
    byId("sales").replaceChildren(...rows);
  }
  byId("no-sales").hidden = latest.length > 0;
}

export function drawHeader() {
  write("terminal", settings.terminal);
  byId("feed").hidden = !feed.state;
  byId("wake").hidden = !feed.state || !isAsleep();
  if (feed.state) {
    byId("feed").dataset.status = FEED_TONES[feed.state];
    write("feed", say(`feed.${feed.state}`, settings));
  }
}

export function drawNotice({ text, status = "" }) {
  byId("notice").dataset.status = status;
  write("notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(write, NOTICE_MS, "notice", "");
}
