import { CURRENCY, action, ask, button, card, code, el, facts, folded, get, go, href, link, list, may, millis, money, notice, page, pageTabs, path, post, statuses, t, time, timeline } from "../kit.js";

const title = t("Transfers", "转账");
const MOST_PEERS = 200;

export const TRANSFER_TABS = { transfers: t("Sent", "转出"), incoming: t("From peers", "对端转入"), peers: t("Peers", "对端机构") };

export const transfersPage = (actions, ...content) =>
  page({ title, about: t("From one account to another, here or at a peer bank.", "账户之间的转账，可转至本行或对端机构。"), actions: may("stored_value") && actions }, pageTabs(TRANSFER_TABS), content);

const status = statuses({ accepted: [t("Under way", "处理中"), "warn"], succeeded: [t("Succeeded", "成功"), "good"], failed: [t("Failed", "失败"), "bad"] });

const STAGES = {
  queued: t("Waiting behind the account’s earlier transfers", "排队中，等待该账户之前的转账"),
  preparing: t("Asking the peer to accept it", "正在请求对端受理"),
  sending: t("Waiting for the peer to credit it", "等待对端入账"),
  cancelling: t("Asking the peer to cancel it", "正在请求对端撤销"),
};

const FAILURES = {
  insufficient_funds: t("Not enough balance", "余额不足"),
  account_frozen: t("The payer’s account is frozen", "付款账户已冻结"),
  account_closed: t("The payer’s account is closed", "付款账户已销户"),
  account_overdue: t("The payer’s account is overdue", "付款账户已逾期"),
  payee_unknown: t("No such payee", "收款账户不存在"),
  payee_closed: t("The payee’s account is closed", "收款账户已销户"),
  currency_mismatch: t("The currencies differ", "币种不一致"),
  exposure_limit: t("Over the exposure limit", "超出敞口限额"),
  peer_disabled: t("The link is disabled", "对端连接已停用"),
  expired: t("Expired", "已过期"),
  cancelled: t("Cancelled", "已撤销"),
};
export const failure = (name) => FAILURES[name] ?? name;

const MESSAGES = {
  prepare: t("Asked the peer to accept it", "请求对端受理"),
  commit: t("Told the peer to credit it", "通知对端入账"),
  query: t("Asked the peer how it stands", "向对端查询"),
  cancel: t("Asked the peer to cancel it", "请求对端撤销"),
  statement: t("Found in the peer’s statement", "对端对账单确认"),
  cancel_requested: t("A cancel was requested", "收到撤销申请"),
};

/** A button for a transfer from any account, or from this one. */
export const bonusWarning = (account) => (!account || account.bonus > 0 ? t(" The same share of any bonus is taken back.", "赠送金将按相同比例收回。") : "");

export function newTransfer(account) {
  const label = account ? t("Transfer", "转账") : t("New transfer", "发起转账");
  return button(label, async () => {
    const peers = (await get("/v1/peers", { limit: MOST_PEERS })).data.filter((peer) => peer.enabled).map(({ peer_no }) => [peer_no, peer_no]);
    ask({
      title: label,
      about: t("It spends the account’s own balance, never its credit.", "只使用账户余额，不占用授信额度。") + bonusWarning(account),
      submit: t("Send", "确认转账"),
      fields: [
        { name: "from_account", label: t("From account", "付款账号"), value: account?.account_no },
        peers.length > 0 && { name: "to_peer", label: t("To bank", "收款机构"), optional: true, value: "", options: { "": t("This one", "本行"), ...Object.fromEntries(peers) } },
        { name: "to_account", label: t("To account", "收款账号") },
        { name: "amount", label: t("Amount", "金额"), type: "money", currency: (values) => values.currency, half: true },
        { ...CURRENCY, value: account?.currency ?? CURRENCY.value, half: true },
        { name: "remark", label: t("Remark", "附言"), optional: true, hint: t("The payee sees it.", "收款人可见。") },
      ],
      send: (values, transfer_no) => post("/v1/transfers", { transfer_no, ...values }),
      done: (transfer) => go("transfers", transfer.transfer_no),
    });
  }, account ? "" : "primary");
}

export const atPeer = (account, peer) => [code(account), el("span.muted", " @ "), link("peers", peer)];
const payee = (transfer) => (transfer.to_peer ? atPeer(transfer.to_account, transfer.to_peer) : link("accounts", transfer.to_account));

async function view() {
  return transfersPage(newTransfer(), card(null, await list({
    path: "/v1/transfers",
    filters: [{ name: "status", label: t("Status", "状态"), options: status.options }, { name: "to_peer", label: t("Peer", "对端机构") }],
    columns: [
      [t("Transfer", "转账单号"), (transfer) => link("transfers", transfer.transfer_no)],
      [t("Amount", "金额"), (transfer) => el("b", money(transfer.amount, transfer.currency)), "figure"],
      [t("Status", "状态"), (transfer) => status(transfer.status)],
      [t("From", "付款账号"), (transfer) => link("accounts", transfer.from_account)],
      [t("To", "收款账号"), payee],
      [t("Remark", "附言"), (transfer) => transfer.remark, "wrap"],
      [t("Accepted", "受理时间"), (transfer) => time(transfer.accepted_at)],
    ],
    open: (transfer) => href("transfers", transfer.transfer_no),
    none: t("No transfers yet.", "暂无转账。"),
  })));
}

function moments(transfer, messages) {
  const heard = (each) => ({
    at: each.sent_at,
    tone: each.discrepancy ? "bad" : /^(unknown|not_sent)/.test(each.outcome) ? "warn" : "brand",
    title: MESSAGES[each.message],
    more: [el("p.muted", code(each.discrepancy ?? each.outcome), " · ", millis(Date.parse(each.heard_at) - Date.parse(each.sent_at))), folded(t("Messages", "报文"), each.transcript)],
  });
  return [
    { at: transfer.accepted_at, tone: "brand", title: t("Accepted", "已受理") },
    ...messages.map(heard),
    {
      accepted: { tone: "plain", title: STAGES[transfer.stage] },
      succeeded: { at: transfer.ended_at, tone: "good", title: t("The payee is credited", "收款方已入账") },
      failed: { at: transfer.ended_at, tone: "bad", title: failure(transfer.failure_code) },
    }[transfer.status],
  ];
}

async function detail(transferNo) {
  const own = path`/v1/transfers/${transferNo}`;
  const [transfer, log] = await Promise.all([get(own), get(`${own}/log`)]);
  const open = transfer.status === "accepted";
  const cancel = action({
    title: t("Cancel the transfer", "撤销转账"),
    about: t("The money stays held until the peer agrees. If the peer has already credited it, the transfer succeeds.", "对端确认撤销前，资金仍被占用。若对端已入账，转账仍会成功。"),
    danger: true,
    send: () => post(`${own}/cancel`),
  });
  return page({ title: transferNo, status: status(transfer.status), about: transfer.remark, back: title, liveMs: open && 2000, actions: open && transfer.stage !== "cancelling" && may("stored_value") && cancel },
    transfer.status === "failed" && notice("bad", el("b", failure(transfer.failure_code)), t(". No money moved, and none is held.", "。资金未转出，也未被占用。")),
    card(null, facts([
      [t("Amount", "金额"), el("b", money(transfer.amount, transfer.currency))],
      [t("From", "付款账号"), link("accounts", transfer.from_account)],
      [t("To", "收款账号"), payee(transfer)],
      [t("Number at the peer", "发往对端的单号"), code(transfer.number)],
      [t("Peer’s reference", "对端流水号"), code(transfer.peer_id)],
    ])),
    card(t("Timeline", "时间线"), timeline(moments(transfer, log.messages))));
}

export default { id: "transfers", title, icon: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8 12h8M13 9l3 3-3 3", view, detail };
