// Shows the demo's time, and moves it ahead.

import { call } from "/assets/till/api.js";
import { byId, element } from "/assets/till/dom.js";
import { locale, say } from "/assets/till/language.js";
import { tell } from "/assets/till/memory.js";

const PATH = "/demo/clock";
const PATIENCE_MS = 120_000;
const READ_EVERY_MS = 10_000;
const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const BEIJING = 8 * HOUR;
/** Bills come, and settlement runs, at 10:00. */
const AFTER_SETTLEMENT = 10.5 * HOUR;

/** How far the demo's time is from this browser's. Null until the demo has told it. */
let skewMs = null;
let offsetSeconds = 0;
let moving = false;

export const demoNow = () => Date.now() + (skewMs ?? 0);

const MOVES = {
  minute: () => MINUTE,
  hour: () => HOUR,
  day: () => DAY,
  morning: () => DAY - ((Math.floor(demoNow() / 1000) + BEIJING) % DAY) + AFTER_SETTLEMENT,
};

function standing() {
  if (moving) return say("clockMoving");
  if (!offsetSeconds) return say("clockReal");
  const [days, hours, minutes] = [offsetSeconds / DAY, (offsetSeconds % DAY) / HOUR, (offsetSeconds % HOUR) / MINUTE].map(Math.floor);
  return say("clockAhead", { days, hours, minutes });
}

function drawTime() {
  const style = { timeZone: "Asia/Shanghai", dateStyle: "full", timeStyle: "medium" };
  byId("demo-time").textContent = skewMs === null ? "—" : new Date(demoNow()).toLocaleString(locale(), style);
}

export function drawClock() {
  drawTime();
  byId("clock-standing").textContent = standing();
  for (const button of byId("clock-moves").children) button.disabled = moving;
}

function take({ value }) {
  // A reading from before a move may arrive after it.
  if (!value || value.offset_seconds < offsetSeconds) return;
  const moved = value.offset_seconds !== offsetSeconds;
  skewMs = Date.parse(value.now) - Date.now();
  offsetSeconds = value.offset_seconds;
  drawClock();
  if (moved) tell("clock");
}

/** A call or another tab may have moved the clock. */
export const readClock = async () => moving || take(await call(PATH, { quiet: true }));

async function advance(seconds) {
  moving = true;
  drawClock();
  const answer = await call(PATH, { body: { seconds }, patienceMs: PATIENCE_MS });
  moving = false;
  if (!answer.value?.jobs_done) tell("notice", { text: say(answer.value ? "clockBusy" : "clockFailed") });
  take(answer);
  drawClock();
}

export function buildClock() {
  const buttons = Object.entries(MOVES).map(([name, seconds]) => {
    const button = element("button", { id: `advance-${name}`, class: "button", "data-text": `advance.${name}` });
    button.onclick = () => advance(seconds());
    return button;
  });
  setInterval(drawTime, 1000);
  setInterval(() => document.hidden || readClock(), READ_EVERY_MS);
  return element(
    "section",
    { id: "clock", class: "card" },
    element("div", {}, element("h2", { class: "caption", "data-text": "clock" }), element("time", { id: "demo-time" })),
    element("p", { id: "clock-standing", class: "muted", role: "status" }),
    element("div", { id: "clock-moves" }, ...buttons),
  );
}
