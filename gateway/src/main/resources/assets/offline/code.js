// The signed pay code, as the phone makes it and the till reads it. docs/offline.md has the layout.

const CURVE = { name: "ECDSA", namedCurve: "P-256" };
const SCHEME = { name: "ECDSA", hash: "SHA-256" };
const NUMBER_DIGITS = 155;
const LAYOUT = /^((89(\d{12})\d{9}(\d{5})(\d{9})(\d{9})(\d{10})(\d{155}))(\d{155})((\d{10})\d{6}))(\d{155})$/;

export const CODE_DIGITS = 537;
export const isSigned = (text) => LAYOUT.test(text);

const ascii = (text) => new TextEncoder().encode(text);
const hexOf = (buffer) => Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");
const digitsOf = (buffer) => String(BigInt(`0x${hexOf(buffer)}`)).padStart(NUMBER_DIGITS, "0");
const bytesOf = (digits) => Uint8Array.from(BigInt(digits).toString(16).padStart(128, "0").match(/../g), (pair) => parseInt(pair, 16));
const verifies = (key, text, signature) => crypto.subtle.verify(SCHEME, key, bytesOf(signature), ascii(text));

export function randomDigits(length) {
  const [number] = crypto.getRandomValues(new BigUint64Array(1));
  return String(number).padStart(length, "0").slice(-length);
}

/** No script can read the private key, this page's own included. */
export async function newKey() {
  const { privateKey, publicKey } = await crypto.subtle.generateKey(CURVE, false, ["sign"]);
  const info = await crypto.subtle.exportKey("spki", publicKey);
  return { privateKey, publicKey: btoa(String.fromCharCode(...new Uint8Array(info))) };
}

export async function sign(privateKey, certificate, nowMs) {
  const text = certificate + Math.floor(nowMs / 1000) + randomDigits(6);
  return text + digitsOf(await crypto.subtle.sign(SCHEME, privateKey, ascii(text)));
}

/** What a code claims. `id` names it among all codes, and cannot spend it. */
export function read(code) {
  const [, , , deviceNo, currency, paymentLimit, allowance, expiry, , , stamp, time] = code.match(LAYOUT);
  return {
    id: deviceNo + stamp,
    deviceNo,
    currency: Number(currency).toString(36).toUpperCase(),
    paymentLimit: Number(paymentLimit),
    allowance: Number(allowance),
    expiresAt: expiry * 1000,
    signedAt: time * 1000,
  };
}

/** Whether the merchant certified the code's key, and that key signed the code. */
export async function isGenuine(code, issuerKey) {
  const [, signed, terms, , , , , , point, certification, , , signature] = code.match(LAYOUT);
  const info = Uint8Array.from(atob(issuerKey), (character) => character.charCodeAt(0));
  const certifyingKey = await crypto.subtle.importKey("spki", info, CURVE, false, ["verify"]);
  if (!(await verifies(certifyingKey, terms, certification))) return false;
  const device = await crypto.subtle.importKey("raw", Uint8Array.of(4, ...bytesOf(point)), CURVE, false, ["verify"]);
  return verifies(device, signed, signature);
}
