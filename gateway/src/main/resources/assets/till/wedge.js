// A scanner is a keyboard that types a whole code at once. This keeps its keys out of the amount and out of every field.
//
// Keys come in runs, and a run that proves to be a scan is taken back. A key for the amount is also held for a moment,
// so that a scan is never drawn. Runs are judged on the keys' own times, so a busy page cannot split one.

import { BURST_MS, divide, mayHaveStalled, RUN_GAP_MS, startOfScan } from "./scans.js";

/** A scan with no Enter is over after this long. */
const SCAN_GAP_MS = 1500;
/** Some scanners end with two Enters. */
const ECHO_MS = 500;
const MODIFIERS = ["Shift", "CapsLock", "NumLock", "Control", "Alt", "AltGraph", "Meta"];
/** The other keys that a voucher's code needs, without and with Shift. */
const MARKS = { Minus: "-_", Period: ".>", NumpadDecimal: "..", Semicolon: ";:", Slash: "/?", Equal: "=+", Space: "  " };

const isForIme = (event) => event.isComposing || event.keyCode === 229 || event.key === "Process";

/** An input method hides what a key says, but not which key it is. */
function keyOf(event) {
  const { key = "", code = "", shiftKey } = event;
  if (!isForIme(event)) return key.normalize("NFKC").replace("。", ".");
  const [, letter, digit] = /^(?:Key(\w)|(?:Digit|Numpad)(\d))$/.exec(code) ?? [];
  if (letter) return shiftKey ? letter : letter.toLowerCase();
  if (digit) return shiftKey ? ")!@#$%^&*("[digit] : digit;
  return MARKS[code]?.[Number(shiftKey)] ?? (code.replace("Numpad", "") || "Unidentified");
}

/** Returns how to put the field back as it is now. */
function save(field) {
  const { value, selectionStart, selectionEnd } = field;
  return () => {
    if (field.value === value) return;
    field.value = value;
    field.setSelectionRange(selectionStart, selectionEnd);
    field.dispatchEvent(new Event("input"));
  };
}

/**
 * Listens to the whole page. `keypad` takes the keys that no text field has: it has `place()`, `type(text)`, `press(key)`
 * for Enter, Backspace and Escape, and `save()`, which returns how to undo what is typed after it. `onScan` is given each
 * code with `{ entered, doubtful, field }`.
 */
export function listen(keypad, onScan) {
  /** Its `keys`, the `field` and `place` that they were meant for, and once it is a scan, the index of its `start`. */
  let run = null;
  let timer;
  let enteredAt = -Infinity;

  const isScan = () => run?.start >= 0;

  /** A key can be undone once it has been typed. A field types its own, since an input method cannot be held back. */
  function release(keys) {
    for (const key of keys.filter(({ undo }) => !undo)) {
      key.undo = keypad.save();
      keypad.type(key.text);
    }
  }

  function takeBack({ keys, field }, start) {
    if (!field) release(keys.slice(0, start));
    keys[start].undo?.();
    if (!field) return keys.slice(start).forEach((key) => delete key.undo);
    // Leaving the field ends a composition, and keeps the rest of the scan from the input method.
    field.blur();
    keys[start].undo();
  }

  function endRun() {
    clearTimeout(timer);
    const ended = run;
    run = null;
    if (!ended) return;
    if (ended.start < 0) return release(ended.keys);
    const { keys, field, place } = ended;
    const { start, codes, doubtful } = divide(keys, ended.start, place);
    takeBack(ended, field ? Math.min(start, ended.start) : start);
    field?.focus();
    const entered = keys.at(-1).text === "";
    codes.forEach((code, index) => onScan(code, { entered, doubtful: doubtful && index === 0, field }));
  }

  function add(text, at, field) {
    clearTimeout(timer);
    run ??= { keys: [], field, place: field ? "field" : keypad.place(), start: -1 };
    run.keys.push({ text, at, undo: field && !isScan() ? save(field) : undefined });
    if (!isScan() && (run.start = startOfScan(run.keys, run.place)) >= 0) takeBack(run, run.start);
    timer = isScan() ? setTimeout(endRun, SCAN_GAP_MS) : setTimeout(release, BURST_MS, run.keys);
  }

  /** Whether this Enter or Tab is a scanner's. */
  function endsScan(at) {
    if (run && (isScan() || startOfScan([...run.keys, { text: "", at }], run.place) >= 0)) add("", at, run.field);
    else if (run || at - enteredAt >= ECHO_MS) return false;
    enteredAt = at;
    endRun();
    return true;
  }

  function onKey(event) {
    const { target: focused, timeStamp: at } = event;
    const key = keyOf(event);
    if (MODIFIERS.includes(key)) return;
    const field = focused.matches("input:not([type=checkbox])") ? focused : null;
    const gapMs = run ? at - run.keys.at(-1).at : Infinity;
    const patienceMs = isScan() || (run && mayHaveStalled(run.keys)) ? SCAN_GAP_MS : RUN_GAP_MS;
    if (gapMs > patienceMs || (!isScan() && run.field !== field)) endRun();
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey;

    if (plain && key.length === 1 && (key !== " " || run || field)) {
      if (!event.repeat) add(key, at, field);
      if (!field || isScan()) event.preventDefault();
      if (!field && !focused.closest("dialog")) focused.blur();
    } else if (plain && (key === "Enter" || key === "Tab") && endsScan(at)) {
      event.preventDefault();
    } else if (isScan() && gapMs < BURST_MS) {
      // A control character in a code comes as a shortcut or an arrow.
      event.preventDefault();
    } else {
      endRun();
      const ownsKey = key === "Enter" ? focused.matches("button, a, select") : field;
      if (!plain || isForIme(event) || ownsKey || focused.closest("dialog") || (event.repeat && key !== "Backspace")) return;
      if (key === "Enter") focused.blur();
      // The Enter that ends a voucher's code is not the one that charges.
      if (focused.id !== "voucher") keypad.press(key);
    }
  }

  addEventListener("keydown", onKey, true);
  addEventListener("pointerdown", ({ timeStamp }) => (isScan() && Math.abs(timeStamp - run.keys.at(-1).at) < BURST_MS) || endRun(), true);
}
