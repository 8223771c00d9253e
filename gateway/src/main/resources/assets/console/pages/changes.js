import { REASON, action, card, code, el, facts, get, go, href, link, list, merchantFilter, notice, page, path, post, staff, t, table, time } from "../kit.js";
import { actor, differences, inWords, isSwitch, owner, ruleCell, ruleName, summary } from "./rules.js";

const title = t("Changes", "变更记录");

/** The kinds of rule that the API never takes back. */
const FINAL = /^(key|merchant|user|credentials|exchange_rates|sanctions_list|peer_key|master_key|offline_key|redaction)(\/|$)/;

const address = (change) => href("changes", change.id);

const COLUMNS = [
  [t("When", "时间"), (change) => [time(change.at), el("small.muted", `#${change.id}`)]],
  [t("Rule", "规则"), (change) => ruleCell(change.rule, change.merchant, address(change)), "wrap"],
  [t("Change", "变更内容"), (change) => [summary(change), change.revert_at && el("small.muted", t("Until ", "有效至 "), time(change.revert_at))], "wrap"],
  [t("Who", "操作人"), (change) => actor(change.actor), "wrap"],
  [t("Why", "原因"), (change) => [change.reason, change.alert && el("small", alertLink(change.alert, t("On an alert", "关联告警")))], "wrap"],
];

export const changesTable = (changes, none) => table(COLUMNS, changes, { open: address, none });

/** An alert may be another system's. */
const alertLink = (id, text) => (id.startsWith("alr_") ? link("alerts", id, text) : code(id));

async function view() {
  return page({ title, about: t("Every change of a rule: who, when, from what, to what and why. Nobody can edit this record.", "每次规则变更的人员、时间、前后内容与原因。记录不可修改。") }, card(null, await list({
    path: "/v1/admin/changes",
    filters: [merchantFilter(), { name: "rule", label: t("Rule’s id", "规则标识") }, { name: "actor", label: t("User", "操作人") }, { name: "alert", label: t("Alert", "告警编号") }],
    query: ({ actor: who, ...rest }) => ({ ...rest, actor: !who || /^(controller|expiry)$| /.test(who) ? who : `user ${who}` }),
    columns: COLUMNS,
    open: address,
  })));
}

/** `earlier` is the change before it. */
const revert = (change, earlier) => action({
  title: t("Revert", "回退"),
  about: el("div.stack", el("p.muted", t("This makes a new change, which takes this one back.", "将新增一条变更，以撤回本次变更。")), el("div", summary({ ...change, from: change.to, to: change.from })),
    earlier?.revert_at && notice("info", Date.parse(earlier.revert_at) > Date.now()
      ? t(`That value is temporary, and still ends at ${time(earlier.revert_at)}.`, `该值为临时值，仍将于 ${time(earlier.revert_at)} 到期。`)
      : t("That value was temporary and has expired, so the lasting value comes back in its place.", "该值为临时值且已到期，将改为恢复其之前的长期值。"))),
  danger: true,
  fields: [REASON],
  send: (values) => post(`/v1/admin/changes/${change.id}/revert`, values),
  done: (undoing) => go("changes", undoing.id),
});

async function detail(id) {
  const change = await get(path`/v1/admin/changes/${id}`);
  const sameRule = { rule: change.rule, merchant: change.merchant ?? 0 };
  const [latest, earlier] = (await get("/v1/admin/changes", { ...sameRule, limit: 2 })).data;
  const stands = latest.id === change.id;
  const [what, which] = ruleName(change.rule);
  const parts = differences(change.from, change.to);
  return page({
    title: `#${change.id} · ${what}`,
    about: [owner(change.merchant), which && ` · ${which}`],
    back: title,
    actions: [
      el("a.button", { href: href("changes", null, sameRule) }, t("This rule’s history", "该规则的历史")),
      isSwitch(change.rule) && el("a.button", { href: href("switches") }, t("Switches", "开关")),
      stands && staff("admin") && !FINAL.test(change.rule) && change.actor !== "expiry" && revert(change, earlier),
    ],
  },
  !stands && notice("plain", latest.undoes === change.id ? t("It was taken back by ", "本次变更已被撤回，见 ") : t("The rule has changed since. Its latest change is ", "该规则之后又有变更，最新一次为 "), link("changes", latest.id, `#${latest.id}`)),
  stands && change.revert_at && notice("info", t(`It goes back by itself at ${time(change.revert_at)}.`, `将于 ${time(change.revert_at)} 自动恢复。`)),
  card(null, facts([
    [t("Who", "操作人"), actor(change.actor)],
    [t("When", "时间"), time(change.at)],
    [t("Why", "原因"), change.reason],
    [t("Alert", "关联告警"), change.alert && alertLink(change.alert)],
    [t("Takes back", "撤回的变更"), link("changes", change.undoes, `#${change.undoes}`)],
    [t("Rule’s id", "规则标识"), code(change.rule)],
    [t("Hash", "哈希"), code(change.hash)],
  ])),
  card({ title: t("What changed", "变更内容"), about: JSON.stringify(parts).includes("****") && t("A secret shows as **** and a short fingerprint.", "密钥以 **** 加简短指纹显示。") }, table([
    [t("Field", "字段"), ({ field }) => field || what, "wrap"],
    [t("From", "变更前"), ({ from }) => from != null && el("span.was", inWords(change.rule, from)), "wrap"],
    [t("To", "变更后"), ({ to }) => to != null && el("b", inWords(change.rule, to)), "wrap"],
  ], parts, { none: t("The value stayed as it was.", "数值未变。") })));
}

export default { id: "changes", title, icon: "M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4l3 2", shown: staff, everyMerchant: true, view, detail };
