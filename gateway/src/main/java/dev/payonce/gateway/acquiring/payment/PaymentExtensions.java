package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.schema.MoreFields;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** All the extensions as one, in the order in which they were added. */
public final class PaymentExtensions implements PaymentExtension {
    private final List<PaymentExtension> extensions = new CopyOnWriteArrayList<>();

    public void add(PaymentExtension extension) {
        extensions.add(extension);
    }

    public void addFirst(PaymentExtension extension) {
        extensions.addFirst(extension);
    }

    @Override
    public Sale read(MoreFields more, Predicate<Scope> callerHas, Sale sale) {
        Sale read = sale;
        for (PaymentExtension extension : extensions) {
            read = extension.read(more, callerHas, read);
        }
        return read;
    }

    @Override
    public Sale admit(PayRequest request, Sale sale, Instant now) {
        Sale admitted = sale;
        for (PaymentExtension extension : extensions) {
            admitted = extension.admit(request, admitted, now);
        }
        return admitted;
    }

    @Override
    public void requireSame(Sale recorded, Sale requested) {
        extensions.forEach(extension -> extension.requireSame(recorded, requested));
    }

    @Override
    public void follow(Change change, Payment before, Payment after, Instant now) {
        extensions.forEach(extension -> extension.follow(change, before, after, now));
    }

    @Override
    public Instant expiry(Sale sale, Instant wanted) {
        return extensions.stream()
                .map(extension -> extension.expiry(sale, wanted))
                .min(Instant::compareTo)
                .orElse(wanted);
    }

    @Override
    public List<PaymentLog.Step> steps(Payment payment) {
        return extensions.stream()
                .flatMap(extension -> extension.steps(payment).stream())
                .toList();
    }

    @Override
    public boolean allows(Sale sale, Provider provider) {
        return extensions.stream().allMatch(extension -> extension.allows(sale, provider));
    }
}
