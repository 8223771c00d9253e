import { net } from "./discounts.js";
import { locale, say } from "./language.js";
import { settings, tell } from "./memory.js";
import { toYuan, YUAN } from "./money.js";

const NOTES_HZ = [784, 1175];
const NOTE_GAP_SECONDS = 0.12;
const RING_SECONDS = 0.5;

let audio = null;

/** A browser keeps a page silent until someone has touched it. */
export const isAsleep = () => audio?.state !== "running";

export function wake() {
  audio ??= new AudioContext();
  audio.onstatechange = () => tell("sound");
  if (isAsleep()) audio.resume();
}

function chime() {
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_GAP_SECONDS;
    const note = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.4, start).exponentialRampToValueAtTime(0.001, start + RING_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + RING_SECONDS);
  });
}

export function announce(record) {
  const { currency, provider } = record;
  // A note that waited for a touch would ring in the middle of some later sale.
  if (audio && navigator.userActivation?.hasBeenActive !== false) chime();
  if (settings.voice && window.speechSynthesis) {
    const number = Number(toYuan(net(record), currency));
    const name = new Intl.DisplayNames(locale(), { type: "currency" }).of(currency);
    const slots = { provider: say(provider), number, name };
    const words = new SpeechSynthesisUtterance(say(currency === YUAN ? "spoken" : "spokenForeign", slots));
    words.lang = locale();
    speechSynthesis.speak(words);
  }
}
