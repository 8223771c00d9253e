package dev.payonce.sandbox.books;

/**
 * How the merchant names a payment or a refund.
 *
 * @param scope what else belongs to the name: UnionPay's {@code txnTime}, the trade of an Alipay refund, or nothing
 */
public record Reference(String number, String scope) {
    public static Reference of(String number) {
        return new Reference(number, "");
    }
}
