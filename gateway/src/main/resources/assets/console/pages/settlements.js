import { REASON, action, card, code, count, day, el, facts, figures, get, href, link, list, money, notice, page, path, post, providerAccount, send, session, staff, statuses, t, table, time } from "../kit.js";
import { fileButtons } from "./reports.js";

const title = t("Settlements", "结算");

const status = statuses({
  settled: [t("Settled", "已结算"), "good"],
  paying: [t("Paying", "付款中"), "warn"],
  payable: [t("To be remitted", "待汇出"), "warn"],
  carried: [t("Carried forward", "已结转"), "plain"],
  failed: [t("Payout failed", "付款失败"), "bad"],
});

const KINDS = { payment: t("Payment", "收款"), refund: t("Refund", "退款"), correction: t("Correction", "差错调整") };

const sum = (heading, field) => [heading, (each) => money(each[field], each.currency), "figure"];
const paidBy = (settlement) => providerAccount(settlement) || t("The platform", "平台");

const ofMerchant = (resource) => `/v1/admin/merchants/${session.merchant.id}/${resource}`;

const HOLDERS = { merchant: t("The merchant", "商户"), operator: t("The platform", "平台") };

const setAdvance = ({ currency, advance }) => action({
  title: t("Set the advance", "设置垫资额度"),
  about: t("Refunds may go this far beyond the balance. They are paid with the other money in the account until new sales cover them.", "退款最多可超出余额的金额。超出部分先由账户内的其他资金垫付，再从商户后续的收款中扣回。"),
  fields: [{ name: "advance", label: t("Advance", "垫资额度"), type: "money", currency, value: advance }, REASON],
  send: ({ advance: amount, ...rest }) => send("PUT", ofMerchant("refund-advance"), { amount, currency, ...rest }),
}, "small");

const setHolder = ({ provider, account, holder }) => action({
  title: t("Change the holder", "变更归属"),
  about: t("A merchant can pay out all the money in an account of its own.", "商户可以从归属于自己的账户中付出全部资金。"),
  fields: [{ name: "holder", label: t("Holder", "归属方"), options: HOLDERS, value: holder }, REASON],
  send: (values) => send("PUT", ofMerchant("account-holders"), { provider, account, ...values }),
}, "small");

/** A direct merchant's own users see a balance only if there is one. */
async function heldMoney() {
  const [terms, balances, holders] = await Promise.all([get("/v1/settlement-terms"), get("/v1/balances"), staff() && get(ofMerchant("account-holders"))]);
  const collected = terms.arrangement === "collected";
  return [
    (staff() || collected || balances.data.some((each) => each.balance || each.advance)) && card(t("Held by the platform", "平台代管资金"), table([
      [t("Currency", "币种"), (each) => each.currency],
      sum(t("Balance, before fees", "余额（未扣手续费）"), "balance"),
      sum(t("Advance", "垫资额度"), "advance"),
      sum(t("Can be refunded", "可退款金额"), "refundable"),
      ["", (each) => staff("admin") && setAdvance(each)],
    ], balances.data)),
    holders && card(t("Whose the accounts are", "账户归属"), table([
      [t("Account", "账户"), providerAccount],
      [t("Holder", "归属方"), (each) => HOLDERS[each.holder]],
      ["", (each) => staff("admin") && !collected && setHolder(each)],
    ], holders.data, { none: t("This merchant has no provider account.", "该商户尚未添加支付通道。") })),
  ];
}

const settleNow = () => action({
  title: t("Settle now", "立即结算"),
  about: t("Settles all that the bills have confirmed up to this day. This also happens every day by itself.", "结算截至该日、已由账单确认的全部款项。系统每天也会自动结算。"),
  fields: [{ name: "date", label: t("Up to", "截至日期"), type: "date", value: day(Date.now() - 86_400_000) }],
  send: (values) => post(ofMerchant("settlements"), values),
  done: ({ data }) => !data.length && notice("plain", t("Nothing was settled. Up to that day, the bills have confirmed nothing that is not settled already.", "本次没有结算。截至该日，没有已由账单确认而尚未结算的款项。")),
});

async function view() {
  return page({ title, actions: staff("admin", "finance") && settleNow() }, card(null, await list({
    path: "/v1/settlements",
    columns: [
      [t("Up to", "截至日期"), (each) => link("settlements", each.id, each.date)],
      [t("Status", "状态"), (each) => status(each.status)],
      [t("Paid by", "付款方"), paidBy],
      [t("Items", "笔数"), (each) => count(each.items), "figure"],
      sum(t("Gross", "收款金额"), "gross"),
      sum(t("Refunds", "退款金额"), "refunds"),
      sum(t("Fees", "手续费"), "fees"),
      [t("Net", "净额"), (each) => el("b", money(each.net, each.currency)), "figure"],
    ],
    open: (each) => href("settlements", each.id),
    none: t("Nothing has been settled yet. Settlement follows the providers’ bills.", "暂无结算。支付机构的账单到达后即可结算。"),
  })), await heldMoney());
}

async function detail(id) {
  const own = path`/v1/settlements/${id}`;
  const [settlement, items] = await Promise.all([get(own), list({
    path: `${own}/items`,
    columns: [
      [t("Kind", "类型"), (item) => KINDS[item.kind] ?? item.kind],
      [t("Number", "单号"), (item) => link("refunds", item.refund_no) || link("payments", item.order_no) || code(item.number)],
      [t("Store", "门店"), (item) => item.store],
      [t("Time", "时间"), (item) => time(item.moved_at)],
      sum(t("Amount", "金额"), "amount"),
      sum(t("Fee", "手续费"), "fee"),
      sum(t("Net", "净额"), "net"),
    ],
  })]);
  const amount = (field) => money(settlement[field], settlement.currency);
  const unlessZero = (field) => settlement[field] !== 0 && amount(field);
  return page({ title: t(`Settlement to ${settlement.date}`, `${settlement.date} 结算单`), status: status(settlement.status), back: title, actions: fileButtons(`settlement-${settlement.date}-${id}`, `${own}/items`, {}) },
    figures([t("Gross", "收款金额"), amount("gross")], [t("Refunds", "退款金额"), amount("refunds")], [t("Fees", "手续费"), amount("fees")], [t("Net", "净额"), amount("net")]),
    card(null, facts([
      [t("Settlement", "结算单号"), code(id)],
      [t("Paid by", "付款方"), paidBy(settlement)],
      [t("Corrections", "差错调整"), unlessZero("corrections")],
      [t("Carried in", "上期结转"), unlessZero("carried_in")],
      [t("Fees to invoice", "待开票手续费"), unlessZero("fees_to_invoice")],
      [t("Carried to", "结转至"), link("settlements", settlement.carried_to)],
      [t("Payout", "代付"), settlement.arrangement === "collected" && settlement.status !== "carried" && link("payouts", id)],
      [t("Settled", "结算时间"), time(settlement.settled_at)],
    ])),
    card(t("Items", "明细"), items));
}

export default { id: "settlements", title, icon: "M3 9l9-5 9 5zM4 20h16M6 12v5M12 12v5M18 12v5", view, detail };
