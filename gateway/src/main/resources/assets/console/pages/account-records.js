// The tabs under an account: its statement, holds, credit statements and the holder's links.

import { action, badge, card, code, el, link, list, may, money, notice, path, post, secret, statuses, t, tabs, time } from "../kit.js";

/** Each kind of line's name, and the page that its reference leads to. */
const LINES = {
  top_up: [t("Top-up", "充值")],
  top_up_refunded: [t("Top-up refunded", "充值退款"), "payments"],
  top_up_restored: [t("Top-up restored", "充值退款失败退回"), "payments"],
  bonus: [t("Bonus", "赠送金")],
  bonus_taken_back: [t("Bonus taken back", "赠送金收回")],
  bonus_restored: [t("Bonus restored", "赠送金恢复")],
  payment: [t("Payment", "消费"), "payments"],
  refund: [t("Refund", "退款"), "refunds"],
  hold: [t("Hold", "占用")],
  capture: [t("Hold captured", "预授权完成")],
  release: [t("Hold released", "解除占用")],
  withdrawal: [t("Withdrawal", "提现")],
  offline_debt: [t("Lent offline", "离线支付垫付"), "payments"],
  offline_debt_recovered: [t("Offline debt recovered", "离线欠款追回"), "payments"],
  handed_back: [t("Handed back", "销户退还")],
  transfer_out: [t("Transfer out", "转出"), "transfers"],
  transfer_in: [t("Transfer in", "转入")],
};

const holdStatus = statuses({
  held: [t("Held", "占用中"), "warn"],
  captured: [t("Captured", "已完成"), "good"],
  released: [t("Released", "已解除"), "plain"],
  expired: [t("Expired", "已过期"), "plain"],
});

const creditStatus = statuses({ open: [t("To be repaid", "待还款"), "warn"], overdue: [t("Overdue", "已逾期"), "bad"], repaid: [t("Repaid", "已还清"), "good"] });

async function statement({ currency, credit_limit, credit_used }, own) {
  const signed = (minor) => minor !== 0 && (minor > 0 ? "+" : "") + money(minor, currency);
  const ofBonus = (minor) => el("small.muted", t("Of which bonus ", "含赠送金 "), money(Math.abs(minor), currency));
  return card(null, await list({
    path: `${own}/statement`,
    columns: [
      [t("Posted", "记账时间"), (line) => time(line.posted_at)],
      [t("Kind", "摘要"), (line) => [LINES[line.kind]?.[0] ?? line.kind, line.note && el("small.muted", line.note)], "wrap"],
      [t("Number", "单号"), ({ kind, reference }) => (LINES[kind]?.[1] ? link(LINES[kind][1], reference) : code(reference))],
      [t("Amount", "金额"), ({ amount, bonus_change }) => amount !== 0 && [el(amount > 0 ? "b.gain" : "b", signed(amount)), bonus_change !== 0 && bonus_change !== amount && ofBonus(bonus_change)], "figure"],
      [t("Held", "占用变动"), (line) => signed(line.held_change), "figure"],
      [t("Balance", "余额"), (line) => [money(line.balance, currency), line.bonus > 0 && el("small.muted", t("Bonus ", "另有赠送金 "), money(line.bonus, currency))], "figure"],
      credit_limit + credit_used > 0 && [t("Credit used", "已用额度"), (line) => money(line.credit_used, currency), "figure"],
    ],
    none: t("No money has moved yet.", "尚无资金变动。"),
  }));
}

function endHold({ hold_no, status, amount, currency }) {
  const own = path`/v1/holds/${hold_no}`;
  return status === "held" && [
    action({
      title: t("Capture", "完成扣款"),
      about: t("This much is taken, and the rest is released.", "扣除该金额，其余部分解除占用。"),
      fields: [{ name: "amount", label: t("Amount", "金额"), type: "money", currency, value: amount, most: amount }],
      send: (values) => post(`${own}/capture`, values),
    }, "small"),
    action({ title: t("Release", "解除"), about: t(`${money(amount, currency)} can be spent again.`, `${money(amount, currency)} 将恢复可用。`), send: () => post(`${own}/release`) }, "small"),
  ];
}

async function holds({ account_no, currency, status }) {
  const place = action({
    title: t("Place a hold", "发起预授权"),
    fields: [
      { name: "amount", label: t("Amount", "金额"), type: "money", currency },
      { name: "note", label: t("Note", "备注"), optional: true },
      { name: "expires_at", label: t("Expires", "过期时间"), type: "time", optional: true, hint: t("By default, in 7 days.", "默认 7 天后过期。") },
    ],
    send: (values, hold_no) => post("/v1/holds", { hold_no, account_no, ...values }),
  }, "small");
  return card({ title: t("Holds", "预授权"), about: t("Money that is set aside, such as a deposit.", "暂时占用的金额，如押金。"), actions: may("stored_value") && status === "active" && place }, await list({
    path: "/v1/holds",
    query: () => ({ account_no }),
    columns: [
      [t("Hold", "预授权单号"), (hold) => [code(hold.hold_no), hold.note && el("small.muted", hold.note)], "wrap"],
      [t("Status", "状态"), (hold) => holdStatus(hold.status)],
      [t("Amount", "金额"), (hold) => el("b", money(hold.amount, currency)), "figure"],
      [t("Captured", "已扣款"), (hold) => hold.amount_captured > 0 && money(hold.amount_captured, currency), "figure"],
      [t("Placed", "发起时间"), (hold) => time(hold.created_at)],
      [t("Ends", "结束时间"), (hold) => time(hold.ended_at ?? hold.expires_at)],
      may("stored_value") && ["", endHold, "figure"],
    ],
    none: t("No holds.", "暂无预授权。"),
  }));
}

async function credit({ currency }, own) {
  const sum = (heading, field) => [heading, (month) => money(month[field], currency), "figure"];
  return card(null, await list({
    path: `${own}/credit-statements`,
    columns: [
      [t("Month", "账单月份"), ({ month }) => el("b", month)],
      [t("Status", "状态"), (month) => creditStatus(month.status)],
      sum(t("Owed before", "期初欠款"), "opening"),
      sum(t("Spent", "本期支出"), "paid_out"),
      sum(t("Paid in", "本期存入"), "paid_in"),
      sum(t("Due", "应还金额"), "amount_due"),
      sum(t("Left to repay", "剩余应还"), "amount_left"),
      [t("Due on", "最后还款日"), (month) => month.due_on],
    ],
    none: t("None yet. A month that ends with credit in use gets a statement.", "暂无账单。月末仍有已用额度时，会生成当月账单。"),
  }));
}

async function links({ status }, own) {
  const make = action({
    title: t("Make a link", "生成链接"),
    fields: [{ name: "link_no", label: t("Name", "名称"), hint: t("Letters and digits, such as phone-1. One for each device.", "由字母和数字组成，如 phone-1。每台设备一个。") }],
    send: (values) => post(`${own}/links`, values),
    done: ({ url }) => (url
      ? [notice("warn", t("Whoever has this link can spend the account. Give it to the holder alone.", "持有该链接即可使用账户付款，请只发给持有人本人。")), secret(t("The payer’s page", "付款页链接"), url)]
      : notice("bad", t("The link of this name was revoked. Choose another name.", "同名链接已作废，请换一个名称。"))),
  }, "small");
  const revoke = (each) => !each.revoked_at && action({
    title: t("Revoke", "作废"),
    about: t(`The link ${each.link_no} stops working for good, with its pay codes and offline devices.`, `链接 ${each.link_no} 及其付款码、离线设备将永久失效。`),
    danger: true,
    send: () => post(own + path`/links/${each.link_no}/revoke`),
  }, "small");
  const about = t("A link opens the holder’s page, with the balance and a pay code.", "持有人打开链接，即可查看余额并出示付款码。");
  return card({ title: t("Payer’s links", "付款页链接"), about, actions: may("stored_value") && status !== "closed" && make }, await list({
    path: `${own}/links`,
    columns: [
      [t("Name", "名称"), (each) => code(each.link_no)],
      [t("Status", "状态"), (each) => (each.revoked_at ? badge(t("Revoked", "已作废"), "plain") : badge(t("In force", "有效"), "good"))],
      [t("Made", "生成时间"), (each) => time(each.created_at)],
      [t("Revoked", "作废时间"), (each) => time(each.revoked_at)],
      may("stored_value") && ["", revoke, "figure"],
    ],
    none: t("The holder has no link yet.", "尚未给持有人生成链接。"),
  }));
}

export async function accountRecords(account, own, { show }) {
  const draw = { holds, credit, links }[show] ?? statement;
  return [
    tabs("show", { statement: t("Statement", "账户明细"), holds: t("Holds", "预授权"), credit: t("Credit statements", "授信账单"), links: t("Payer’s links", "付款页链接") }),
    await draw(account, own),
  ];
}
