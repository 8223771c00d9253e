package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.acquiring.voucher.Batch;
import dev.payonce.gateway.acquiring.voucher.Batches;
import dev.payonce.gateway.acquiring.voucher.Code;
import dev.payonce.gateway.acquiring.voucher.Offer;
import dev.payonce.gateway.acquiring.voucher.Purchase;
import dev.payonce.gateway.acquiring.voucher.VoucherCodes;
import dev.payonce.gateway.acquiring.voucher.VoucherFile;
import dev.payonce.gateway.acquiring.voucher.Vouchers;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Words;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /v1/vouchers}, {@code /v1/voucher-batches} and {@code /v1/redemptions}. */
public record VoucherRoutes(Vouchers vouchers, VoucherCodes codes, InstantSource clock) {
    private static final List<String> OFFER = List.of(
            "name", "amount", "currency", "min_spend", "valid_from", "expires_at", "max_uses", "max_uses_per_payer");
    private static final Set<String> VOUCHER = offerAnd("code");
    private static final Set<String> BATCH = offerAnd("batch_no", "count");
    private static final Set<String> CHECK = Set.of("code", "spend", "currency", "payer_ref");
    private static final Set<String> REDEMPTION = Set.of("redemption_no", "code", "spend", "currency", "payer_ref");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/vouchers", guard.allow(this::issue, this::issued, MANAGE))
                .get("/v1/vouchers", guard.allow(this::list, READ))
                .get("/v1/vouchers/{code}", guard.allow(this::get, READ, MANAGE))
                .patch("/v1/vouchers/{code}", guard.allow(this::change, NO_APPROVAL, MANAGE))
                .post("/v1/voucher-batches", guard.allow(this::generate, VoucherRoutes::generated, MANAGE))
                .post(
                        "/v1/voucher-files",
                        guard.allowUpload(VoucherRoutes::checkUpload, new Import(vouchers.batches), MANAGE))
                .get("/v1/voucher-batches", guard.allow(this::listBatches, READ))
                .get("/v1/voucher-batches/{batch_no}", guard.allow(this::getBatch, READ, MANAGE))
                .patch("/v1/voucher-batches/{batch_no}", guard.allow(this::changeBatch, NO_APPROVAL, MANAGE))
                .get("/v1/voucher-batches/{batch_no}/codes", guard.allow(this::download, MANAGE))
                .post("/v1/voucher-checks", guard.allow(this::check, PAY))
                .post("/v1/redemptions", guard.allow(this::redeem, PAY))
                .get("/v1/redemptions", guard.allow(this::listRedemptions, READ))
                .get("/v1/redemptions/{redemption_no}", guard.allow(this::getRedemption, PAY, READ));
    }

    private void issue(Call call) {
        Body body = call.body(VOUCHER);
        call.answerCreate(vouchers.issuing.issue(call.merchant(), code(body, "code"), offer(body)));
    }

    /** The code is a secret, so the request is on record under the voucher's id. */
    private ApprovalNeed issued(Call call) {
        Body body = call.body(VOUCHER);
        return ApprovalNeed.forAmount(call.merchant(), offer(body).worth(1))
                .numbered(vouchers.table.id(code(body, "code")));
    }

    private void list(Call call) {
        Query query = call.query("batch_no", "cursor", "limit");
        Instant now = clock.instant();
        call.answer(vouchers.table
                .list(call.merchant(), query.text("batch_no"), query.serialCursor(Long.MAX_VALUE), query.limit())
                .map(voucher -> voucher.view(null, now)));
    }

    private void get(Call call) {
        call.query();
        call.answer(vouchers.issuing.get(call.merchant(), call.path("code")));
    }

    private void change(Call call) {
        call.answer(vouchers.issuing.setDisabled(call.merchant(), call.path("code"), disabled(call)));
    }

    private void generate(Call call) {
        Body body = call.body(BATCH);
        call.answerCreate(vouchers.batches.generate(
                call.merchant(),
                body.number("batch_no"),
                (int) body.whole("count", 1, Batch.MAX_VOUCHERS),
                offer(body)));
    }

    private static ApprovalNeed generated(Call call) {
        Body body = call.body(BATCH);
        return ApprovalNeed.forAmount(call.merchant(), offer(body).worth(body.whole("count", 1, Batch.MAX_VOUCHERS)))
                .numbered(body.number("batch_no"));
    }

    private record Upload(String batchNo, VoucherFile.Shared shared) {
        static Upload of(Call call) {
            Query query = call.query("batch_no", "currency", "name", "max_uses_per_payer");
            return new Upload(
                    Text.number("batch_no", requireNonNullElse(query.text("batch_no"), "")),
                    new VoucherFile.Shared(
                            query.text("name"),
                            Text.currency("currency", requireNonNullElse(query.text("currency"), "")),
                            query.countOrNull("max_uses_per_payer", Offer.MOST_USES)));
        }
    }

    private static String checkUpload(Call call) {
        return Upload.of(call).batchNo();
    }

    private record Import(Batches batches) implements Guard.Upload {
        @Override
        public void take(Call call, Path file) throws IOException {
            Upload upload = Upload.of(call);
            call.answerCreate(batches.read(call.merchant(), upload.batchNo(), file, upload.shared()));
        }

        @Override
        public ApprovalNeed approval(Call call, Path file) throws IOException {
            Upload upload = Upload.of(call);
            return ApprovalNeed.forAmount(call.merchant(), VoucherFile.worth(file, upload.shared()))
                    .numbered(upload.batchNo());
        }
    }

    private void listBatches(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(vouchers.batchTable.list(call.merchant(), query.serialCursor(Long.MAX_VALUE), query.limit()));
    }

    private void getBatch(Call call) {
        call.query();
        call.answer(vouchers.batchTable.get(call.merchant(), call.path("batch_no")));
    }

    private void changeBatch(Call call) {
        call.answer(vouchers.batchTable.setDisabled(call.merchant(), call.path("batch_no"), disabled(call)));
    }

    private void download(Call call) {
        Query query = call.query("format", "language");
        var form = new Download.Form(
                requireNonNullElse(query.choice("format", Download.Format.class), Download.Format.CSV),
                requireNonNullElse(query.choice("language", Words.Language.class), Words.Language.ZH));
        ReportRoutes.send(call, codes.file(call.merchant(), call.path("batch_no"), form));
    }

    private void redeem(Call call) {
        Body body = call.body(REDEMPTION);
        String redemptionNo = body.number("redemption_no");
        call.answerCreate(vouchers.redeeming.redeem(call.merchant(), redemptionNo, code(body, "code"), purchase(body)));
    }

    private void check(Call call) {
        Body body = call.body(CHECK);
        call.answer(vouchers.redeeming.check(call.merchant(), code(body, "code"), purchase(body)));
    }

    private static Purchase purchase(Body body) {
        return new Purchase(
                body.has("spend") ? body.amount("spend") : null,
                body.has("currency") ? body.currency("currency") : null,
                body.textOrNull("payer_ref", 128));
    }

    private void listRedemptions(Call call) {
        Query query = call.query("voucher_id", "cursor", "limit");
        call.answer(vouchers.redemptions.list(
                call.merchant(), query.text("voucher_id"), query.serialCursor(Long.MAX_VALUE), query.limit()));
    }

    private void getRedemption(Call call) {
        call.query();
        call.answer(vouchers.redemptions
                .find(call.merchant(), call.path("redemption_no"))
                .orElseThrow(() -> Refusal.notFound("redemption with that redemption_no")));
    }

    static Code code(Body body, String field) {
        return Code.parse(body.text(field, 128))
                .orElseThrow(() -> Refusal.invalid(field, "must be 1 to 64 letters, digits or _ - . : @ *"));
    }

    private static Offer offer(Body body) {
        return new Offer(
                body.textOrNull("name", 128),
                body.amount("amount"),
                body.currency("currency"),
                body.has("min_spend") ? body.whole("min_spend", 0, Body.MAX_AMOUNT) : 0,
                body.timeOrNull("valid_from"),
                body.timeOrNull("expires_at"),
                body.has("max_uses") ? body.whole("max_uses", 1, Offer.MOST_USES) : 1,
                body.has("max_uses_per_payer") ? body.whole("max_uses_per_payer", 1, Offer.MOST_USES) : null);
    }

    private static boolean disabled(Call call) {
        Body body = call.body(Set.of("disabled"));
        if (!body.has("disabled")) {
            throw Refusal.invalid("disabled", "is required");
        }
        return body.flag("disabled");
    }

    private static Set<String> offerAnd(String... more) {
        return Stream.concat(OFFER.stream(), Stream.of(more)).collect(Collectors.toUnmodifiableSet());
    }
}
