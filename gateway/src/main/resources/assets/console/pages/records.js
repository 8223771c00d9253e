// What payments, refunds and payouts all show: their instructions' evidence and entries, and what a person can do.

import { action, button, card, code, count, folded, millis, money, post, refresh, staff, statuses, t, table, time, toast } from "../kit.js";

const ANSWER_MS = [700, 3000];

export const instructionState = statuses({
  open: [t("Outcome unknown", "结果未知"), "warn"],
  closing: [t("Closing", "关单中"), "warn"],
  reversing: [t("Reversing", "撤销中"), "warn"],
  succeeded: [t("Succeeded", "成功"), "good"],
  failed: [t("Failed", "失败"), "bad"],
  reversed: [t("Reversed", "已撤销"), "plain"],
  stray: [t("Charged, to be returned", "误扣款，原路退回"), "info"],
});

export const sendingStatus = statuses({
  accepted: [t("Accepted", "已受理"), "warn"],
  succeeded: [t("Succeeded", "成功"), "good"],
  failed: [t("Failed", "失败"), "bad"],
  returned: [t("Returned", "已退票"), "bad"],
});

const SOURCES = {
  answer: t("Answer", "应答"),
  query: t("Query", "查询"),
  close: t("Close", "关单"),
  reversal: t("Reversal", "撤销"),
  callback: t("Callback", "回调"),
  bill: t("Daily bill", "对账单"),
  merchant: t("Merchant", "商户"),
  payer: t("Payer", "付款人"),
  operator: t("Operator", "人工处理"),
};

export function evidenceCard(evidence) {
  return card({ title: t("Evidence", "凭证"), about: t("Everything that was heard, and the state that it led to.", "收到的每条消息，以及由此得出的状态。") }, table([
    [t("Heard", "时间"), (item) => time(item.heard_at)],
    [t("Source", "来源"), (item) => SOURCES[item.source] ?? item.source],
    [t("About", "商户单号"), (item) => code(`${item.instruction[0]}…${item.instruction.slice(-6)}`)],
    [t("Took", "耗时"), (item) => millis(Date.parse(item.heard_at) - Date.parse(item.asked_at)), "figure"],
    [t("Said", "内容"), (item) => code(item.discrepancy ?? item.outcome), "wrap"],
    [t("Led to", "状态"), (item) => instructionState(item.state)],
    [t("Message", "报文"), (item) => folded(t(`${count(item.raw.length)} characters`, `${count(item.raw.length)} 字符`), item.raw), "wrap"],
  ], evidence, { none: t("Nothing has been heard yet.", "尚未收到任何消息。") }));
}

export function entriesCard({ data }) {
  return card(t("Ledger entries", "会计分录"), table([
    [t("Posted", "记账时间"), (line) => time(line.posted_at)],
    [t("Kind", "摘要"), (line) => code(line.kind)],
    [t("Debit", "借方"), (line) => code(line.debit)],
    [t("Credit", "贷方"), (line) => code(line.credit)],
    [t("Amount", "金额"), (line) => money(line.amount, line.currency), "figure"],
  ], data, { none: t("No money has moved.", "尚无资金变动。") }));
}

export function askProvider(recordPath) {
  return button(t("Ask the provider now", "立即查询机构"), async () => {
    const { asked } = await post(`${recordPath}/inquiries`);
    if (!asked.length) return toast(t("There is nothing to ask just now.", "当前没有需要查询的内容。"), "plain");
    toast(t("Asked. The answer will appear under Evidence.", "已发起查询，结果将显示在凭证中。"));
    ANSWER_MS.forEach((ms) => setTimeout(refresh, ms));
  });
}

/** For a refund, a return or a payout that the provider's API will not end. */
export function endByHand({ status, number, amount, payer_amount: sent }) {
  return status === "accepted" && staff("admin", "operator", "finance") && action({
    title: t("Resolve manually", "人工处理"),
    about: t("Only on what the provider's own staff or portal has shown. It cannot be undone.", "仅在支付机构的人员或商户平台已确认结果时使用，判定后不可撤回。"),
    danger: true,
    fields: [
      { name: "outcome", label: t("Outcome", "结果"), options: { failed: t("The money did not move", "资金未转出"), succeeded: t("The money moved", "资金已转出") } },
      { name: "provider_ref", label: t("Provider’s reference", "机构流水号"), when: ({ outcome }) => outcome === "succeeded" },
      { name: "reason", label: t("How you know", "判定依据") },
    ],
    send: (values) => post("/v1/admin/verdicts", { number, amount: sent ?? amount, ...values }),
  });
}
