// The banner that says, before a sale is rung up, what the gateway has paused.

import { PROVIDER_TITLES } from "../providers.js";
import { call } from "./api.js";
import { byId, write } from "./dom.js";
import { locale, say } from "./language.js";
import { news, settings } from "./memory.js";
import { price } from "./money.js";

const ASK_EVERY_MS = 10_000;
const WALLETS = Object.keys(PROVIDER_TITLES);

let service = { level: 0 };

function words({ level, large_amount, main_channels }) {
  if (level === 0) return [];
  if (level === 1 || level === 4) return [say(`level.${level}`)];
  const paused = WALLETS.filter((wallet) => !main_channels.includes(wallet)).map((wallet) => say(wallet));
  return [
    level === 3 && say("level.3"),
    say("level.2", { price: price(large_amount) }),
    paused.length > 0 && say("level.wallets", { wallets: new Intl.ListFormat(locale()).format(paused) }),
  ];
}

function draw() {
  write("level", words(service).filter(Boolean).join(" "));
  byId("level").hidden = service.level === 0;
}

async function ask() {
  const { value } = settings.key ? await call("/v1/service-level", { quiet: true }) : {};
  service = value ?? service;
  draw();
}

export function followLevel() {
  news.addEventListener("settings", ask);
  news.addEventListener("shed", ask);
  setInterval(ask, ASK_EVERY_MS);
}
