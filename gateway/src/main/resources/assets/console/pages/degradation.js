// The degradation levels as a ladder: what each level does, who set the present one, and what the controller sees.

import { action, badge, card, code, count, el, facts, t, table, time } from "../kit.js";
import { actor, inWords } from "./rules.js";
import { WHY_AND_HOW_LONG, mayChange, setSwitch } from "./switch-form.js";
import { LEVELS } from "./traffic.js";

const STRAINS = { saturation: t("Saturated", "已饱和"), latency: t("Slow", "延迟过高"), unknown_outcomes: t("Unknown outcomes", "未知结果过多"), stall: t("Stalled", "已停滞") };

/** Each level's name and effect, from the normal state upwards. `value(name)` is a switch's, in words. */
const levels = (value) => [
  [LEVELS[0], t("Everything is taken.", "全部交易正常受理。")],
  [t("Marketing off", "关闭营销"), t("Vouchers and promotions are refused. Payments at full price go on.", "暂停代金券和促销，原价支付不受影响。")],
  [t("Limited intake", "拒绝大额与他行"), t(`Payments over ${value("large_amount")}, or outside the merchant’s main channels, are turned away.`, `拒绝超过 ${value("large_amount")} 或不属于商户主要渠道的交易。`)],
  [t("Queue", "排队"), t(`New payments wait their turn, for up to ${value("queue_wait_ms")}, and are told their place.`, `新交易排队并获知位次，最多等待 ${value("queue_wait_ms")}。`)],
  [t("Payments paused", "暂停收款"), t("No new payment is taken.", "不再受理任何新交易。")],
];

function move(level, to, [name, effect]) {
  const up = to > level.value;
  return action({
    title: to === 0 ? t("Back to normal", "恢复正常") : up ? t(`Up to level ${to}`, `升至 ${to} 级`) : t(`Down to level ${to}`, `降至 ${to} 级`),
    about: [name, t(". ", "："), effect, to > 0 && t(" This is for every merchant. The controller leaves your level alone until you go back to normal, or it expires.", "对所有商户生效。在恢复正常或到期之前，控制器不会改动您设定的级别。")].filter(Boolean).join(""),
    danger: up,
    fields: to === 0 ? WHY_AND_HOW_LONG.slice(0, 1) : WHY_AND_HOW_LONG,
    send: (values) => setSwitch(level, to, values),
  });
}

function ladder(level, all) {
  const rung = (step, number) => el("li", { "data-colour": ["good", "warn", "warn", "bad", "bad"][number], class: number > 0 && number < level.value ? "passed" : null, "aria-current": number === level.value && "step" },
    el("header", el("span.rung", number), el("b", step[0])),
    el("p.muted", step[1]),
    number === level.value ? el("strong", t("Now", "当前")) : Math.abs(number - level.value) === 1 && mayChange(level.name) ? move(level, number, step) : number > 0 && number < level.value && el("strong", t("Also in force", "同时生效")));
  return el("ol.ladder", all.map(rung));
}

function controllerState({ controller, held_by }) {
  if (!controller) return [badge(t("Off", "已关闭"), "bad"), t(" Only people move the level.", " 仅可人工调整。")];
  return held_by ? [badge(t("Standing by", "待命中"), "warn"), t(` ${actor(held_by)} holds the level.`, ` 级别由 ${actor(held_by)} 锁定。`)] : badge(t("In charge", "自动控制中"), "good");
}

const NODE_COLUMNS = [
  [t("Node", "节点"), ({ node }) => code(node)],
  [t("Strain", "压力"), ({ strain, pushing_seconds }) => (strain ? [badge(STRAINS[strain], "bad"), ` ${count(pushing_seconds)} s`] : badge(t("Calm", "平稳"), "good"))],
  [t("Offered a second", "每秒请求"), ({ pressure }) => count(pressure.offered), "figure"],
  [t("Waiting", "等待中"), ({ pressure }) => count(pressure.crowd), "figure"],
  [t("Slow", "过慢"), ({ pressure }) => count(pressure.slow), "figure"],
  [t("Found it full", "队满被拒"), ({ pressure }) => count(pressure.refused), "figure"],
  [t("Unknown", "结果未知"), ({ pressure }) => `${pressure.unknown_percent}%`, "figure"],
];

export function degradationCard(degradation, switches) {
  const named = (name) => switches.find((each) => each.name === name && !each.merchant);
  const level = named("degradation");
  return card({
    title: t("Degradation", "四级降级"),
    about: t("One level at a time. At every level, repeats, queries, callbacks, reversals and webhooks go on.", "只能逐级升降。任何级别下，重复请求、查询、回调、撤销和通知都照常处理。"),
  },
  ladder(level, levels((name) => inWords(name, named(name).value))),
  facts([
    [t("Controller", "自动控制器"), controllerState(degradation)],
    [t("Last moved by", "最近调整"), level.set_by && `${actor(level.set_by)} · ${time(level.set_at)}`],
    [t("Why", "原因"), level.reason],
    [t("Goes back at", "自动恢复时间"), time(level.revert_at)],
  ]),
  degradation.nodes.length > 0 && table(NODE_COLUMNS, degradation.nodes));
}
