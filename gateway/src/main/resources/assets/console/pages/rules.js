// Rules and their values in words, for the switches, the record of changes and the handover.

import { PROVIDERS, badge, code, count, el, merchantName, money, person, t, time } from "../kit.js";
import { LEVELS } from "./traffic.js";

const DEGRADATION = t("Degradation settings", "降级参数");
const RATES = t("Rate limits", "限流");
const ALERTS = t("Alerts", "告警阈值");
const APPROVALS = t("Dual approval", "双人复核");
const KEEPING = t("Backups and history", "备份与历史");
const BORDER = t("Cross-border", "跨境");

const COLON = t(": ", "：");
const YUAN = "yuan";
const SECONDS = t("s", "秒");
const A_SECOND = t("a second", "次/秒");

/** Each switch's group, name, unit, and Chinese description. The English one is the API's. */
const SWITCHES = {
  degradation: [DEGRADATION, t("Degradation level", "降级级别"), null, "当前所处的降级级别。"],
  controller: [DEGRADATION, t("Controller", "自动控制器"), null, "是否根据负载自动升降级。"],
  controller_thresholds: [DEGRADATION, t("Controller’s thresholds", "控制器阈值"), null, "控制器何时升级、何时回落。"],
  large_amount: [DEGRADATION, t("Large amount", "大额标准"), YUAN, "二级起，超过该金额的交易将被拒绝。"],
  main_channels: [DEGRADATION, t("Main channels", "主要渠道"), null, "二级起，只受理这些渠道和商户自有的储值账户。"],
  queue_wait_ms: [DEGRADATION, t("Longest wait in the queue", "最长排队时间"), t("ms", "毫秒"), "预计等待超过该时长的交易不予排队。"],
  queue_sends_per_second: [DEGRADATION, t("Pace of the queue", "队列发送速率"), A_SECOND, "三级起，每个节点的队列发送速率。0 为不限速。"],
  payments_per_second: [RATES, t("Rate of payments", "收款速率"), A_SECOND, "每个商户在每个节点上的收款速率，可突发 5 秒的量。0 为不限。"],
  reads_per_second: [RATES, t("Rate of reads", "查询速率"), A_SECOND, "每个商户在每个节点上的查询速率，可突发 5 秒的量。0 为不限。"],
  alert_unknown_seconds: [ALERTS, t("Alert on an unknown outcome", "结果未知时限"), SECONDS, "结果未知超过该时长即告警。"],
  alert_backlog_seconds: [ALERTS, t("Alert on a backlog", "积压时限"), SECONDS, "通知、告警或到期恢复受阻超过该时长即告警。"],
  alert_discrepancy_hours: [ALERTS, t("Alert on an open discrepancy", "差错处理时限"), t("h", "小时"), "差错未处理超过该时长即告警。"],
  alert_certificate_days: [ALERTS, t("Alert before a certificate ends", "证书到期提醒"), t("days", "天"), "证书到期前多少天告警。"],
  alert_offline_debt_hours: [ALERTS, t("Alert on an offline debt", "离线欠款时限"), t("h", "小时"), "离线欠款未追回超过该时长即告警。"],
  approval_threshold: [APPROVALS, t("One person, at once", "单人单笔限额"), YUAN, "无需复核的单笔上限。其他币种按相同的最小货币单位数计。"],
  approval_daily_total: [APPROVALS, t("One person, in a day", "单人单日限额"), YUAN, "24 小时内无需复核的累计上限。其他币种按相同的最小货币单位数计。"],
  fx_margin: [BORDER, t("Exchange margin", "汇率加点"), null, "付款人在汇率之上多付的比例，单位为万分之一。"],
  quote_seconds: [BORDER, t("Life of a quote", "报价有效期"), SECONDS, "报价锁定汇率和加点的时长。"],
  payer_limits: [BORDER, t("Payers’ limits", "付款人限额"), null, "同一付款人在指定小时数内的跨境付款上限，单位为分。"],
  blocked_countries: [BORDER, t("Blocked countries", "禁止的国家或地区"), null, "这些国家或地区的付款人不能跨境付款。"],
  offline_terms: [t("Stored value", "储值"), t("Offline terms", "离线支付限额"), null, "离线付款码及受理它的收银台的各项限额，金额以最小货币单位计。"],
  restore_hold: [KEEPING, t("Hold after a restore", "恢复后暂停出款"), null, "暂停退款、付款、跨行转账、储值支付和优惠券。从备份恢复后自动开启。"],
  history_days: [KEEPING, t("History kept", "历史保留期"), t("days", "天"), "事件内容、通知记录和请求轨迹的保留时长。"],
};

export const SWITCH_ORDER = Object.keys(SWITCHES);

/** A switch that is not listed above still shows, under its own name. */
export function aboutSwitch({ name, description }) {
  const [group = t("Other", "其他"), label = name, unit, inChinese = description] = SWITCHES[name] ?? [];
  return { group, label, unit: unit !== YUAN && unit, inYuan: unit === YUAN, description: t(description, inChinese) };
}

/** The other kinds of rule, by the first part of their name. */
const KINDS = {
  merchant: t("Merchant", "商户"),
  channel: t("Provider account", "支付通道"),
  key: t("API key", "API 密钥"),
  master_key: t("Master key", "主密钥"),
  offline_key: t("Offline signing key", "离线签名密钥"),
  user: t("User", "用户"),
  credentials: t("Sign-in", "登录凭据"),
  store: t("Store", "门店"),
  webhook_endpoint: t("Webhook endpoint", "通知地址"),
  alert_destination: t("Alert destination", "告警接收方"),
  settlement_terms: t("Settlement terms", "结算条款"),
  price: t("Price", "费率"),
  refund_advance: t("Advance for refunds", "退款垫资额度"),
  account_holder: t("Account’s holder", "账户归属"),
  calendar: t("Calendar", "工作日历"),
  exchange_rates: t("Exchange rates", "汇率"),
  sanctions_list: t("Sanctions list", "制裁名单"),
  "account-limits": t("Account’s limits", "账户限额"),
  peer: t("Peer’s link", "对端连接"),
  redaction: t("URLs masked by the upgrade", "升级时隐藏的通知地址"),
  peer_key: t("Peer’s key", "对端密钥"),
};

const FIELDS = {
  enabled: t("Enabled", "启用"),
  name: t("Name", "名称"),
  merchant_no: t("Merchant number", "商户编号"),
  role: t("Role", "角色"),
  rate: t("Rate", "汇率"),
  priority: t("Priority", "优先级"),
  amount: t("Amount, in minor units", "金额（分）"),
  holder: t("Holder", "归属方"),
  credit: t("Credit limit, in minor units", "授信额度（分）"),
  payment: t("Limit for one payment, in minor units", "单笔限额（分）"),
  daily: t("Limit for a day, in minor units", "单日限额（分）"),
  exposure_limit: t("Exposure limit, in minor units", "敞口限额（分）"),
  payment_limit: t("One payment, in minor units", "单笔限额（分）"),
  allowance: t("One device, in minor units", "单台设备额度（分）"),
  till_total: t("One till, in minor units", "单台收银台累计（分）"),
  certificate_days: t("A device’s life, days", "设备有效期（天）"),
  offline_hours: t("Longest time offline, h", "最长离线时间（小时）"),
  upload_hours: t("Time to upload, h", "上传时限（小时）"),
  providers: t("Providers", "支付渠道"),
  countries: t("Countries", "国家或地区"),
  limits: t("Limits", "限额"),
  bp: t("Basis points", "基点"),
  by_currency: t("By currency", "按币种"),
  crowd: t("Waiting payments", "等待笔数"),
  latency_ms: t("Slow, ms", "过慢（毫秒）"),
  refused_percent: t("Queue full, %", "队列已满（%）"),
  unknown_percent: t("Unknown, %", "结果未知（%）"),
  climb_seconds: t("Step up after, s", "升级等待（秒）"),
  close_seconds: t("Close after, s", "关闭等待（秒）"),
  calm_seconds: t("Step down after, s", "回落等待（秒）"),
};
export const fieldName = (key) => FIELDS[key] ?? key;

const ACTORS = { controller: t("The controller", "自动控制器"), expiry: t("Expiry", "到期恢复") };
export const actor = (name) => ACTORS[name] ?? person(name);
export const owner = (merchant) => (merchant ? merchantName(merchant) : t("Whole gateway", "整个网关"));

/** `[what it is, which one]`. */
export function ruleName(rule) {
  const [kind, ...which] = rule.split("/");
  return [SWITCHES[kind]?.[1] ?? KINDS[kind] ?? kind, which.join("/")];
}

export const isSwitch = (rule) => rule in SWITCHES;
export const isRecord = (value) => value?.constructor === Object;

/** A value of this rule, or of one of its fields, as text. */
export function inWords(rule, value) {
  const { unit, inYuan } = aboutSwitch({ name: rule });
  if (value == null) return t("None", "无");
  if (rule === "degradation") return value ? t(`Level ${value}`, `${value} 级`) : LEVELS[0];
  if (typeof value === "boolean") return value ? t("On", "开") : t("Off", "关");
  if (value === 0 && unit === A_SECOND) return t("No limit", "不限");
  if (typeof value === "number") return inYuan ? money(value, "CNY") : count(value) + (unit ? ` ${unit}` : "");
  if (typeof value === "string" && /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value)) return time(value);
  if (typeof value === "string") return rule === "main_channels" ? PROVIDERS[value] : value;
  if (Array.isArray(value)) return value.map((each) => inWords(rule, each)).join(t(", ", "、")) || t("None", "无");
  const entries = Object.entries(value);
  if (entries.length === 1 && Array.isArray(entries[0][1])) return inWords(rule, entries[0][1]);
  return entries.map(([key, each]) => `${fieldName(key)}${COLON}${inWords(rule, each)}`).join(" · ") || t("None", "无");
}

/** A list with an entry for each currency, as the exchange rates are, is compared currency by currency. */
const keyed = (value) => (Array.isArray(value) && value[0]?.currency ? Object.fromEntries(value.map(({ currency, ...rest }) => [currency, rest])) : value);

/** Each field that differs, however deep it lies, as `{field, from, to}`. A plain value has an empty `field`. */
export function differences(before, after, field = []) {
  const [from, to] = [before, after].map(keyed).map((value, side, both) => (value?.length === 0 && isRecord(both[1 - side]) ? {} : value));
  if (!isRecord(from ?? to) || !isRecord(to ?? from)) return JSON.stringify(from ?? null) === JSON.stringify(to ?? null) ? [] : [{ field: field.map(fieldName).join(" › "), from, to }];
  return Object.keys({ ...from, ...to }).flatMap((key) => differences(from?.[key], to?.[key], [...field, key]));
}

const MOST_LINES = 4;

/** What a change did, in a few lines. New exchange rates come before their sources and times. */
export function summary({ rule, from, to }) {
  if (!isSwitch(rule) && (from === null || to === null)) return from === null ? badge(t("Added", "新增"), "good") : badge(t("Removed", "删除"), "plain");
  const all = differences(from, to).sort((a, b) => b.field.endsWith(FIELDS.rate) - a.field.endsWith(FIELDS.rate));
  const side = (value) => (value == null && isSwitch(rule) ? t("As the gateway", "跟随网关") : inWords(rule, value));
  const line = (each) => el("div", each.field && el("span.muted", each.field, COLON), el("span.was", side(each.from)), " → ", el("b", side(each.to)));
  const more = all.length - MOST_LINES;
  return [all.slice(0, MOST_LINES).map(line), more > 0 && el("small.muted", t(`and ${more} more`, `另有 ${more} 项`)), !all.length && el("span.muted", t("The value stays", "数值不变"))];
}

export function ruleCell(rule, merchant, address) {
  const [what, which] = ruleName(rule);
  return [el("a", { href: address }, what), el("small.muted", owner(merchant), which && [" · ", code(which)])];
}
