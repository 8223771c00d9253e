import { OUTSIDE_PROVIDERS, REASON, action, badge, button, card, code, count, el, facts, get, href, link, list, notice, onOff, page, path, post, provider, send, session, show, staff, t, table } from "../kit.js";
import { edits } from "./edits.js";

const title = t("Provider accounts", "支付通道");

const all = () => `/v1/admin/merchants/${session.merchant.id}/channels`;
const number = (channel) => `${channel.provider}/${channel.name}`;
const health = (channel) => (channel.healthy ? badge(t("Healthy", "正常"), "good") : badge(t("Unhealthy", "异常"), "bad"));

const PRIORITY = { name: "priority", label: t("Priority", "优先级"), type: "whole", hint: t("The lowest healthy one takes the payments.", "数值最小的正常通道优先收款。") };

/** Fields named `group.NAME`, and the means to gather them into an object again. */
const within = (group, values) => Object.fromEntries(Object.entries(values)
  .filter(([name, value]) => name.startsWith(`${group}.`) && value !== undefined)
  .map(([name, value]) => [name.slice(group.length + 1), value]));

/** The usual credentials, in the order of asking. Whatever else a provider takes follows under its own name. */
const CREDENTIALS = {
  mch_id: t("Merchant number", "商户号"),
  mer_id: t("Merchant number", "商户号"),
  seller_id: t("Merchant’s PID", "商户 PID"),
  app_id: "AppID",
  serial_no: t("Serial of the API certificate", "商户 API 证书序列号"),
  api_v3_key: t("APIv3 key", "APIv3 密钥"),
  private_key: t("Private key", "私钥"),
  pkcs12: t("Signing certificate, in Base64", "商户签名证书（Base64）"),
  pkcs12_password: t("Its password", "证书密码"),
  root_certificate: t("Root certificate", "根证书"),
  intermediate_certificate: t("Intermediate certificate", "中级证书"),
};

const LIMITS = {
  hard_limit_ms: t("The longest call", "单次调用的最长时间"),
  first_look_ms: t("First query of an unanswered send", "无应答时的首次查询"),
  poll_ms: t("Shortest time between queries", "最短查询间隔"),
  reverse_not_before_ms: t("The earliest reversal", "最早撤销时间"),
  reverse_after_ms: t("Reversal of an unpaid code", "未付款的自动撤销时间"),
  give_up_after_ms: t("Giving up on a code never heard of", "查无此单时判定失败"),
  linger_ms: t("Watching for late money", "继续监视迟到款项"),
  in_flight: t("Sends under way at once", "最大并发数"),
  pay_codes_per_second: t("Pay codes a second (0: no limit)", "每秒付款码笔数（0 为不限）"),
  orders_per_second: t("Orders a second (0: no limit)", "每秒下单笔数（0 为不限）"),
  refunds_per_second: t("Refunds a second (0: no limit)", "每秒退款笔数（0 为不限）"),
  fee_rate_bp: t("Contracted fee, in basis points", "签约费率（万分之）"),
};

/** For a new account, `when` shows one provider's fields. For an old one, an empty field keeps what it has. */
function credentialFields(names, group, when) {
  const ordered = new Set([...Object.keys(CREDENTIALS).filter((name) => names.includes(name)), ...names]);
  return [...ordered].map((name) => ({
    name: `${group}.${name}`,
    label: [CREDENTIALS[name], " ", el("span.muted", code(name))],
    type: /private_key|public_key$|certificate|pkcs12$/.test(name) ? "long" : "text",
    optional: !when || !CREDENTIALS[name],
    attributes: { spellcheck: "false" },
    when,
  }));
}

function add(providers) {
  return action({
    title: t("Add an account", "添加通道"),
    about: t("Add the provider’s public key or its certificates, as your account has it. Credentials are stored encrypted, and never shown.", "请按账户所用的模式，填写机构公钥或证书。凭据加密保存，不再显示。"),
    fields: [
      { name: "provider", label: t("Provider", "支付机构"), options: OUTSIDE_PROVIDERS },
      { name: "name", label: t("Name", "名称"), value: "main" },
      { ...PRIORITY, value: 0 },
      ...providers.flatMap((each) => credentialFields(each.credentials, each.provider, (values) => values.provider === each.provider)),
      { name: "url", label: t("Gateway URL", "网关地址"), type: "url", optional: true, hint: t("Empty for the provider’s own.", "留空则使用机构的正式地址。") },
    ],
    send: (values) => post(all(), { provider: values.provider, name: values.name, priority: values.priority, url: values.url, credentials: within(values.provider, values) }),
  }, "primary");
}

async function view() {
  const [providers, channels] = await Promise.all([get("/v1/admin/providers"), list({
    path: all(),
    columns: [
      [t("Provider", "支付机构"), (each) => provider(each.provider)],
      [t("Name", "名称"), (each) => link("channels", number(each), each.name)],
      [t("Account", "商户号"), (each) => code(each.payee)],
      [t("Priority", "优先级"), (each) => each.priority, "figure"],
      [t("Status", "状态"), (each) => onOff(each.enabled)],
      [t("Health", "健康状况"), health],
    ],
    open: (each) => href("channels", number(each)),
    none: t("No provider account yet, so this merchant cannot take payments.", "尚未添加支付通道，该商户暂时无法收款。"),
  })]);
  return page({ title, actions: staff("admin") && add(providers.data) }, card(null, channels));
}

async function check(own) {
  const result = await post(`${own}/check`);
  show(t("Check", "检测"), notice(result.works ? "good" : "bad", result.works ? t("The provider takes these credentials. ", "支付机构已接受该凭据。") : t("It does not work. ", "检测未通过。"), result.problem));
}

async function detail(name) {
  const own = all() + name.split("/").map((part) => path`/${part}`).join("");
  const [channel, providers] = await Promise.all([get(own), get("/v1/admin/providers")]);
  const { credentials = [], defaults = {} } = providers.data.find((each) => each.provider === channel.provider) ?? {};
  const edit = (label, fields, changes, style) => staff("admin") && action({
    title: label,
    submit: t("Save", "保存"),
    fields: [...fields, REASON],
    send: (values) => send("PATCH", own, { ...changes(values), reason: values.reason, if_version: channel.version }),
  }, style);
  const setting = ([key]) => edit(t("Change", "修改"),
    [{ name: key, label: LIMITS[key] ?? key, type: "whole", value: channel.tuning[key], optional: true, hint: t("Empty for the provider’s default.", "留空则使用机构默认值。") }],
    (values) => ({ tuning: { [key]: values[key] ?? null } }), "small");
  return page({
    title: `${OUTSIDE_PROVIDERS[channel.provider] ?? channel.provider} · ${channel.name}`,
    status: [onOff(channel.enabled), health(channel)],
    back: title,
    actions: [
      credentials.length > 0 && staff("admin") && button(t("Check", "检测"), () => check(own)),
      credentials.length > 0 && edit(t("Replace credentials", "更换凭据"), credentialFields(credentials, "credentials"), (values) => ({ credentials: within("credentials", values) })),
      edit(t("Edit", "编辑"), [{ ...PRIORITY, value: channel.priority }, { name: "enabled", label: t("Takes payments", "允许收款"), type: "flag", value: channel.enabled }], (values) => edits(channel, values), "primary"),
    ],
  },
  card(null, facts([
    [t("Account", "商户号"), code(channel.payee)],
    [t("Priority", "优先级"), channel.priority],
    [t("Gateway URL", "网关地址"), code(channel.url)],
    [t("Credentials held", "已保存的凭据"), channel.credentials.length > 0 && code(channel.credentials.join(" "))],
  ])),
  card({ title: t("Timeouts and limits", "超时与限额"), about: t("An inner limit that is not below its outer one is refused.", "内层时限必须小于外层时限，否则无法保存。") }, table([
    [t("Setting", "配置项"), ([key]) => [LIMITS[key], el("small.muted", code(key))], "wrap"],
    [t("In force", "当前值"), ([key, value]) => (key in channel.tuning ? badge(count(value), "info") : count(value)), "figure"],
    [t("Provider’s default", "机构默认值"), ([key]) => count(defaults[key]), "figure"],
    ["", setting, "figure"],
  ], Object.entries({ ...channel.table, fee_rate_bp: channel.table.fee_rate_bp }))));
}

export default { id: "channels", title, icon: "M9 3v5M15 3v5M6 8h12v4a6 6 0 0 1-12 0zM12 18v3", shown: staff, view, detail };
