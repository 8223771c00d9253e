import { action, card, code, el, facts, get, href, link, list, merchantName, money, notice, page, path, person, post, secret, send, session, staff, statuses, t, tabs, time, withQuery } from "../kit.js";
import { issuedSecrets } from "./keys.js";
import { approvalAddress as address, approvalAmount, requestName } from "./requests.js";
import { ROLES, invitation } from "./users.js";

const title = t("Approvals", "复核");

const status = statuses({
  waiting: [t("Waiting", "待复核"), "warn"],
  approved: [t("Sent, no answer yet", "已发出，待确认"), "info"],
  done: [t("Carried out", "已执行"), "good"],
  refused: [t("Refused", "未能执行"), "bad"],
  rejected: [t("Rejected", "已驳回"), "plain"],
  expired: [t("Expired", "已过期"), "plain"],
});

const yesOrNo = (flag) => (flag ? t("Yes", "是") : t("No", "否"));

const FIELDS = {
  order_no: [t("Order", "订单号"), (number) => link("payments", number)],
  account_no: [t("Account", "账号"), (number) => link("accounts", number)],
  from_account: [t("From account", "付款账号"), (number) => link("accounts", number)],
  to_account: [t("To account", "收款账号"), code],
  to_peer: [t("To bank", "收款机构"), (number) => link("peers", number)],
  sha256: [t("The file’s SHA-256", "文件的 SHA-256"), code],
  note: [t("Note", "备注")],
  reason: [t("Reason", "原因")],
  remark: [t("Remark", "备注")],
  outcome: [t("Outcome", "处理方式")],
  provider: [t("Provider", "支付渠道")],
  amount: [t("Amount", "金额"), money],
  currency: [t("Currency", "币种")],
  bonus: [t("Bonus", "赠送金"), money],
  all_merchants: [t("All merchants", "全部商户"), yesOrNo],
  credit_limit: [t("Credit limit", "授信额度"), money],
  exposure_limit: [t("Exposure limit", "敞口限额"), money],
  name: [t("Name", "名称")],
  role: [t("Role", "角色"), (role) => ROLES[role]],
  merchant: [t("Merchant", "商户"), merchantName],
  label: [t("What it is for", "用途")],
  scopes: [t("Scopes", "权限"), (scopes) => code(scopes.join(" "))],
  key_no: [t("Number", "单号"), code],
  signed: [t("Requests must be signed", "请求必须签名"), yesOrNo],
  enabled: [t("Enabled", "启用"), yesOrNo],
  expires_at: [t("Expires", "过期时间"), time],
  url: [t("Address", "地址"), code],
  public_key: [t("Public key", "公钥"), code],
  value: [t("New limit", "新的限额"), (limit) => money(limit, "CNY")],
  revert_at: [t("Until", "到期恢复时间"), time],
  recipient: [t("Recipient", "收款人"), ({ account, name }) => [code(account), " ", name]],
};

const found = (number) => number && el("a", { href: href("search", null, { number }) }, code(number));
const heading = (approval) => [requestName(approval), approvalAmount(approval)].filter(Boolean).join(" · ");

async function view({ show = "open" }) {
  const about = t("Every movement of money that a person asked for. A large one, or a sensitive change, waits for approval.", "人工发起的每一笔资金操作。大额操作和敏感变更须经复核。");
  return page({ title, about }, tabs("show", { open: t("Waiting", "待复核"), all: t("All", "全部") }), card(null, await list({
    path: staff() ? "/v1/admin/approvals" : "/v1/approvals",
    query: () => ({ show }),
    columns: [
      [t("Request", "事项"), (each) => el("a", { href: address(each) }, requestName(each))],
      [t("Amount", "金额"), (each) => each.amount > 0 && el("b", approvalAmount(each)), "figure"],
      [t("Status", "状态"), (each) => status(each.status)],
      [t("Number", "单号"), (each) => code(each.number)],
      staff() && [t("Merchant", "商户"), (each) => each.merchant > 0 && merchantName(each.merchant)],
      [t("Asked by", "发起人"), (each) => person(each.requested_by)],
      [t("Decided by", "复核人"), (each) => person(each.decided_by)],
      [t("Asked", "发起时间"), (each) => time(each.requested_at)],
    ],
    open: address,
    none: show === "open" ? t("Nothing is waiting for approval.", "没有待复核的事项。") : undefined,
  })));
}

const SAME_FILE = { name: "file", label: t("The same file", "同一份文件"), type: "file", hint: t("Get it from whoever asked, and look through it. Any other is refused.", "请向发起人索取并核对。文件不一致将被拒绝。") };

/** Approving is sending the very same request, as oneself. That of a file is its query, and the file once more. */
function resend(approval) {
  const { sha256, ...query } = JSON.parse(approval.body || "{}");
  const headers = { "PayOnce-Approval": approval.id, ...(approval.merchant > 0 && { "PayOnce-Merchant": approval.merchant }) };
  return approval.path.startsWith("/v1/voucher-files")
    ? { fields: [SAME_FILE], send: ({ file }) => send("POST", withQuery(approval.path, query), file, headers) }
    : { send: () => send(approval.method, approval.path, approval.body, headers) };
}

/** A new key or password goes to whoever carries the request out, and is never shown again. */
function newSecrets(approval, result) {
  const shown = approval.path.startsWith("/v1/admin/keys") ? issuedSecrets(result) : result?.temporary_password && invitation(result);
  return shown && [shown, notice("plain", t(`${person(approval.requested_by)} asked for this and cannot see it. Pass it on.`, `发起人 ${person(approval.requested_by)} 看不到以上内容，请转交。`))];
}

/** A wallet link is shown again to whoever asked for it. */
const showLink = (approval) => action({
  title: t("Show the link", "查看链接"),
  repeats: true,
  send: () => post(approval.path, { link_no: approval.number }),
  done: ({ url, created_at }) => (url && Date.parse(created_at) >= Date.parse(approval.requested_at)
    ? secret(t("The payer’s page", "付款页链接"), url)
    : notice("bad", t("This name was already in use, or its link has been revoked. Make a link with another name.", "该名称此前已被使用，或链接已作废。请换一个名称重新生成。"))),
}, "primary");

function decisions(approval, own) {
  const waiting = approval.status === "waiting";
  return [
    waiting && action({
      title: own ? t("Withdraw", "撤回") : t("Reject", "驳回"),
      danger: true,
      fields: [{ name: "reason", label: t("Reason", "原因") }],
      send: (values) => post(`/v1/${approval.merchant > 0 ? "" : "admin/"}approvals/${approval.id}/rejection`, values),
    }),
    !(waiting && own) && action({
      title: waiting ? t("Approve", "通过") : t("Send again", "重新发送"),
      about: t(`${heading(approval)}. It is carried out now, and only once.`, `${heading(approval)}。将立即执行，且只执行一次。`),
      repeats: !waiting,
      done: (result) => newSecrets(approval, result),
      ...resend(approval),
    }, "primary"),
  ];
}

/** Every field is shown, known or not: the approver answers for all of them. */
function requestFacts({ body, amount, currency: approvalCurrency, method, path: requested, number: own }) {
  const request = JSON.parse(body || "{}");
  const currency = request.currency ?? approvalCurrency;
  const shown = Object.entries(request).filter(([name, value]) => !(name === "amount" && value === amount) && name !== "if_version" && !(value === own && !FIELDS[name] && name.endsWith("_no"))).map(([name, value]) => {
    const [label, draw = () => (typeof value === "string" ? value : JSON.stringify(value))] = FIELDS[name] ?? [code(name)];
    return [label, value !== null && draw(value, currency)];
  });
  return facts([[t("Call", "接口"), code(`${method} ${requested}`)], ...shown]);
}

const PAGES_OF_SUBJECTS = /^(payments|accounts|peers|settlements|discrepancies)\/(.+)$/;

/** What the approver must know of the record: two refunds of one complaint look alike until they are side by side. */
async function context({ subject, path: requested }) {
  const [, collection, number] = PAGES_OF_SUBJECTS.exec(subject) ?? [];
  const refunds = collection === "payments" ? (await get("/v1/refunds", { order_no: number, limit: 200 })).data.filter((each) => each.status !== "failed") : [];
  const reverted = /^\/v1\/admin\/changes\/\d+(?=\/revert)/.exec(requested);
  const change = reverted && await get(reverted[0]);
  return [
    [t("About", "对象"), link(collection, number)],
    [t("Refunded so far", "该订单已退款"), refunds.map((each) => el("div", money(each.amount, each.currency), " ", link("refunds", each.refund_no)))],
    [t("Puts back", "将恢复为"), change && [code(change.rule), " ", code(JSON.stringify(change.from))]],
  ];
}

async function detail(id) {
  const approval = await get(staff() ? path`/v1/admin/approvals/${id}` : path`/v1/approvals/${id}`);
  const own = person(approval.requested_by) === session.user.name;
  const waiting = approval.status === "waiting";
  return page({
    title: heading(approval),
    status: status(approval.status),
    back: title,
    liveMs: (waiting || approval.status === "approved") && 2000,
    actions: approval.body !== null ? decisions(approval, own) : own && approval.status === "done" && approval.path.endsWith("/links") && showLink(approval),
  },
  waiting && own && notice("warn", t("You asked for this, so someone else must approve it.", "该申请由您发起，须由他人复核。")),
  approval.note && notice("plain", approval.note),
  card(null, facts([
    [t("Merchant", "商户"), approval.merchant > 0 && (staff() ? merchantName(approval.merchant) : session.merchant.name)],
    ...await context(approval),
    [t("Number", "单号"), approval.status === "done" && approval.number ? found(approval.number) : code(approval.number)],
    [t("Asked by", "发起人"), `${person(approval.requested_by)} · ${time(approval.requested_at)}`],
    [t("Decided by", "复核人"), approval.decided_by && `${person(approval.decided_by)} · ${time(approval.decided_at)}`],
    [t("Expires", "过期时间"), waiting && time(approval.expires_at)],
  ])),
  approval.body !== null && card(t("The request", "申请内容"), requestFacts(approval)));
}

export default { id: "approvals", title, icon: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM8.5 12l2.5 2.5 4.5-5", everyMerchant: true, view, detail };
