package dev.payonce.gateway.providers.unionpay;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.providers.channel.Dispatches;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.providers.connector.Rsa;
import dev.payonce.gateway.support.TestProviders;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** UnionPay's side of a conversation. */
final class Script {
    static final TestAuthority ROOT = TestAuthority.root("CFCA CS CA");
    static final TestAuthority ISSUER = ROOT.intermediate("CFCA OCA1");
    static final String UNIONPAYS_NAME = "041@8310000000083040@中国银联股份有限公司@00016495";
    static final TestAuthority UNIONPAY = ISSUER.leaf(UNIONPAYS_NAME);
    static final TestAuthority MERCHANT = ISSUER.leaf("041@Z1@奶茶店@00000001");
    private static final Map<String, String> CREDENTIALS = Map.of(
            "mer_id",
            "777290058100001",
            "pkcs12",
            MERCHANT.pkcs12("000000"),
            "pkcs12_password",
            "000000",
            "root_certificate",
            ROOT.pem(),
            "intermediate_certificate",
            ISSUER.pem());

    static final Dispatches MAKE = new Dispatches(TestProviders.UNIONPAY, TestAuthority.NOW);
    static final String DIGITS = "6212345678901234567";
    static final Dispatch SCAN = MAKE.scan(DIGITS);
    static final Dispatch ORDER = MAKE.order(Flow.QR);
    static final Dispatch REFUND = MAKE.refund(SCAN, 600);
    static final String MESSAGE =
            "version=5.1.0 signMethod=01 merId=777290058100002 orderId=THEIRS txnAmt=1991 reqReserved=TEA-2"
                    + " respCode=00 respMsg=成功[0000000] queryId=282608011200007846498 settleDate=0801 txnType=01";

    enum Call {
        PAY("01"),
        ORDER("01"),
        QUERY("01"),
        ORDER_QUERY("01"),
        CLOSE("01"),
        REVERSE("99"),
        REFUND("04"),
        REFUND_QUERY("04");

        private final String txnType;

        Call(String txnType) {
            this.txnType = txnType;
        }

        Map<String, String> answer(String changes) {
            return ScriptedWire.fields(MESSAGE + " qrCode=https://qr.95516.com/1 txnType=" + txnType, changes);
        }

        ProviderReport make(TestConnector connector) throws IOException {
            return switch (this) {
                case PAY -> connector.send(SCAN);
                case ORDER -> connector.send(Script.ORDER);
                case QUERY -> connector.query(SCAN);
                case ORDER_QUERY -> connector.query(Script.ORDER);
                case CLOSE -> connector.close(Script.ORDER);
                case REVERSE -> connector.reverse(SCAN);
                case REFUND -> connector.send(Script.REFUND);
                case REFUND_QUERY -> connector.query(Script.REFUND);
            };
        }
    }

    private Script() {}

    static ScriptedWire wire(Map<String, String> changes) {
        var credentials = new HashMap<>(CREDENTIALS);
        credentials.putAll(changes);
        return new ScriptedWire(UnionPay.PROTOCOL, credentials);
    }

    static Form sign(Map<String, String> fields, TestAuthority signer) {
        var form = new Form().with("signPubKeyCert", signer.pem());
        fields.forEach(form::receive);
        return form.with("signature", new Rsa.Signer(signer.keys().getPrivate()).sign(Signers.digest(form)));
    }

    static String signed(Map<String, String> fields) {
        return sign(fields, UNIONPAY).text(Set.of());
    }
}
