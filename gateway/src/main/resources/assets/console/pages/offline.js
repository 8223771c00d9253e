import { REASON, action, card, code, el, facts, get, link, list, may, money, page, path, post, secret, statuses, t, tabs, time } from "../kit.js";

const title = t("Offline", "离线支付");

const deviceStatus = statuses({
  active: [t("Active", "正常"), "good"],
  spent: [t("Spent", "额度用完"), "plain"],
  expired: [t("Expired", "已过期"), "plain"],
  retired: [t("Turned off", "已关闭"), "plain"],
  blocked: [t("Blocked", "已拦截"), "bad"],
  revoked: [t("Revoked", "已挂失"), "bad"],
});
const iouStatus = statuses({ cleared: [t("Cleared", "已清算"), "good"], rejected: [t("Rejected", "已拒绝"), "bad"] });
const debtStatus = statuses({
  open: [t("Owed", "未追回"), "bad"],
  recovered: [t("Recovered", "已追回"), "good"],
  written_off: [t("Written off", "已核销"), "plain"],
});

const REJECTIONS = {
  pay_code_unknown: t("The code is not genuine", "付款码无效"),
  pay_code_used: t("The code was used for", "付款码已用于"),
  pay_code_expired: t("The code was stale", "付款码已过期"),
  currency_mismatch: t("Another currency", "币种不符"),
  payment_limit_exceeded: t("Above the limit for one payment", "超出单笔限额"),
  device_revoked: t("Taken after the device was revoked", "挂失后受理"),
  device_expired: t("Taken after the device expired", "设备过期后受理"),
  too_late: t("Uploaded too late", "上传过晚"),
  order_no_taken: t("Its number was taken", "订单号已被占用"),
};

const BY_ACCOUNT = { name: "account_no", label: t("Account", "账户") };
const ACCOUNT = [BY_ACCOUNT.label, ({ account_no }) => account_no && link("accounts", account_no)];
const DEVICE = [t("Device", "设备"), ({ device_no }) => code(device_no)];
const figure = (label, name) => [label, (item) => money(item[name], item.currency), "figure"];

const revoke = (device) => action({
  title: t("Revoke", "挂失"),
  about: t(
    "For a lost device. IOUs that tills take from it after now will not be paid. Revoke its link too. This cannot be undone.",
    "用于设备丢失。此后收银台受理的该设备离线交易将无法收款。请同时作废其链接。挂失后不可恢复。"),
  fields: [],
  send: () => post(path`/v1/offline-devices/${device.device_no}/revoke`, {}),
}, "small");

const writeOff = (debt) => action({
  title: t("Write off", "核销"),
  about: t("The merchant bears what is left, and nothing more is taken from the account.", "剩余欠款由商户承担，不再从账户追回。"),
  fields: [{ name: "note", label: t("Why", "原因"), attributes: { maxlength: 500 } }],
  send: (values) => post(path`/v1/offline-debts/${debt.order_no}/write-off`, values),
}, "small");

const rotateKey = ({ issuer_key }) => action({
  title: t("Rotate the key", "更换密钥"),
  about: t(
    "For a key that may have leaked. Each till and each phone must go online once: until both have, that phone may be refused at that till while it is offline. IOUs that tills have taken are still cleared. This cannot be undone.",
    "用于密钥可能泄露时。每台收银台和每部手机都须联网一次，在此之前，离线收银台可能拒绝该手机的付款码。已受理的离线交易照常清算。更换后不可恢复。"),
  danger: true,
  fields: [REASON],
  send: (values) => post("/v1/offline-key/rotate", { ...values, replaces: issuer_key }),
}, "small");

async function signingKey() {
  const key = await get("/v1/offline-key");
  return card({
    title: t("Signing key", "签名密钥"),
    about: t("It certifies holders’ phones. An offline till checks their codes with its public half.", "用于为持卡人的手机签发证书，离线收银台凭其公钥验证付款码。"),
    actions: may("stored_value") && rotateKey(key),
  }, el("div.stack",
    secret(t("Public key", "公钥"), key.issuer_key),
    facts([[t("Last rotated", "上次更换时间"), key.rotated_at ? time(key.rotated_at) : t("Never", "从未更换")]])));
}

const LISTS = {
  ious: {
    path: "/v1/ious",
    filters: [{ name: "status", label: t("Status", "状态"), options: iouStatus.options }, { name: "device_no", label: DEVICE[0] }],
    columns: [
      [t("Order", "订单号"), (iou) => (iou.rejection ? code(iou.order_no) : link("payments", iou.order_no))],
      [t("Status", "状态"), (iou) => iouStatus(iou.status)],
      [t("Amount", "金额"), (iou) => el("b", money(iou.amount, iou.currency)), "figure"],
      ACCOUNT,
      [t("Till", "收银台"), (iou) => iou.terminal],
      [t("Taken", "受理时间"), (iou) => time(iou.accepted_at)],
      [t("Uploaded", "上传时间"), (iou) => time(iou.uploaded_at)],
      [t("Remark", "说明"), (iou) => (iou.debt > 0
        ? [t("Left a debt of ", "产生欠款 "), money(iou.debt, iou.currency)]
        : [REJECTIONS[iou.rejection], " ", iou.used_by && link("payments", iou.used_by)]), "wrap"],
    ],
    none: t("No till has uploaded an IOU.", "暂无收银台上传离线交易。"),
  },
  devices: {
    path: "/v1/offline-devices",
    filters: [BY_ACCOUNT],
    columns: [
      DEVICE,
      [t("Status", "状态"), (device) => deviceStatus(device.status)],
      ACCOUNT,
      figure(t("Allowance", "离线额度"), "allowance"),
      figure(t("Spent", "已用"), "spent"),
      figure(t("On hold", "冻结中"), "held"),
      [t("Expires", "到期时间"), (device) => time(device.expires_at)],
      [t("Release", "解冻时间"), (device) => time(device.released_at ?? device.release_at)],
      ["", (device) => may("stored_value") && !device.revoked_at && !device.released_at && revoke(device)],
    ],
    none: t("No holder has turned on offline payment.", "暂无持卡人开通离线支付。"),
  },
  debts: {
    path: "/v1/offline-debts",
    // The tabs share one address, and an IOU's status is none of a debt's.
    query: ({ debt_status, account_no }) => ({ status: debt_status, account_no }),
    filters: [{ name: "debt_status", label: t("Status", "状态"), options: debtStatus.options }, BY_ACCOUNT],
    columns: [
      [t("Order", "订单号"), (debt) => link("payments", debt.order_no)],
      [t("Status", "状态"), (debt) => debtStatus(debt.status)],
      ACCOUNT,
      DEVICE,
      figure(t("Debt", "欠款"), "amount"),
      figure(t("Recovered", "已追回"), "recovered"),
      [t("Recorded", "记录时间"), (debt) => time(debt.recorded_at)],
      ["", (debt) => (debt.status === "open" ? may("stored_value") && writeOff(debt) : debt.note), "wrap"],
    ],
    none: t("No debts.", "暂无欠款。"),
  },
};

async function view({ show }) {
  const choices = tabs("show", { ious: t("IOUs", "离线交易"), devices: t("Devices", "设备"), debts: t("Debts", "欠款"), key: t("Signing key", "签名密钥") });
  return page({ title }, choices, show === "key" ? await signingKey() : card(null, await list(LISTS[show] ?? LISTS.ious)));
}

export default { id: "offline", title, icon: "M3 3l18 18M2 9a15 15 0 0 1 4-3M11 5a15 15 0 0 1 11 4M6 13a9 9 0 0 1 4-2M15 11l3 2M9 17a4 4 0 0 1 6 0M12 21h.01", view };
