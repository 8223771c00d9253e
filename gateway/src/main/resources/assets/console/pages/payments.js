import { swimlanes } from "/assets/swimlanes/swimlanes.js";
import { LANE_TEXTS } from "/assets/swimlanes/texts.js";
import { TEXTS as TILL_TEXTS } from "/assets/till/texts.js";
import { action, card, code, el, facts, figures, folded, get, href, link, list, may, money, page, path, post, provider, startOfDay, statuses, t, table, time } from "../kit.js";
import { askProvider, endByHand, entriesCard, evidenceCard, instructionState } from "./records.js";
import { REFUND_COLUMNS } from "./refunds.js";
import { waitingNotices, waitingOn } from "./requests.js";
import { reviewStatus } from "./reviews.js";
import { EVENT_COLUMNS } from "./webhooks.js";

const title = t("Payments", "收款");

const status = statuses({
  accepted: [t("Accepted", "已受理"), "warn"],
  paid: [t("Paid", "已付款"), "good"],
  failed: [t("Failed", "失败"), "bad"],
  closed: [t("Closed", "已关闭"), "plain"],
});

const TEXTS = {
  ...LANE_TEXTS,
  "lane.caller": ["Caller", "调用方"],
  "word.succeeded": ["succeeded", "成功"],
  answeredIn: ["Answered in {took} of a {budget} budget", "{took} 内应答，预算 {budget}"],
};
const say = (name, slots) => t(...TEXTS[name]).replace(/\{(\w+)\}/g, (_, slot) => slots[slot]);
const fundName = ({ source }) => t(...(TILL_TEXTS[`fund.${source}`] ?? ["Other", "其他"]));

async function view() {
  return page({ title }, card(null, await list({
    path: "/v1/payments",
    filters: [
      { name: "status", label: t("Status", "状态"), options: status.options },
      { name: "from", label: t("From", "开始日期"), type: "date" },
      { name: "to", label: t("To", "结束日期"), type: "date" },
      { name: "store", label: t("Store", "门店编号") },
      { name: "terminal", label: t("Terminal", "终端编号") },
    ],
    query: ({ from, to, ...rest }) => ({ ...rest, from: startOfDay(from), to: startOfDay(to, 1) }),
    columns: [
      [t("Order", "订单号"), (payment) => link("payments", payment.order_no)],
      [t("Amount", "金额"), (payment) => el("b", money(payment.amount, payment.currency)), "figure"],
      [t("Status", "状态"), (payment) => status(payment.status)],
      [t("Provider", "支付渠道"), (payment) => provider(payment.provider)],
      [t("Subject", "商品"), (payment) => payment.subject, "wrap"],
      [t("Store", "门店"), (payment) => payment.store],
      [t("Refunded", "已退款"), (payment) => payment.amount_refunded > 0 && money(payment.amount_refunded, payment.currency), "figure"],
      [t("Accepted", "受理时间"), (payment) => time(payment.accepted_at)],
    ],
    open: (payment) => href("payments", payment.order_no),
    none: t("No payments yet. They appear here as soon as a till or a shop takes one.", "暂无收款。收银台或网店发起收款后，会立即显示在这里。"),
  })));
}

function refund({ order_no, amount, currency }, refunds, waiting) {
  const left = [...refunds, ...waiting].filter((each) => each.status !== "failed").reduce((rest, each) => rest - each.amount, amount);
  return left > 0 && action({
    title: t("Refund", "退款"),
    about: [waitingNotices(waiting), el("p.muted", t(`Up to ${money(left, currency)} can go back to the payer. It cannot be undone.`, `最多可原路退回 ${money(left, currency)}，退款后不可撤回。`))],
    fields: [
      { name: "amount", label: t("Amount", "金额"), type: "money", currency, value: left, most: left },
      { name: "reason", label: t("Reason", "原因"), optional: true, hint: t("The payer may see this.", "付款人可能会看到。") },
    ],
    send: (values, refund_no) => post("/v1/refunds", { refund_no, order_no, ...values }),
  }, "primary");
}

/** A return goes by its attempt's number, with a B for the first letter. */
const endReturn = (attempt, amount) => attempt.state === "stray" && endByHand({ status: "accepted", number: `B${attempt.number.slice(1)}`, amount });

const ATTEMPT_COLUMNS = (amount, currency) => [
  [t("Number at the provider", "商户单号"), (attempt) => code(attempt.number)],
  [t("Provider", "支付渠道"), (attempt) => provider(attempt.provider)],
  [t("State", "状态"), (attempt) => [instructionState(attempt.state), " ", code(attempt.failure_code)]],
  [t("Provider’s reference", "机构流水号"), (attempt) => (attempt.provider === "wallet" ? link("accounts", attempt.provider_ref) : code(attempt.provider_ref))],
  [t("Returned", "已退回"), (attempt) => (attempt.amount_returned > 0 ? money(attempt.amount_returned, currency) : endReturn(attempt, amount)), "figure"],
  [t("Started", "发起时间"), (attempt) => time(attempt.started_at)],
];

async function detail(order_no) {
  const own = path`/v1/payments/${order_no}`;
  const about = { order_no, limit: 200 };
  const [payment, log, entries, refunds, events, waiting] =
    await Promise.all([get(own), get(`${own}/log`), get(`${own}/entries`), get("/v1/refunds", about), get("/v1/events", about), waitingOn("payments", order_no)]);
  const { amount, currency, payer_amount, payer_currency = currency } = payment;
  const moment = (label, at, otherwise) => [label, at && time(at).slice(11), at ? time(at).slice(0, 10) : otherwise];
  return page({
    title: order_no,
    status: status(payment.status),
    about: payment.subject,
    back: title,
    liveMs: [payment, ...refunds.data].some((each) => each.status === "accepted") && 2000,
    actions: may("refund") && [payment.attempts.length > 0 && askProvider(own), payment.status === "paid" && refund(payment, refunds.data, waiting)],
  },
  waitingNotices(waiting),
  figures(
    [t("Amount", "金额"), money(amount, currency), payment.amount_refunded > 0 && t("Refunded ", "已退款 ") + money(payment.amount_refunded, currency)],
    moment(t("Accepted", "受理"), payment.accepted_at),
    moment(t("Paid", "付款"), payment.paid_at, t("Not paid", "未付款")),
    moment(t("Settled", "结算"), payment.settled_at, payment.paid_at && t("Waits for the provider’s bill", "等待机构账单"))),
  card(null, facts([
    [t("Provider", "支付渠道"), provider(payment.provider)],
    [t("Charged to the payer", "付款人实付"), (payer_amount !== amount || payer_currency !== currency) && money(payer_amount, payer_currency)],
    [t("Rate, with margin", "汇率（含加点）"), payment.fx && `1 ${currency} = ${payment.fx.payer_rate} CNY`],
    [t("Name review", "名单审核"), reviewStatus(payment.review)],
    [t("Voucher", "代金券"), payment.voucher && [money(payment.voucher.amount, payment.voucher.currency), " ", link("vouchers", payment.voucher.id, code(payment.voucher.hint))]],
    [t("Tops up", "充值账户"), link("accounts", payment.top_up?.account_no)],
    [t("Bonus", "赠送金"), payment.top_up?.bonus && money(payment.top_up.bonus, currency)],
    [t("Paid with", "资金来源"), payment.funding?.map((fund) => el("div", fundName(fund), " ", money(fund.amount, payer_currency)))],
    [t("Failure", "失败原因"), code(payment.failure_code)],
    [t("Store", "门店"), link("stores", payment.store)],
    [t("Terminal", "终端"), payment.terminal],
    [t("Payer", "付款人标识"), code(payment.payer_ref)],
    [t("Expires", "过期时间"), payment.status === "accepted" && time(payment.expires_at)],
    [t("The whole record", "完整记录"), folded("JSON", payment)],
  ])),
  log.timeline.length > 0 && card(t("Timeline", "时间线"), el("div.padded.timeline", swimlanes(log, null, say))),
  card(t("Attempts", "支付尝试"), table(ATTEMPT_COLUMNS(payer_amount, payer_currency), payment.attempts, { none: t("The payer has not tried to pay.", "付款人尚未发起支付。") })),
  refunds.data.length > 0 && card(t("Refunds", "退款"), table(REFUND_COLUMNS.toSpliced(3, 2), refunds.data)),
  evidenceCard(log.evidence),
  entriesCard(entries),
  events.data.length > 0 && card(t("Webhooks", "商户通知"), table(EVENT_COLUMNS.toSpliced(2, 1), events.data)));
}

export default { id: "payments", title, icon: "M3 6h18v12H3zM3 10h18M7 14.5h3", view, detail };
