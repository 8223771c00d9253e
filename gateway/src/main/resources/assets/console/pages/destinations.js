import { REASON, action, badge, button, card, code, count, el, get, notice, onOff, path, post, secret, send, staff, t, table, time, toast } from "../kit.js";
import { ALERT_NAMES, alertsPage } from "./alerts.js";
import { edits } from "./edits.js";

const ALL = "/v1/admin/alert-destinations";

const FORMATS = { dingtalk: t("DingTalk", "钉钉"), wecom: t("WeCom", "企业微信"), feishu: t("Feishu", "飞书"), standard: t("Standard webhook", "标准 Webhook") };

const signs = ({ format }) => format === "dingtalk" || format === "feishu";
const SECRET = { name: "secret", label: t("The bot’s signing secret", "机器人加签密钥"), type: "password", optional: true };

const kindFields = (kinds = []) => [
  { name: "all", label: t("Every kind of alert", "接收全部类型的告警"), type: "flag", value: !kinds.length },
  { name: "kinds", label: t("Kinds", "告警类型"), type: "several", options: ALERT_NAMES, value: kinds, when: ({ all }) => !all },
];

const NEW_DESTINATION = {
  title: t("Add a destination", "添加接收方"),
  fields: [
    { name: "name", label: t("Name", "名称"), hint: t("Letters and digits, such as ops.", "由字母和数字组成，如 ops。"), half: true },
    { name: "format", label: t("Format", "类型"), options: FORMATS, half: true },
    { name: "url", label: "URL", type: "url", hint: t("Stored encrypted. Only its host is shown again.", "加密保存，之后只显示域名。") },
    { ...SECRET, when: signs },
    ...kindFields(),
  ],
  send: ({ all, ...values }) => post(ALL, values),
  done: (destination) => destination.format === "standard" && (secret(t("Its signing secret, shown only now", "签名密钥（仅显示一次）"), destination.secret)
    ?? notice("warn", t("An earlier try added it, and its secret is not shown again. Remove it, and add it again.", "上一次提交已添加该接收方，签名密钥不再显示。请删除后重新添加。"))),
};

function actions(destination) {
  const own = ALL + path`/${destination.name}`;
  const kept = { hint: t("Empty keeps the present one.", "留空则保持不变。"), optional: true };
  return [
    destination.enabled && button(t("Test", "测试"), () => post(`${own}/test`).then(() => toast(t("A test message is on its way.", "测试消息已发出。"))), "small"),
    action({
      title: t("Edit", "编辑"),
      submit: t("Save", "保存"),
      fields: [
        { name: "url", label: "URL", type: "url", ...kept },
        signs(destination) && { ...SECRET, ...kept },
        ...kindFields(destination.kinds),
        { name: "enabled", label: t("Enabled", "启用"), type: "flag", value: destination.enabled },
        REASON,
      ],
      send: ({ all, ...values }) => send("PATCH", own, edits(destination, values)),
    }, "small"),
    action({
      title: t("Remove", "删除"),
      about: t(`${destination.name} gets no more alerts.`, `${destination.name} 将不再收到告警。`),
      danger: true,
      fields: [REASON],
      send: (values) => send("DELETE", own, { ...values, if_version: destination.version }),
    }, "small"),
  ];
}

async function view() {
  const { data } = await get(ALL);
  return alertsPage({ liveMs: 3000, actions: staff("admin") && action(NEW_DESTINATION, "primary") }, card(null, table([
    [t("Name", "名称"), (each) => [el("b", each.name), el("small.muted", FORMATS[each.format], " · ", code(each.origin))], "wrap"],
    [t("Status", "状态"), (each) => (each.enabled && each.failures ? [badge(t("Failing", "发送失败"), "bad"), el("small.muted", each.last_error)] : onOff(each.enabled)), "wrap"],
    [t("Gets", "告警类型"), (each) => each.kinds.map((kind) => ALERT_NAMES[kind] ?? kind).join(t(", ", "、")) || t("Everything", "全部"), "wrap"],
    [t("Waiting", "待发送"), (each) => count(each.waiting), "figure"],
    [t("Last sent", "最近发送"), (each) => time(each.last_sent_at)],
    staff("admin") && ["", actions, "figure"],
  ], data, { none: t("Alerts go nowhere yet. They can go to a DingTalk, WeCom or Feishu bot, or to a webhook.", "告警尚未发往任何地方。可发往钉钉、企业微信、飞书机器人或 Webhook。") })));
}

export default { id: "destinations", under: "alerts", shown: staff, everyMerchant: true, view };
