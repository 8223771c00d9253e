import { REASON, action, ask, badge, button, card, el, get, href, merchantName, page, send, session, staff, t, table, time } from "../kit.js";
import { degradationCard } from "./degradation.js";
import { SWITCH_ORDER, aboutSwitch, actor, differences, inWords, isRecord } from "./rules.js";
import { mayChange, setSwitch, switchPath, valueForm, whyAndHowLong } from "./switch-form.js";
import { LEVELS } from "./traffic.js";

const title = t("Switches", "开关");

const offNormal = (each) => differences(each.normal, each.value).length > 0;
const whose = (each) => (each.merchant ? t(`For ${merchantName(each.merchant)} alone`, `仅对 ${merchantName(each.merchant)} 生效`) : t("For the whole gateway", "对整个网关生效"));

function edit(shown) {
  const { label, description } = aboutSwitch(shown);
  const { fields, valueOf } = valueForm(shown);
  ask({
    title: label,
    about: el("p.muted", el("b", whose(shown)), t(". ", "。"), description),
    submit: t("Save", "保存"),
    fields: [...fields, ...whyAndHowLong(shown)],
    send: (values) => setSwitch(shown, valueOf(values), values),
  });
}

function actions(each, all) {
  const merchant = session.merchant?.id;
  const hasOwn = all.some((other) => other.name === each.name && other.merchant === merchant);
  return mayChange(each.name) && [
    (each.merchant || offNormal(each)) && action({
      title: t("Reset", "恢复"),
      about: `${aboutSwitch(each).label} → ${inWords(each.name, each.normal)}`,
      fields: [REASON],
      send: (values) => send("DELETE", switchPath(each), { ...values, if_version: each.version }),
    }, "small"),
    each.per_merchant && !each.merchant && merchant && !hasOwn && button(t("For this merchant", "仅当前商户"), async () => edit(await get(switchPath({ ...each, merchant }))), "small quiet"),
    button(t("Change", "修改"), () => edit(each), "small"),
  ];
}

/** A value of several parts has a line for each. */
function lines({ name }, value) {
  const parts = isRecord(value) ? Object.entries(value) : [];
  return parts.length > 1 ? parts.map((part) => el("div", inWords(name, Object.fromEntries([part])))) : inWords(name, value);
}

function now(each) {
  if (!each.merchant && !offNormal(each)) return lines(each, each.value);
  return [
    el("div.off-normal", lines(each, each.value)),
    el("small.muted", actor(each.set_by), " · ", time(each.set_at)),
    el("small.muted", each.reason),
    each.revert_at && el("small.muted", t("Until ", "有效至 "), time(each.revert_at)),
  ];
}

function named(each) {
  const { label, description } = aboutSwitch(each);
  return [el("a", { href: href("changes", null, { rule: each.name }) }, label), el("small.muted", each.merchant ? el("b", whose(each)) : description)];
}

export const SWITCH_COLUMNS = [
  [t("Switch", "开关"), named, "wrap"],
  [t("Now", "当前值"), now, "wrap"],
  [t("Normal", "正常值"), (each) => el("span.muted", lines(each, each.normal)), "wrap"],
];

async function view() {
  const [degradation, { data: all }] = await Promise.all([get("/v1/admin/retreat"), get("/v1/admin/switches")]);
  const place = ({ name }) => (SWITCH_ORDER.includes(name) ? SWITCH_ORDER.indexOf(name) : SWITCH_ORDER.length);
  const others = all.filter(({ name }) => name !== "degradation").sort((a, b) => place(a) - place(b) || a.name.localeCompare(b.name));
  const off = others.filter(offNormal).length;
  return page({
    title,
    status: [badge(LEVELS[degradation.level], degradation.level === 0 ? "good" : degradation.level > 2 ? "bad" : "warn"), off > 0 && badge(t(`${off} off normal`, `${off} 项偏离正常值`), "warn")],
    about: t("Every node follows a change within a second, and each change is on record.", "变更在一秒内同步到所有节点，并写入变更记录。"),
    liveMs: 3000,
  },
  degradationCard(degradation, all),
  [...Map.groupBy(others, (each) => aboutSwitch(each).group)].map(([group, members]) =>
    el("div.switches", card(group, table([...SWITCH_COLUMNS, members.some(({ name }) => mayChange(name)) && ["", (each) => actions(each, all), "figure"]], members)))));
}

export default { id: "switches", title, icon: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z", shown: staff, everyMerchant: true, view };
