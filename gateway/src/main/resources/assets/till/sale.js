import { call, pause, paymentPath } from "./api.js";
import { discountsOf } from "./discounts.js";
import { forget, randomText, recall, remember, settings, tell } from "./memory.js";
import { mayBeOffline, tryOffline } from "./offline.js";

/** A wallet changes its code every minute, and by then the payer may have paid some other way. */
const REPEAT_FOR_MS = 60_000;
const PAUSE_MS = 1000;
const WAIT_SECONDS = 20;
const POLLS_BEFORE_UNRECORDED = 3;

const POLLED = ["sending", "held"];
const STATUS_OF_PHASE = { paid: "paid", failed: "failed", closed: "closed", rejected: "failed" };
const UNSENT = ["checking", "refused"];

export const newOrderNo = () => `T${new Date().toISOString().slice(2, 10).replaceAll("-", "")}-${randomText(10)}`;

export function recordOf(payment) {
  const { order_no, amount, currency, subject, credit, terminal, store, status, provider, paid_at, accepted_at } = payment;
  const at = Date.parse(paid_at ?? accepted_at);
  const discounts = discountsOf(payment);
  return { order_no, amount, currency, subject, credit, discounts, terminal, store, status, provider, at, attemptsExpected: 0 };
}

/**
 * One order number, followed until the gateway says how it ended. Its `phase` is one of:
 *
 *   checking                 nothing is sent or stored until it is known whether the gateway is there
 *   iou, rejected            taken offline and waiting to be uploaded, or turned down when it was
 *   sending, qr              under way
 *   confirming, cancelling   the outcome is unknown
 *   unrecorded               the gateway has not seen the request, which may yet arrive
 *   held, cleared            nothing was sent: a person is checking the payer, or has let the sale go on
 *   refused                  the gateway turned the request away; `problem` says why
 *   paid, failed, closed     on the gateway's word alone
 *
 * The record's `extras` are the request's `voucher_code`, `payer`, `payer_ref` and `another_sale`. Every request under the
 * number must have the same, so they are stored with it, and dropped as soon as no request needs them. A sale from
 * elsewhere has none, and nor has one that a till of release 0.1.0 left here.
 */
export class Sale {
  /** The gateway's latest word, if it has given one. */
  payment = null;
  problem = null;
  unreachable = false;
  onScreen = false;
  /** Sends a request that was refused with `sale_open` again, as another sale. */
  insist = null;

  #job = new AbortController();
  #onChange;
  /** Why the latest request was turned away, if an earlier one may still arrive. */
  #refusal = null;

  constructor(record, onChange) {
    this.record = record;
    this.phase = record.status === "paid" || record.status === "closed" ? record.status : "confirming";
    if (record.iou && record.status !== "paid") this.phase = record.rejection ? "rejected" : "iou";
    this.#onChange = onChange;
  }

  static ringUp(amount, subject, credit, onChange) {
    const { terminal, store, currency } = settings;
    const record = { order_no: newOrderNo(), amount, currency, subject, credit, terminal, store: store || null, at: Date.now() };
    return new Sale(record, onChange);
  }

  get isOver() {
    return ["paid", "closed", "iou", "rejected"].includes(this.phase);
  }

  /** A code is safe in these phases because it goes under the same number, which is charged once at most. */
  get takesCode() {
    return ["failed", "refused", "unrecorded", "cleared"].includes(this.phase) && !this.lostItsTerms;
  }

  /** Neither this browser nor the gateway knows whether it had a voucher, so a scan might charge more than was shown. */
  get lostItsTerms() {
    return this.phase === "unrecorded" && !this.record.extras && !this.payment;
  }

  /** Once a request may have arrived, the next must be like it. */
  get isFixed() {
    return Boolean(this.record.status && this.record.extras);
  }

  /** Only while the gateway has sent nothing under this number. */
  get takesQr() {
    return this.phase === "cleared" || (!this.record.status && this.phase !== "checking");
  }

  /** `means` holds `pay_code` or `provider`, and is never stored. `shown` has the `extras` and `discounts` on screen. */
  async pay(means, shown) {
    if (!this.record.status) Object.assign(this.record, shown);
    return this.#start({ ...(this.record.extras ?? shown.extras), ...means });
  }

  async #start(means) {
    // Once anything may have reached the gateway under this number, only the gateway can end the sale.
    if (this.record.status || !mayBeOffline(means)) return this.#send(means);
    this.#newJob();
    this.#enter("checking");
    const { online, problem } = await tryOffline(this.record, means);
    if (online) return this.#send(means);
    if (problem) return this.#refuse(problem, means);
    Object.assign(this.record, { iou: true, provider: "wallet" });
    this.#enter("iou");
  }

  /** Takes the gateway's word on an IOU that was uploaded. */
  decided({ rejection }) {
    this.record.rejection = rejection;
    this.#enter(rejection ? "rejected" : "paid");
    if (this.onScreen) this.resume();
  }

  async #send(means) {
    const signal = this.#newJob();
    const until = Date.now() + REPEAT_FOR_MS;
    const attemptsBefore = this.payment?.attempts.length ?? 0;
    const { terminal, store } = this.record;
    let mayHaveArrived = this.phase === "unrecorded";
    this.#refusal = null;
    if (means.another_sale && this.record.extras) this.record.extras.another_sale = true;
    this.record.attemptsExpected = attemptsBefore + 1;
    this.record.provider = means.provider;
    this.record.showsQr = Boolean(means.provider);
    this.#enter("sending");
    while (!signal.aborted && Date.now() < until) {
      const body = { ...this.#terms(), terminal, store, ...means };
      const { value, problem } = await call("/v1/payments", { body, signal });
      if (signal.aborted) return;
      if (value) {
        const sameCode = value.status === "failed" && value.attempts.length === attemptsBefore;
        this.record.attemptsExpected = 0;
        this.take(value, sameCode ? { code: "same_code" } : null);
        break;
      }
      if (problem) {
        const open = problem.code === "attempt_open";
        if (!mayHaveArrived && !open) return this.#refuse(problem, means);
        this.#refusal = open ? null : problem;
        this.#enter("confirming", { problem: open ? problem : null });
        break;
      }
      mayHaveArrived = true;
      this.#enter("confirming", { unreachable: true });
      await pause(PAUSE_MS);
    }
    if (!signal.aborted && this.record.status === "accepted") this.#follow(signal);
  }

  async cancel() {
    const signal = this.#newJob();
    this.record.cancelled = true;
    this.#enter("cancelling");
    while (!signal.aborted) {
      const { value, problem } = await call(`${paymentPath(this.record.order_no)}/close`, { body: {}, signal });
      if (signal.aborted) return;
      if (value || problem?.code === "already_paid") {
        this.record.attemptsExpected = 0;
        if (value) this.take(value);
        return this.#follow(signal);
      }
      if (problem?.code === "not_found" && (await this.#occupyNumber(signal))) continue;
      if (!signal.aborted) this.#enter("cancelling", { unreachable: true });
      await pause(PAUSE_MS);
    }
  }

  /** Takes up a remembered sale where it stood. */
  resume() {
    if (this.phase === "iou" || this.phase === "rejected") return;
    if (this.record.cancelled && !this.isOver) this.cancel();
    else this.#follow(this.#newJob());
  }

  /** Takes the gateway's word. Paid is final, and is announced the first time that this browser hears it. */
  take(payment, problem = null) {
    if (this.phase === "paid" && payment.status !== "paid") return;
    const isNews = payment.status === "paid" && !payment.iou && recall(payment.order_no)?.status !== "paid";
    this.payment = payment;
    this.record.provider = payment.provider;
    this.record.discounts = discountsOf(payment);
    // The gateway has the payer now.
    for (const name of ["payer", "payer_ref"]) delete this.record.extras?.[name];
    if (payment.status !== "accepted") this.#job.abort();
    this.#enter(this.#phaseOf(payment), { problem });
    if (isNews) tell("paid", payment);
  }

  #phaseOf({ status, qr_code, review, attempts }) {
    if (status === "failed" && this.record.cancelled) return "closed";
    if (status !== "accepted") return status;
    if (this.record.cancelled) return "cancelling";
    if (review && !attempts.length) return review === "pending" ? "held" : "cleared";
    if (qr_code) return "qr";
    return this.record.showsQr ? "sending" : "confirming";
  }

  async #follow(signal) {
    let misses = 0;
    let heard = false;
    while (!signal.aborted) {
      const holds = heard && this.#canHold();
      const query = holds ? { wait: WAIT_SECONDS } : {};
      const { value, problem } = await call(paymentPath(this.record.order_no), { query, signal });
      if (signal.aborted) return;
      // A failure with too few attempts is the last code's: the newest has not been recorded yet.
      const stale = value?.status === "failed" && value.attempts.length < this.record.attemptsExpected;
      heard = Boolean(value) && !stale;
      if (heard) {
        this.take(value, value.status === "accepted" ? this.problem : null);
      } else if (this.isOver) {
        return;
      } else if (stale || problem?.code === "not_found") {
        this.payment = value ?? null;
        const unrecorded = ++misses >= POLLS_BEFORE_UNRECORDED;
        if (unrecorded && !this.onScreen) return this.cancel();
        this.#enter(unrecorded ? "unrecorded" : "confirming", { problem: unrecorded ? this.#refusal : null });
      } else {
        this.#enter(this.record.cancelled ? "cancelling" : "confirming", { unreachable: true });
      }
      if (holds || !heard || !this.#canHold()) await pause(PAUSE_MS);
    }
  }

  /** A held call ends only with an outcome, so it would miss a QR code, a clearance or a new place. A browser has few to hold. */
  #canHold() {
    return this.onScreen && !POLLED.includes(this.phase) && !this.payment?.queue;
  }

  /** Records the number with no means to pay. Once that is closed, a request still on its way can charge nobody. */
  async #occupyNumber(signal) {
    // In yuan, since a price in another currency may be refused for its rate or its payer.
    const body = { ...this.#terms(), currency: "CNY", terminal: this.record.terminal, another_sale: true };
    return Boolean((await call("/v1/payments", { body, signal })).value);
  }

  #refuse(problem, means) {
    this.record.attemptsExpected = 0;
    if (problem.code === "sale_open") this.insist = () => this.#start({ ...means, another_sale: true });
    this.#enter("refused", { problem });
  }

  #terms() {
    const { order_no, amount, currency = "CNY", subject, credit } = this.record;
    return { order_no, amount, currency, subject, credit };
  }

  #newJob() {
    this.insist = null;
    this.#job.abort();
    this.#job = new AbortController();
    return this.#job.signal;
  }

  /** The record is stored before any request leaves, so a reload always knows the number to ask about. */
  #enter(phase, { problem = null, unreachable = false } = {}) {
    Object.assign(this, { phase, problem, unreachable });
    this.record.status = UNSENT.includes(phase) ? this.payment?.status : (STATUS_OF_PHASE[phase] ?? "accepted");
    if (this.isOver) delete this.record.extras;
    if (this.record.status) remember(this.record);
    else forget(this.record.order_no);
    this.#onChange(this);
  }
}
