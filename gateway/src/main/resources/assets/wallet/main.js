// Asks for the card every second while the page is in view, and draws whatever has changed.

import { byId, write } from "/assets/till/dom.js";
import { call } from "./api.js";
import { drawCard } from "./card.js";
import { keepFresh, spent, tickets } from "./code.js";
import { drawDevice, forgetDevice, keepUp, keptCard } from "./device.js";
import { drawHistory } from "./history.js";
import { say, switchLanguage, translate } from "./language.js";
import { forget, keep, order, token } from "./link.js";
import { offerOrder, showReceipt } from "./sheet.js";

const POLL_MS = 1000;

/** The card as last drawn with its history, as text. Null until the gateway has answered once. */
let drawn = null;
let unoffered = order && `orders/${order}`;

function shut(why) {
  byId("sheet").close();
  byId("open").hidden = true;
  byId("shut").hidden = false;
  write("why", say(`shut.${why}`));
  write("advice", say(`shut.${why}.advice`));
}

async function draw({ card, results }) {
  if (drawn === null) keep();
  drawn ??= "";
  byId("shut").hidden = true;
  byId("open").hidden = false;
  byId("stale").hidden = true;
  const changed = JSON.stringify(card) !== drawn;
  if (changed) drawCard(card);
  for (const [ticket, receipt] of Object.entries(results)) {
    spent(ticket);
    showReceipt(receipt);
  }
  if (!card.barred) await keepFresh(true);
  await keepUp(card, changed);
  drawDevice(true);
  if (changed && (await drawHistory(card))) drawn = JSON.stringify(card);
}

/** An enrolled browser needs no gateway: it has the card as it last saw it, and signs its own codes. */
async function drawOffline() {
  if (drawn === null && (order || !keptCard())) return shut("offline");
  if (drawn === null) drawCard(keptCard());
  byId("shut").hidden = true;
  byId("open").hidden = byId("stale").hidden = false;
  drawDevice(false);
  await keepFresh(false);
}

/** Resolves to why the page cannot go on, if it cannot. */
async function refresh() {
  const { value, problem } = await call("GET", `card?tickets=${tickets().join("-")}`);
  if (problem?.status === 401) {
    forget();
    // A link that is only out of date, as after a new master key, is given out again. The allowance is still this phone's.
    if (problem.code === "link_revoked") await forgetDevice();
    return "revoked";
  }
  if (!value) return drawOffline();
  if (unoffered) {
    const found = await call("GET", unoffered);
    if (found.problem && found.problem.status !== 429) return "order";
    if (found.value) {
      offerOrder(unoffered, found.value);
      unoffered = null;
    }
  }
  return draw(value);
}

async function follow() {
  const end = document.hidden ? null : await refresh();
  if (end) shut(end);
  else setTimeout(follow, POLL_MS);
}

translate();
byId("language").onclick = switchLanguage;
addEventListener("hashchange", () => location.reload());
// A call on a network that has gone quiet takes seconds to fail, and the holder may be at the till.
if (token && !order && keptCard()) await drawOffline();
if (token) follow();
else shut("none");
