package dev.payonce.gateway.storedvalue.offline;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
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
import org.jspecify.annotations.Nullable;

/** Certifies devices against an allowance on hold, stops them, and gives back what is left once no IOU should come. */
public final class Devices {
    /** A device was certified, and its allowance is on hold. */
    static final EventType<DeviceView> ENROLLED = new EventType<>("offline_device.enrolled");
    /** Its holder turned a device off. */
    static final EventType<DeviceView> RETIRED = new EventType<>("offline_device.retired");
    /** A device was revoked as lost. */
    static final EventType<DeviceView> REVOKED = new EventType<>("offline_device.revoked");
    /** What was left of an allowance is available again. */
    static final EventType<DeviceView> RELEASED = new EventType<>("offline_device.released");

    /** The merchant's terms enrol no devices. */
    static final ProblemCode OFFLINE_OFF = ProblemCode.conflict("offline_off");
    /** The account has 20 devices that are not yet released. */
    static final ProblemCode TOO_MANY_DEVICES = ProblemCode.conflict("too_many_devices");

    private static final String RELEASE = "offline-release";

    private static final int MAX_UNRELEASED = 20;
    private static final int MAX_REFUSED = 50_000;

    private final DeviceTable table;
    private final CertifyingKeys keys;
    private final Debts debts;
    private final Dependencies deps;
    private final Commits apart;

    // A device's own step locks it before any spending does. In a batch with spending, that would break the one order
    // in which devices are locked, so such changes have batches of their own.
    public Devices(DeviceTable table, CertifyingKeys keys, Debts debts, Dependencies deps) {
        this.table = table;
        this.keys = keys;
        this.debts = debts;
        this.deps = deps;
        apart = new Commits(deps.database());
        deps.jobs().handle(RELEASE, this::release);
    }

    /** {@code linkNo} is the link through which the holder enrols it, or null if the merchant does. */
    Created<DeviceView> enrol(AccountId holder, @Nullable String linkNo, Enrolment request) {
        String key = keyDigits(request.publicKey());
        return OptimisticRetry.untilWon(() -> {
            // The account is read first, so a copy of this request that has emptied it is then found as a repeat.
            Account account = deps.accounts().get(holder);
            List<Device> others = table.unreleased(account.id());
            Device known =
                    table.find(account.id().merchant(), request.deviceNo()).orElse(null);
            if (known != null) {
                requireSame(known, holder, request, key);
                return Optional.of(new Created<>(view(known), true));
            }
            if (others.size() >= MAX_UNRELEASED) {
                throw TOO_MANY_DEVICES.refuse(
                        "An account may have " + MAX_UNRELEASED + " devices that are not yet released.");
            }
            Device device = certify(account, linkNo, request, key);
            return store(device.hold().addTo(DeviceTable.insert(device)), device, ENROLLED, device.enrolledAt())
                    .map(view -> new Created<>(view, false));
        });
    }

    /** The allowance that a device of this account would get now. */
    public long offer(AccountId id) {
        Account account = deps.accounts().get(id);
        return account.standing().isPresent() || debts.table.anyOpen(id)
                ? 0
                : deps.terms(id.merchant()).offer(account);
    }

    /** A list that had to be cut short would let a stopped device through, so with one the till takes nothing. */
    TillTerms tillTerms(MerchantId merchant) {
        OfflineTerms terms = deps.terms(merchant);
        Instant now = deps.clock().instant();
        List<String> refused = table.refused(merchant, now, MAX_REFUSED + 1);
        boolean whole = refused.size() <= MAX_REFUSED;
        return new TillTerms(
                now,
                whole ? terms.heardBy(now) : now,
                keys.get(merchant).issuerKey(),
                SignedCode.WINDOW.toSeconds(),
                terms.paymentLimit(),
                terms.tillTotal(),
                whole ? refused : List.of());
    }

    /** For a device that is lost. Final, and safe to repeat. */
    public DeviceView revoke(MerchantId merchant, String deviceNo) {
        return stop(merchant, deviceNo, REVOKED, Device.Ends::revokedAt, Device::revoked);
    }

    /** A lost phone has both a link and the devices that were enrolled through it. */
    public void revokeOfLink(AccountId account, String linkNo) {
        table.ofLink(account, linkNo, deps.clock().instant()).forEach(deviceNo -> revoke(account.merchant(), deviceNo));
    }

    /** The holder's own way to stop a device. Unlike a revocation, it excuses no IOU. */
    public DeviceView retire(AccountId holder, String deviceNo) {
        DeviceView own = find(holder, deviceNo).orElseThrow(DeviceTable::missing);
        return stop(holder.merchant(), own.deviceNo(), RETIRED, Device.Ends::retiredAt, Device::retired);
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

    private Device certify(Account account, @Nullable String linkNo, Enrolment request, String key) {
        MerchantId merchant = account.id().merchant();
        OfflineTerms terms = deps.terms(merchant);
        Instant now = deps.clock().instant();
        if (terms.allowance() == 0) {
            throw OFFLINE_OFF.refuse("This merchant enrols no devices.");
        }
        debts.requireNoneOpen(account.id());
        long allowance = requireNonNullElse(request.allowance(), Math.max(terms.offer(account), 1));
        account.requireAllows(DebitKind.WITHDRAWAL, allowance, now);
        if (allowance > terms.offer(account)) {
            throw Refusal.invalid("allowance", "must be at most " + terms.offer(account) + " for this account");
        }
        deps.channels().openInHouse(merchant, AccountId.PROVIDER, account.currency());
        Certificate certificate = Certificate.issue(
                request.deviceNo(), account, terms.grant(account, allowance, now), key, keys.of(merchant)::sign);
        return new Device(
                account.id(),
                linkNo,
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

    /** A holder can call this too, so the refusal does not say whose the number is. */
    private static void requireSame(Device known, AccountId holder, Enrolment request, String key) {
        if (!known.certificate().key().equals(key)) {
            throw ProblemCode.TERMS_DIFFER.refuse("public_key", "This number was first used with another key.");
        }
        if (!known.account().equals(holder)) {
            throw ProblemCode.TERMS_DIFFER.refuse("account_no", "This number was first used with another account.");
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
            EventType<DeviceView> event,
            Function<Device.Ends, @Nullable Instant> since,
            Stop stop) {
        return OptimisticRetry.untilWon(() -> {
            Device device = table.get(merchant, deviceNo);
            if (since.apply(device.ends()) != null) {
                return Optional.of(view(device));
            }
            Instant now = deps.clock().instant();
            Device stopped = stop.apply(device, deps.terms(merchant), now);
            return store(DeviceTable.step(device, stopped), stopped, event, now);
        });
    }

    /** A release that loses to an IOU is tried again when its job next falls due. */
    private void release(Job job) {
        Device device = table.get(job.merchant(), job.argument(0));
        Instant now = deps.clock().instant();
        if (device.ends().releasedAt() != null) {
            deps.jobs().finish(job);
        } else if (now.isBefore(device.releaseAt())) {
            deps.jobs().postpone(job, Duration.between(now, device.releaseAt()));
        } else {
            Device released = device.released(now);
            Change change = DeviceTable.step(device, released);
            if (device.held() > 0) {
                device.release(device.held(), now).addTo(change);
            }
            store(change, released, RELEASED, now);
        }
    }

    private Optional<DeviceView> store(Change change, Device device, EventType<DeviceView> event, Instant now) {
        Job job = Job.of(device.merchant(), RELEASE, RELEASE, device.no());
        if (device.ends().releasedAt() == null) {
            deps.jobs().schedule(change, job, Duration.between(now, device.releaseAt()));
        } else {
            deps.jobs().finish(change, job);
        }
        DeviceView view = DeviceView.of(device, now);
        deps.webhooks().emit(change, event.of(device.merchant(), "device#" + device.no(), now, view));
        return apart.commit(change, view);
    }

    private DeviceView view(Device device) {
        return views(device.merchant(), List.of(device)).getFirst();
    }

    /** An active device whose certificate is under an earlier key of the merchant's gets a new one when it is next shown. */
    private List<DeviceView> views(MerchantId merchant, List<Device> devices) {
        Instant now = deps.clock().instant();
        CertifyingKeys.Signer signer = keys.of(merchant);
        var renewals = new Change();
        var views = new ArrayList<DeviceView>();
        boolean renewed = false;
        for (Device device : devices) {
            Device shown = device;
            if (signer.shown().rotatedAt() != null
                    && device.status(now) == DeviceView.Status.ACTIVE
                    && !signer.signed(device.certificate())) {
                shown = device.certified(device.certificate().signedAgain(signer::sign));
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
