import { action, button, card, code, el, facts, get, go, href, list, merchantFilter, page, pageTabs, path, person, post, session, staff, statuses, t, table, time, timeline } from "../kit.js";
import { changesTable } from "./changes.js";
import { owner } from "./rules.js";

const title = t("Alerts", "告警");

export const alertsPage = (head, ...content) =>
  page({ title, about: t("What the gateway cannot put right by itself.", "网关无法自行处理、需要人工关注的问题。"), ...head }, pageTabs({ alerts: title, destinations: t("Destinations", "接收方") }), content);

const status = statuses({ open: [t("Open", "待处理"), "bad"], acknowledged: [t("In hand", "处理中"), "warn"], resolved: [t("Resolved", "已解除"), "good"] });

const instruction = (parts) => ["search", null, { number: parts.at(-1) }];
const channel = (parts, merchant) => merchant > 0 && ["channels", parts.slice(0, 2).join("/")];

/** Each kind's name, and the address of what it is about, from the parts of its subject. */
const KINDS = {
  retreat: [t("Service is degraded", "已降级"), () => ["switches"]],
  unknown_too_long: [t("Unknown for too long", "结果长时间未知"), () => ["payments", null, { status: "accepted" }]],
  channel_unhealthy: [t("Channel unhealthy", "通道异常"), channel],
  reversal_failed: [t("Reversal failed", "撤销失败"), instruction],
  overdue: [t("Overdue", "处理超时"), instruction],
  refund_stuck: [t("Refund stuck", "退款受阻"), instruction],
  return_failed: [t("Return failed", "退回失败"), instruction],
  payout_stuck: [t("Payout stuck", "代付受阻"), instruction],
  payout_failed: [t("Payout failed", "代付失败"), instruction],
  payout_returned: [t("Payout returned", "代付退票"), instruction],
  settlement_failed: [t("Settlement failed", "结算失败"), ([id]) => ["settlements", id]],
  bill_missing: [t("Bill is late", "账单迟到"), () => ["bills"]],
  bill_differs: [t("Bill differs", "账单有差异"), () => ["discrepancies"]],
  discrepancy: [t("A message disagrees", "通知与记录不符"), instruction],
  discrepancy_ageing: [t("Discrepancies ageing", "差错久未处理"), () => ["discrepancies"]],
  review_waiting: [t("Review waiting", "合规审核待处理"), ([id]) => ["reviews", id]],
  money_in_closed_account: [t("Money in a closed account", "已销户账户收到资金"), ([, accountNo]) => ["accounts", accountNo]],
  iou_rejected: [t("IOU rejected", "离线交易被拒"), () => ["offline"]],
  offline_debt_ageing: [t("Offline debts ageing", "离线欠款久未追回"), () => ["offline"]],
  webhook_backlog: [t("Webhook backlog", "通知积压"), () => ["webhooks"]],
  webhook_abandoned: [t("Webhook abandoned", "通知已放弃"), ([event]) => ["webhooks", event]],
  certificate_expiring: [t("Certificate expiring", "证书即将到期"), channel],
  restored: [t("Restored from a backup", "已从备份恢复"), () => ["switches"]],
  expiry_stuck: [t("Expiry stuck", "临时变更未能恢复"), (parts) => ["changes", null, { rule: parts.join("/") }]],
  database_unusable: [t("Database unusable", "数据库不可用"), () => ["overview"]],
  disk_filling: [t("Disk filling", "磁盘即将写满"), () => ["overview"]],
  destination_failing: [t("Destination failing", "告警发送失败"), () => ["destinations"]],
};

/** An alert's detail is in English. In Chinese, one of these comes before it. */
const IN_CHINESE = {
  retreat: "网关已降级，部分业务正被拒绝。",
  unknown_too_long: "有交易的结果长时间未知，网关仍在查询。",
  channel_unhealthy: "该通道连续调用失败，请检测通道。",
  reversal_failed: "撤销被拒绝或没有应答，网关正在重试。",
  overdue: "该笔交易处理时间过长，网关仍在跟进。",
  refund_stuck: "退款无法继续，需要到支付机构处理。",
  return_failed: "应退给付款人的款项未能退回。",
  payout_stuck: "代付迟迟未完成，可能需要到支付机构处理。",
  payout_failed: "代付未成功，款项已回到原余额。",
  payout_returned: "代付被退票，款项已回到原余额。",
  settlement_failed: "结算款未能付出，将并入下一次结算。请核对收款人。",
  bill_missing: "账单尚未取得或无法读取，网关仍在重试。",
  bill_differs: "对账后仍有差错需要人工处理。",
  discrepancy: "支付机构的消息与我方记录不符。",
  discrepancy_ageing: "有差错长时间无人处理。",
  review_waiting: "付款人姓名疑似命中制裁名单，等待人工审核。",
  money_in_closed_account: "账户销户后仍有资金到账，应退还持有人。",
  iou_rejected: "收银台受理的离线交易无法扣款。",
  offline_debt_ageing: "有离线欠款长时间未追回。",
  webhook_backlog: "商户的通知地址长时间未接收事件。",
  webhook_abandoned: "事件三天内未能送达，已停止重试。",
  certificate_expiring: "证书即将到期或已过期，请更换。",
  restored: "数据库已从备份恢复，对外付款已暂停。",
  expiry_stuck: "临时变更已到期，但未能恢复原值。",
  database_unusable: "节点当时无法向数据库提交，付款无法记录。",
  disk_filling: "磁盘剩余空间不足。写满后将无法收款，请尽快扩容或清理。",
  destination_failing: "告警未能发送到该接收方。",
};

export const ALERT_NAMES = Object.fromEntries(Object.entries(KINDS).map(([kind, [name]]) => [kind, name]));

const name = (alert) => ALERT_NAMES[alert.kind] ?? alert.kind;
const cause = ({ kind, detail }) => t(detail, [IN_CHINESE[kind], el("small.muted", detail)]);
const address = (alert) => href("alerts", alert.id, {}, alert.merchant || undefined);

function subjectAddress({ kind, subject, merchant }) {
  const [id, number, query] = KINDS[kind]?.[1](subject.split("/"), merchant) || [];
  return id && href(id, number, query, merchant || undefined);
}

const COLUMNS = [
  [t("Alert", "告警"), (alert) => [el("a", { href: address(alert) }, name(alert)), el("small.muted", owner(alert.merchant))]],
  [t("Status", "状态"), (alert) => [status(alert.status), alert.status === "acknowledged" && el("small.muted", person(alert.acknowledged_by))]],
  [t("Detail", "详情"), (alert) => [cause(alert), el("small.muted", alert.note ?? code(alert.subject))], "wrap"],
  [t("Raised", "触发时间"), (alert) => time(alert.raised_at)],
];

export const alertsTable = (alerts, none) => table(COLUMNS, alerts, { open: address, none });

async function view() {
  return alertsPage({}, card(null, await list({
    path: "/v1/admin/alerts",
    filters: [
      { name: "status", label: t("Status", "状态"), usual: "unresolved", options: { unresolved: t("Not resolved", "未解除"), ...status.options, all: t("All", "全部") } },
      { name: "kind", label: t("Kind", "类型"), options: ALERT_NAMES },
      merchantFilter(),
    ],
    query: (values) => ({ ...values, status: values.status === "all" ? null : values.status }),
    columns: COLUMNS,
    open: address,
    none: t("All quiet. No alert is waiting.", "一切正常，没有待处理的告警。"),
  })));
}

function answers(alert, own) {
  const fields = [{ name: "note", label: t("Note", "备注"), type: "note", optional: true }];
  return [
    button(t("Change a rule on this alert", "针对此告警修改规则"), () => {
      session.alert = { id: alert.id, name: name(alert) };
      go("switches");
    }),
    action({
      title: t("Resolve", "解除"),
      about: t("If the cause is still there, a new alert is raised. Acknowledge what you cannot fix yet.", "若原因仍在，会再次告警。暂时无法解决的，请先认领。"),
      fields,
      send: (values) => post(`${own}/resolve`, values),
    }, alert.status === "open" ? "" : "primary"),
    alert.status === "open" && action({ title: t("Acknowledge", "认领"), about: t("Tells the others that you have it in hand.", "告知其他人您正在处理。"), fields, send: (values) => post(`${own}/acknowledge`, values) }, "primary"),
  ];
}

async function detail(id) {
  const own = path`/v1/admin/alerts/${id}`;
  const [alert, changes] = await Promise.all([get(own), get("/v1/admin/changes", { alert: id })]);
  const open = alert.status !== "resolved";
  if (!open && session.alert?.id === id) session.alert = null;
  const about = subjectAddress(alert);
  return page({ title: name(alert), status: status(alert.status), back: title, liveMs: open && 5000, actions: open && staff("admin", "operator") && answers(alert, own) },
    card({ title: t(alert.detail, IN_CHINESE[alert.kind]), about: t(null, alert.detail), actions: about && el("a.button", { href: about }, t("Open what it is about", "查看相关记录"), " →") }, facts([
      [t("Merchant", "商户"), owner(alert.merchant)],
      [t("Subject", "对象"), code(alert.subject)],
      [t("Alert", "告警编号"), code(alert.id)],
      [t("Note", "备注"), alert.note],
    ])),
    card(t("Timeline", "时间线"), timeline([
      { at: alert.raised_at, tone: "bad", title: t("Raised", "触发") },
      alert.acknowledged_at && { at: alert.acknowledged_at, tone: "warn", title: t(`Acknowledged by ${person(alert.acknowledged_by)}`, `${person(alert.acknowledged_by)} 已认领`) },
      alert.resolved_at && { at: alert.resolved_at, tone: "good", title: alert.resolved_by ? t(`Resolved by ${person(alert.resolved_by)}`, `${person(alert.resolved_by)} 已解除`) : t("Cleared by itself", "已自动解除") },
    ])),
    card(t("Rules changed on this alert", "针对此告警的变更"), changesTable(changes.data, t("None.", "暂无。"))));
}

export default { id: "alerts", title, icon: "M6 17v-6a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10 21h4", shown: staff, everyMerchant: true, view, detail };
