// Locks forms, hands the payer to the wallet, and reloads the page when the payment changes.
// The server decides every screen: nothing here is trusted to keep a payment from being made twice.
"use strict";

(() => {
  const RETRY_MS = 2000;
  const live = document.getElementById("live");
  const launch = document.getElementById("launch");
  const link = document.getElementById("wallet");
  let leaving = false;

  // Disabling the button itself would drop its value from the form.
  addEventListener("submit", (event) => {
    if (leaving) {
      event.preventDefault();
    }
    leaving = true;
    event.target.classList.add("locked");
    event.target.setAttribute("aria-busy", "true");
  });

  // A page that the back button restores from memory is out of date, and its form is locked.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  if (!live) {
    return;
  }
  const { path, stamp } = live.dataset;
  const refresh = () => leaving || location.replace(path);

  // Each bridge reports whether the payer backed out. Any other result, even an error, may have been a payment.
  const bridges = {
    wechat: {
      name: "WeixinJSBridge",
      pay: (bridge, parameters, done) =>
        bridge.invoke("getBrandWCPayRequest", parameters, (result) =>
          done(result.err_msg === "get_brand_wcpay_request:cancel")),
    },
    alipay: {
      name: "AlipayJSBridge",
      pay: (bridge, parameters, done) =>
        bridge.call("tradePay", { tradeNO: parameters.trade_no }, (result) => done(String(result.resultCode) === "6001")),
    },
  };

  function payByBridge({ name, pay }) {
    const start = () =>
      pay(window[name], JSON.parse(launch.dataset.parameters), (backedOut) =>
        backedOut ? document.getElementById("cancel").click() : refresh());
    if (window[name]) {
      start();
    } else {
      document.addEventListener(`${name}Ready`, start, { once: true });
    }
  }

  async function follow() {
    for (;;) {
      const latest = await fetch(`${path}/status?seen=${stamp}`)
        .then((answer) => (answer.ok ? answer.text() : stamp))
        .catch(() => stamp);
      if (latest !== stamp) {
        return leaving || location.reload();
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  // Without its query the address launches nothing, so coming back to it shows "confirming".
  // It is kept while the provider has yet to answer, since the launch is then still to come.
  if (!document.getElementById("confirming")) {
    history.replaceState(null, "", path);
  }
  if (!live.querySelector("[data-final]")) {
    follow();
    // The payer may be back from the wallet's app. A bridge says so itself.
    if (!launch || link) {
      document.addEventListener("visibilitychange", () => document.hidden || refresh());
    }
  }
  if (link) {
    location.assign(link.href);
  } else if (launch) {
    payByBridge(bridges[launch.dataset.wallet]);
  }
})();
