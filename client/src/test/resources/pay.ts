// Pays with the client that openapi-generator writes into ./payonce. Arguments: URL KEY ORDER_NO PAY_CODE
import { Configuration, PaymentsApi, type PaymentRequest } from "./payonce";

declare const process: { argv: string[] };

async function pay([basePath, accessToken, orderNo, payCode]: string[]) {
  const api = new PaymentsApi(new Configuration({ basePath, accessToken }));
  const paymentRequest: PaymentRequest = { orderNo, amount: 1850, currency: "CNY", subject: "奶茶", payCode };

  const first = await api.createPaymentRaw({ paymentRequest });
  const repeat = await api.createPaymentRaw({ paymentRequest });
  const payment = await api.getPayment({ orderNo, wait: 60 });

  console.log(first.raw.status, repeat.raw.status, payment.status, payment.provider, payment.paidAt instanceof Date);
}

pay(process.argv.slice(2));
