// Requests for approval, as the other pages name and show them.

import { el, get, href, money, notice, person, t, time } from "../kit.js";

/** The first pattern that matches a request's path names it. */
const NAMES = [
  [/^\/v1\/refunds/, t("Refund", "退款")],
  [/^\/v1\/payouts/, t("Payout", "代付")],
  [/^\/v1\/top-ups/, t("Top-up", "充值")],
  [/^\/v1\/transfers/, t("Transfer", "转账")],
  [/^\/v1\/vouchers/, t("Voucher", "发券")],
  [/^\/v1\/voucher-batches/, t("Batch of vouchers", "批量发券")],
  [/^\/v1\/voucher-files/, t("File of vouchers", "文件发券")],
  [/^\/v1\/withdrawals/, t("Withdrawal", "提现")],
  [/^\/v1\/holds/, t("Hold", "预授权")],
  [/^\/v1\/accounts.*\/links$/, t("Payer’s link", "付款页链接")],
  [/^\/v1\/accounts.*\/close$/, t("Closing an account", "销户")],
  [/^\/v1\/accounts/, t("Credit limit", "授信额度")],
  [/^\/v1\/settle-ups/, t("Settling up with a peer", "对端清算")],
  [/^\/v1\/peers/, t("A peer’s link", "对端连接")],
  [/^\/v1\/offline-debts/, t("Writing off a debt", "欠款核销")],
  [/^\/v1\/offline-devices/, t("Offline device", "离线设备")],
  [/^\/v1(\/admin)?\/discrepancies/, t("Resolving a discrepancy", "差错处理")],
  [/^\/v1\/admin\/verdicts/, t("Manual resolution", "人工处理")],
  [/^\/v1\/admin\/keys$/, t("Issuing a key", "签发密钥")],
  [/^\/v1\/admin\/keys/, t("Rotating a key", "轮换密钥")],
  [/^\/v1\/admin\/users$/, t("Adding a user", "添加用户")],
  [/^\/v1\/admin\/users.*\/reset$/, t("Resetting a sign-in", "重置登录")],
  [/^\/v1\/admin\/users/, t("A user’s access", "用户权限")],
  [/^\/v1\/admin\/changes/, t("Reverting a change", "回退变更")],
  [/switches/, t("The limits on one person", "单人限额")],
  [/settlement-terms$/, t("Settlement terms", "结算条款")],
  [/refund-advance$/, t("Advance for refunds", "退款垫资额度")],
  [/account-holders$/, t("Account’s holder", "账户归属")],
  [/remittance$/, t("Remittance", "汇出登记")],
];

export const requestName = ({ method, path }) => NAMES.find(([pattern]) => pattern.test(path))?.[1] ?? `${method} ${path}`;

export const approvalAmount = ({ amount, currency }) => amount > 0 && money(amount, currency);

/** An admin's change is the installation's, and opens under whichever merchant is on show. */
export const approvalAddress = ({ id, merchant }) => href("approvals", id, {}, merchant || undefined);

/** The requests on a record that are still waiting for approval. */
export async function waitingOn(collection, number) {
  const { data } = await get("/v1/approvals", { show: "open", subject: `${collection}/${number}`, limit: 200 });
  return data.filter(({ status }) => status === "waiting");
}

export const waitingNotices = (waiting) => waiting.map((each) => notice("warn",
  el("b", [requestName(each), approvalAmount(each)].filter(Boolean).join(" ")),
  t(` is waiting for approval. ${person(each.requested_by)} asked at ${time(each.requested_at)}. `, ` 正在等待复核，由 ${person(each.requested_by)} 于 ${time(each.requested_at)} 发起。`),
  el("a", { href: approvalAddress(each) }, t("See the request", "查看申请"))));
