package dev.payonce.gateway.storedvalue.offline;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import org.jspecify.annotations.Nullable;

/** Phones that may pay with no network, and what a till needs in order to check their codes. */
@Tag("Offline devices")
public record DeviceApi(Devices devices, CertifyingKeys keys, AccountTable accounts) {
    /**
     * A device to be enrolled.
     *
     * @param accountNo The account that the device will pay from.
     */
    record OfflineDeviceRequest(@BusinessNumber String accountNo) {}

    /**
     * Which certifying key is replaced.
     *
     * @param replaces The `issuer_key` to replace. If it has been replaced already, the call is a repeat.
     */
    record OfflineKeyRotation(
            @TextLine(Enrolment.MAX_KEY_CHARS) String replaces) {}

    /**
     * Which devices are listed.
     *
     * @param accountNo Only the devices of this account.
     */
    @Query
    record Filter(@Nullable String accountNo) {}

    /** Certify a device's key, and put its allowance on hold. This is for an app of your own. The payer's page enrols its browser by itself. */
    @Http("POST /v1/offline-devices")
    @Allow(STORED_VALUE)
    @ApprovalBy("enrolled")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<DeviceView> enrolDevice(MerchantId merchant, OfflineDeviceRequest request, Enrolment enrolment) {
        return devices.enrol(new AccountId(merchant, request.accountNo()), null, enrolment);
    }

    ApprovalNeed enrolled(MerchantId merchant, OfflineDeviceRequest request, Enrolment enrolment) {
        Account account = accounts.get(new AccountId(merchant, request.accountNo()));
        return account.approvalFor(account.spendable()).numbered(enrolment.deviceNo());
    }

    /** List devices, newest first. */
    @Http("GET /v1/offline-devices")
    @Allow(READ)
    Page<DeviceView> listDevices(MerchantId merchant, Filter filter, Paging paging) {
        return devices.list(merchant, filter.accountNo(), paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /** Read a device. */
    @Http("GET /v1/offline-devices/{device_no}")
    @Allow({STORED_VALUE, READ})
    DeviceView getDevice(MerchantId merchant, String deviceNo) {
        return devices.get(merchant, deviceNo);
    }

    /** Revoke a lost device. IOUs that tills took before now are still cleared. Later ones are rejected. It is safe to repeat. */
    @Http("POST /v1/offline-devices/{device_no}/revoke")
    @Allow(STORED_VALUE)
    @NoApproval
    DeviceView revokeDevice(MerchantId merchant, String deviceNo) {
        return devices.revoke(merchant, deviceNo);
    }

    /** Read what a till needs in order to check codes with no network. */
    @Http("GET /v1/offline-terms")
    @Allow({PAY, READ})
    TillTerms getOfflineTerms(MerchantId merchant) {
        return devices.tillTerms(merchant);
    }

    /** Read the public key that certifies devices. */
    @Http("GET /v1/offline-key")
    @Allow({STORED_VALUE, READ})
    CertifyingKey getOfflineKey(MerchantId merchant) {
        return keys.get(merchant);
    }

    /**
     * Replace the key that certifies devices, as after a leak. A till takes up the new key at its next contact, and then
     * refuses certificates under the old one. An active device has a new certificate when it is next fetched. IOUs under
     * either key are cleared if their device is genuine.
     */
    @Http("POST /v1/offline-key/rotate")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    @Responds(200)
    Created<CertifyingKey> rotateOfflineKey(MerchantId merchant, OfflineKeyRotation request, Author author) {
        return keys.rotate(author, merchant, request.replaces());
    }
}
