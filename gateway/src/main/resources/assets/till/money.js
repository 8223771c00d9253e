// Amounts are text while they are typed and whole fen afterwards. No fraction is ever computed.

const AMOUNT = /^(0|[1-9]\d{0,5})(\.\d{0,2})?$/;

/** The typed amount after one more key. A key that would spoil it changes nothing. */
export function withKey(typed, key) {
  const next = (typed + key).replace(/^\./, "0.").replace(/^0(?=\d)/, "");
  return AMOUNT.test(next) ? next : typed;
}

export function toFen(typed) {
  const [whole, fraction = ""] = typed.split(".");
  return Number(whole + fraction.padEnd(2, "0"));
}

export function toYuan(fen) {
  return String(fen).padStart(3, "0").replace(/\d\d$/, ".$&");
}

export function price(fen) {
  return "¥" + toYuan(fen).replace(/\B(?=(\d{3})+\.)/g, ",");
}
