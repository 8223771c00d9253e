package dev.payonce.gateway.storedvalue.offline;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Certifies devices against an allowance on hold, stops them, and gives back what is left once no IOU should come. */
public final class Devices {
    private static final String RELEASE = "offline-release";
    private static final Pattern NUMBER = Pattern.compile("[0-9]{12}");
    private static final int MAX_UNRELEASED = 20;

    /**
     * An enrolment.
     *
     * @param publicKey a SubjectPublicKeyInfo on P-256, in Base64
     * @param allowance null for as much as is on {@link #offer}
     */
    public record Request(
            String deviceNo,
            AccountId account,
            @Nullable String linkNo,
            String publicKey,
            @Nullable Long allowance) {}

    private final DeviceTable table;
    private final CertifyingKeys issuers;
    private final Debts debts;
    private final Dependencies around;
    private final Commits apart;

    Devices(DeviceTable table, CertifyingKeys issuers, Debts debts, Dependencies around, Commits apart) {
        this.table = table;
        this.issuers = issuers;
        this.debts = debts;
        this.around = around;
        this.apart = apart;
        around.jobs().handle(RELEASE, this::release);
    }

    public Created<DeviceView> enrol(Request request) {
        if (!NUMBER.matcher(request.deviceNo()).matches()) {
            throw Refusal.invalid("device_no", "must be 12 digits");
        }
        String key = keyDigits(request.publicKey());
        return OptimisticRetry.untilWon(() -> {
            // The account is read first, so a copy of this request that has emptied it is then found as a repeat.
            Account account = around.accounts().get(request.account());
            List<Device> others = table.unreleased(account.id());
            Device known =
                    table.find(account.id().merchant(), request.deviceNo()).orElse(null);
            if (known != null) {
                requireSame(known, request, key);
                return Optional.of(new Created<>(view(known), true));
            }
            if (others.size() >= MAX_UNRELEASED) {
                throw Refusal.conflict(
                        "too_many_devices",
                        "An account may have " + MAX_UNRELEASED + " devices that are not yet released.");
            }
            Device device = certify(request, account, key);
            return store(device.hold().addTo(DeviceTable.insert(device)), device, "enrolled", device.enrolledAt())
                    .map(view -> new Created<>(view, false));
        });
    }

    /** The allowance that a device of this account would get now. */
    public long offer(AccountId id) {
        Account account = around.accounts().get(id);
        return account.standing().isPresent() || debts.table.anyOpen(id)
                ? 0
                : around.terms(id.merchant()).offer(account);
    }

    /** For a device that is lost. Final, and safe to repeat. */
    public DeviceView revoke(MerchantId merchant, String deviceNo) {
        return stop(merchant, deviceNo, "revoked", Device.Ends::revokedAt, Device::revoked);
    }

    /** A lost phone has both a link and the devices that were enrolled through it. */
    public void revokeOfLink(AccountId account, String linkNo) {
        table.ofLink(account, linkNo, around.clock().instant())
                .forEach(deviceNo -> revoke(account.merchant(), deviceNo));
    }

    /** The holder's own way to stop a device. Unlike a revocation, it excuses no IOU. */
    public DeviceView retire(AccountId holder, String deviceNo) {
        DeviceView own = find(holder, deviceNo).orElseThrow(DeviceTable::missing);
        return stop(holder.merchant(), own.deviceNo(), "retired", Device.Ends::retiredAt, Device::retired);
    }

    public DeviceView get(MerchantId merchant, String deviceNo) {
        return view(table.get(merchant, deviceNo));
    }

    public Optional<DeviceView> find(AccountId holder, String deviceNo) {
        return table.find(holder.merchant(), deviceNo)
                .filter(device -> device.account().equals(holder))
                .map(this::view);
    }

    /** Newest first. */
    public Page<DeviceView> list(MerchantId merchant, @Nullable String accountNo, long before, int limit) {
        Page<Device> page = table.list(merchant, accountNo, before, limit);
        return new Page<>(views(merchant, page.data()), page.next());
    }

    private Device certify(Request request, Account account, String key) {
        MerchantId merchant = account.id().merchant();
        OfflineTerms terms = around.terms(merchant);
        Instant now = around.clock().instant();
        if (terms.allowance() == 0) {
            throw Refusal.conflict("offline_off", "This merchant enrols no devices.");
        }
        debts.requireNoneOpen(account.id());
        long allowance = requireNonNullElse(request.allowance(), Math.max(terms.offer(account), 1));
        account.requireAllows(DebitKind.WITHDRAWAL, allowance, now);
        if (allowance > terms.offer(account)) {
            throw Refusal.invalid("allowance", "must be at most " + terms.offer(account) + " for this account");
        }
        around.channels().openInHouse(merchant, AccountId.PROVIDER, account.currency());
        Certificate certificate = Certificate.issue(
                request.deviceNo(), account, terms.grant(account, allowance, now), key, issuers.of(merchant)::sign);
        return new Device(
                account.id(),
                request.linkNo(),
                certificate,
                now,
                terms.uploadedBy(certificate.expiresAt()),
                allowance,
                0,
                Device.Ends.NONE);
    }

    private static String keyDigits(String base64) {
        try {
            return P256.keyDigits(Base64.getDecoder().decode(base64)).orElseThrow(IllegalArgumentException::new);
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid("public_key", "must be a SubjectPublicKeyInfo on P-256, in Base64");
        }
    }

    /** A holder can ask too, so the refusal does not say whose the number is. */
    private static void requireSame(Device known, Request request, String key) {
        if (!known.certificate().key().equals(key)) {
            throw Refusal.unprocessable("terms_differ", "public_key", "This number was first used with another key.");
        }
        if (!known.account().equals(request.account())) {
            throw Refusal.unprocessable(
                    "terms_differ", "account_no", "This number was first used with another account.");
        }
        long allowance = known.certificate().allowance();
        Refusal.unlessSame("allowance", allowance, requireNonNullElse(request.allowance(), allowance));
    }

    private interface Stop {
        Device apply(Device device, OfflineTerms terms, Instant now);
    }

    private DeviceView stop(
            MerchantId merchant,
            String deviceNo,
            String event,
            Function<Device.Ends, @Nullable Instant> since,
            Stop stop) {
        return OptimisticRetry.untilWon(() -> {
            Device device = table.get(merchant, deviceNo);
            if (since.apply(device.ends()) != null) {
                return Optional.of(view(device));
            }
            Instant now = around.clock().instant();
            Device stopped = stop.apply(device, around.terms(merchant), now);
            return store(DeviceTable.step(device, stopped), stopped, event, now);
        });
    }

    /** A release that loses to an IOU is tried again when its job next falls due. */
    private void release(Job job) {
        Device device = table.get(job.merchant(), job.argument(0));
        Instant now = around.clock().instant();
        if (device.ends().releasedAt() != null) {
            around.jobs().finish(job);
        } else if (now.isBefore(device.releaseAt())) {
            around.jobs().postpone(job, Duration.between(now, device.releaseAt()));
        } else {
            Device released = device.released(now);
            Change change = DeviceTable.step(device, released);
            if (device.held() > 0) {
                device.release(device.held(), now).addTo(change);
            }
            store(change, released, "released", now);
        }
    }

    private Optional<DeviceView> store(Change change, Device device, String event, Instant now) {
        Job job = Job.of(device.merchant(), RELEASE, RELEASE, device.no());
        if (device.ends().releasedAt() == null) {
            around.jobs().schedule(change, job, Duration.between(now, device.releaseAt()));
        } else {
            around.jobs().finish(change, job);
        }
        DeviceView view = DeviceView.of(device, now);
        around.webhooks()
                .emit(
                        change,
                        Event.of(device.merchant(), "offline_device." + event, "device#" + device.no(), now, view));
        return apart.commit(change, view);
    }

    private DeviceView view(Device device) {
        return views(device.merchant(), List.of(device)).getFirst();
    }

    /** An active device whose certificate is under an earlier key of the merchant's gets a new one when it is next shown. */
    private List<DeviceView> views(MerchantId merchant, List<Device> devices) {
        Instant now = around.clock().instant();
        CertifyingKeys.Issuer issuer = issuers.of(merchant);
        var renewals = new Change();
        var views = new ArrayList<DeviceView>();
        boolean renewed = false;
        for (Device device : devices) {
            Device shown = device;
            if (issuer.shown().rotatedAt() != null
                    && device.status(now) == DeviceView.Status.ACTIVE
                    && !issuer.signed(device.certificate())) {
                shown = device.certified(device.certificate().signedAgain(issuer::sign));
                DeviceTable.certify(renewals, shown);
                renewed = true;
            }
            views.add(DeviceView.of(shown, now));
        }
        if (renewed) {
            apart.commit(renewals);
        }
        return views;
    }
}
