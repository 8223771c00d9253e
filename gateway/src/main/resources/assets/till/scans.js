// Tells a scanner's keys from the cashier's, by their pace and by what they spell. It touches nothing.
//
// A key is `{ text, at }`. The Enter or Tab that ends a code is a key with no text.

import { PAY_CODE } from "../providers.js";

/** Fingers can roll over two keys this close together, but not over three, or four of a word. */
const TIGHT_MS = 35;
/** Nor do they keep this pace up for five keys. */
export const BURST_MS = 60;
/** The slowest scanner leaves less than this between its keys. */
export const RUN_GAP_MS = 300;

export const isPayCode = (text) => PAY_CODE.test(text);
const textOf = (keys) => keys.map(({ text }) => text).join("");

const gapBefore = (keys, index) => (index > 0 ? keys[index].at - keys[index - 1].at : Infinity);
/** Where the keys begin that end the run with no pause of this length. */
const lastStretch = (keys, pauseMs) => keys.findLastIndex((_, index) => gapBefore(keys, index) >= pauseMs);
const startsBurst = (keys, index) => index + 2 < keys.length && [1, 2].every((next) => gapBefore(keys, index + next) < BURST_MS);
const hasTightPair = (keys) => keys.some((_, index) => gapBefore(keys, index) < TIGHT_MS);

/** Whether the last two keys may be the start of a scan that has stalled. */
export const mayHaveStalled = (keys) => hasTightPair(keys.slice(-2));

function hasScannersPace(keys, inField) {
  const entered = keys.at(-1).text === "";
  const tight = keys.slice(lastStretch(keys, TIGHT_MS));
  // Some keypads have a key for two or three zeros.
  if (/^0{2,3}$/.test(textOf(tight)) && !entered) return false;
  if (entered && tight.length === keys.length) return true;
  return tight.length >= (inField && !entered ? 4 : 3) || keys.length - lastStretch(keys, BURST_MS) >= 5;
}

/**
 * Where a scan has begun, or -1 while the keys may all be typing. A scanner as slow as a hand is known by what it spells.
 * `place` is where the keys would go: a text "field", the "amount", or a pay "code" that is being keyed in.
 */
export function startOfScan(keys, place) {
  const start = lastStretch(keys, RUN_GAP_MS);
  if (hasScannersPace(keys, place === "field")) return place === "field" ? lastStretch(keys, BURST_MS) : start;
  const text = textOf(keys.slice(start));
  if (place === "field") return /\d{16}$/.test(text) ? keys.findLastIndex((key) => !/\d/.test(key.text)) + 1 : -1;
  return /[^\d.]/.test(text) || (place === "amount" && /\d{7}|.{10}/.test(text)) ? start : -1;
}

/**
 * Parts a run that has ended in a scan. The keys before `start` were typed, and the rest spell `codes`. It is `doubtful`
 * if nobody can tell whether a key before the scan was typed, or was the scan's own and came early.
 */
export function divide(keys, seenAt, place) {
  const codeFrom = (start, end) => textOf(keys.slice(start, end));
  const starts = keys.map((_, index) => index).filter((index) => gapBefore(keys, index) >= BURST_MS);
  const burst = starts.find((index) => index >= seenAt && startsBurst(keys, index)) ?? seenAt;
  // Typed digits and a pay code can spell another pay code, so the shortest counts.
  const start = starts.findLast((index) => index <= burst && isPayCode(codeFrom(index))) ?? burst;
  const before = keys.slice(0, start);
  if (place !== "field" && /[^\d.]/.test(textOf(before))) return { start: seenAt, codes: [codeFrom(seenAt)] };
  if (isPayCode(codeFrom(start))) {
    // A scan that stalled after its first keys can leave a rest that is a pay code too.
    const stalled = starts.some((index) => index < start && isPayCode(codeFrom(index)) && mayHaveStalled(keys.slice(index, start)));
    return { start, codes: [codeFrom(start)], doubtful: stalled && place === "amount" };
  }

  // A code with no Enter can be followed at once by the pay code.
  const last = lastStretch(keys, RUN_GAP_MS);
  const codes = last > start && isPayCode(codeFrom(last)) ? [codeFrom(start, last), codeFrom(last)] : [codeFrom(start)];
  const close = start > 0 && gapBefore(keys, start) < RUN_GAP_MS;
  const doubtful = close ? before.length === 1 || mayHaveStalled(before) : start > 0 && /^\d+$/.test(codes[0]);
  return { start, codes, doubtful: doubtful && place === "amount" };
}
