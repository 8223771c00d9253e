import { REASON, action, badge, card, code, list, notice, page, post, secret, session, staff, t, time } from "../kit.js";

const title = t("API keys", "API 密钥");
const KEYS = "/v1/admin/keys";

const SCOPES = {
  pay: t("pay: take and close payments", "pay：收款与关单"),
  refund: t("refund: make refunds", "refund：退款"),
  read: t("read: read and list everything", "read：查询全部数据"),
  manage: t("manage: stores, webhooks and vouchers", "manage：管理门店、通知与代金券"),
  stored_value: t("stored_value: accounts, top-ups, transfers and peers", "stored_value：储值账户、充值、转账与对端机构"),
  payout: t("payout: send money out", "payout：对外付款"),
  reconcile: t("reconcile: upload bills, resolve discrepancies", "reconcile：上传账单、处理差错"),
};

export const issuedSecrets = (issued) => issued.key ? [
  secret(t("API key", "API 密钥"), issued.key),
  secret(t("Signing secret", "签名密钥"), issued.signing_secret),
  notice("warn", t("Copy it now. It is not shown again.", "请立即复制，关闭后不再显示。")),
] : notice("warn", t(`${issued.id} was issued by an earlier try, and its secret is lost. Rotate it.`, `${issued.id} 已在上一次尝试中签发，密钥无法再次显示，请轮换。`));

const inForce = (key) => key.status === "active";

function status(key) {
  if (!inForce(key)) return badge(key.status === "revoked" ? t("Revoked", "已吊销") : t("Expired", "已过期"), "plain");
  return key.expires_at ? badge(t("Until ", "有效至 ") + time(key.expires_at), "warn") : badge(t("In force", "有效"), "good");
}

const actions = (key) => staff("admin") && inForce(key) && [
  action({
    title: t("Rotate", "轮换"),
    about: t(`Issues a key with the same scopes and expiry as ${key.id}, which goes on working for a day at most.`, `签发一个与 ${key.id} 权限和有效期相同的新密钥，旧密钥最迟一天后失效。`),
    row: key.id,
    fields: [REASON],
    send: (values, key_no) => post(`${KEYS}/${key.id}/rotate`, { key_no, ...values }),
    done: issuedSecrets,
  }, "small"),
  action({
    title: t("Revoke", "吊销"),
    about: t(`Whatever uses ${key.id} stops working at once.`, `使用 ${key.id} 的系统将立即无法调用。`),
    danger: true,
    fields: [REASON],
    send: (values) => post(`${KEYS}/${key.id}/revoke`, values),
  }, "small"),
];

async function view() {
  const merchant = session.merchant.id;
  const add = staff("admin") && action({
    title: t("Issue a key", "签发密钥"),
    fields: [
      { name: "label", label: t("What it is for", "用途") },
      { name: "scopes", label: t("Scopes", "权限"), type: "several", options: SCOPES, value: ["pay"], hint: t("A till needs only pay.", "收银台只需 pay。") },
      { name: "signed", label: t("Requests must be signed", "请求必须签名"), type: "flag" },
      { name: "expires_at", label: t("Expires", "过期时间"), type: "time", optional: true },
    ],
    send: (values, key_no) => post(KEYS, { key_no, merchant, ...values }),
    done: issuedSecrets,
  }, "primary");
  return page({ title, actions: add }, card(null, await list({
    path: KEYS,
    query: () => ({ merchant }),
    columns: [
      [t("Key", "密钥编号"), (key) => code(key.id)],
      [t("For", "用途"), (key) => key.label, "wrap"],
      [t("Scopes", "权限"), (key) => code(key.scopes.join(" ")), "wrap"],
      [t("Signed", "签名"), (key) => key.signed && t("Required", "必须")],
      [t("Status", "状态"), status],
      ["", actions, "figure"],
    ],
    none: t("No keys yet. A till or a shop needs one to take payments.", "暂无密钥。收银台或网店需要密钥才能收款。"),
  })));
}

export default { id: "keys", title, icon: "M8 20a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM11.2 12.3 20 3.5M16.5 7l3 3", shown: staff, view };
