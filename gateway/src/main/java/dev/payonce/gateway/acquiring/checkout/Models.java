package dev.payonce.gateway.acquiring.checkout;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.fx.Conversion;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.acquiring.store.Directory;
import dev.payonce.gateway.acquiring.store.Place;
import dev.payonce.gateway.acquiring.voucher.Applied;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Fund;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each template is given. A page can show nothing of the merchant's that is not here. */
public final class Models {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(Beijing.ZONE);

    private Models() {}

    /** A foreign price, and the yuan that the payer gives for one unit of it. */
    public record Converted(String currency, String price, String rate) {}

    /** What a voucher and the shop's own coupon have taken off the price. Both are written with their unit. */
    public record Discount(String price, String amount) {
        /** {@code net} is in the payer's currency, so a foreign price loses the coupon's share of what was due. */
        static @Nullable Discount of(Sale sale, Money net) {
            Money price = sale.amount();
            long left = price.minor()
                    - sale.extras().get(Applied.KEY).map(Applied::amount).orElse(0L);
            long coupon = Money.proRata(
                    left, sale.due().minor() - net.minor(), sale.due().minor());
            long off = price.minor() - left + coupon;
            return off == 0
                    ? null
                    : new Discount(Amounts.withUnit(price), Amounts.withUnit(new Money(off, price.currency())));
        }
    }

    /** Who is paid how much, and for what. The {@code amount} is after any discount. */
    public record Bill(
            String payee,
            String subject,
            String unit,
            String amount,
            @Nullable Discount discount,
            @Nullable Converted converted) {
        /** The subject, without the payee's name that a printed code's sale starts with. */
        public String detail() {
            return subject.equals(payee) ? "" : subject.replaceFirst("^" + Pattern.quote(payee + " · "), "");
        }

        static Bill of(Payment payment, Directory directory) {
            Sale sale = payment.sale();
            String payee =
                    directory.store(sale.origin().store()).map(Place::name).orElse(directory.merchantName());

            Converted converted = sale.extras()
                    .get(Conversion.KEY)
                    .map(fx -> new Converted(
                            sale.amount().currency().getCurrencyCode(),
                            Amounts.format(new Money(fx.amount(), sale.amount().currency())),
                            fx.payerRate()))
                    .orElse(null);
            Money net = new Money(
                    sale.due().minor() - merchantCoupons(payment), sale.due().currency());
            return new Bill(
                    payee, sale.subject(), Amounts.unit(sale), Amounts.format(net), Discount.of(sale, net), converted);
        }

        private static long merchantCoupons(Payment payment) {
            long sum = payment.paidAttempt().stream()
                    .flatMap(paid -> paid.progress().funding().stream())
                    .filter(fund -> fund.source() == Fund.Source.MERCHANT_COUPON)
                    .mapToLong(fund -> requireNonNullElse(fund.amount(), 0L))
                    .sum();
            return Math.clamp(sum, 0, payment.sale().due().minor());
        }
    }

    /** Where the page lives, the token of its forms, and the {@link Screen#stamp} that it was made from. */
    public record Handle(String path, String token, String stamp) {}

    /**
     * The hosted checkout.
     *
     * @param trouble why the form that the payer has just sent started nothing
     * @param stray whether money came for an attempt that was already over
     */
    public record Checkout(
            Bill bill,
            Screen screen,
            Handle handle,
            Visitor visitor,
            @Nullable String returnUrl,
            @Nullable Phrase trouble,
            @Nullable DegradationEffect rush,
            boolean stray) {}

    /** The form behind a printed code, with what the payer typed if it was refused. */
    public record AmountForm(
            String store,
            @Nullable String table,
            String amount,
            String note,
            @Nullable Phrase problem) {
        AmountForm refused(Phrase why) {
            return new AmountForm(store, table, amount, note, why);
        }
    }

    /** A form that has already made its payment. {@code afresh} leads to a new one. */
    public record UsedForm(Bill bill, @Nullable Instant paidAt, String checkoutPath, String afresh) {}

    public record Notice(Phrase title, Phrase hint) {}

    public static String time(Instant instant) {
        return TIME.format(instant);
    }
}
