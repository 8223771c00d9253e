package dev.payonce.gateway.storedvalue.transfer;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.FaultyLine;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test is the other bank, written from docs/peer-protocol.md. It shares no code with the gateway's own. */
@Audited
class ProtocolTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final BankClient bank = BankClient.of(shop);
    private KeyPair key;
    private Http address;
    private String banksKey;

    @BeforeEach
    void link() throws GeneralSecurityException {
        key = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Answer peer = bank.addPeer().expect(201);
        address = new Http(URI.create(peer.get("our_url")), null);
        banksKey = peer.get("our_public_key");
        bank.link(
                        "url",
                        shop.receiver.url(),
                        "public_key",
                        Base64.getEncoder().encodeToString(key.getPublic().getEncoded()),
                        "exposure_limit",
                        1000)
                .expect(200);
        bank.open("bob", 0);
    }

    @Test
    void everyOrderOfMessagesCreditsAtMostOnceAndNeverTakesAnEndingBack() {
        Map<String, String> table = Map.of(
                "query commit prepare query", "unknown unknown prepared prepared",
                "prepare prepare commit commit cancel prepare", "prepared prepared credited credited credited credited",
                "prepare cancel commit query", "prepared cancelled cancelled cancelled",
                "cancel prepare commit", "cancelled cancelled cancelled");

        table.forEach((messages, states) -> {
            String number = messages.replace(' ', '-');
            String id = "none";
            var heard = new ArrayList<String>();
            for (String type : messages.split(" ", -1)) {
                Answer answer = say(type, number, "id", id, "colour", "ignored").expect(200);
                id = requireNonNullElse(answer.get("id"), id);
                heard.add(answer.get("state"));
            }
            assertThat(String.join(" ", heard)).as(messages).isEqualTo(states);
        });
        assertThat(bank.funds("bob")).containsExactly(100L, 0L);
        assertThat(bank.api().all("/v1/incoming-transfers?limit=3")).hasSize(4);
    }

    @Test
    void commitsAndCancelsThatRaceAllHearTheSameEnding() {
        List<String> ids = atOnce(8, _ -> say("prepare", "n").get("id"));
        assertThat(Set.copyOf(ids)).hasSize(1);

        List<String> states = atOnce(
                12,
                i -> say(i % 2 == 0 ? "commit" : "cancel", "n", "id", ids.getFirst())
                        .get("state"));

        assertThat(Set.copyOf(states)).hasSize(1);
        assertThat(bank.funds("bob").getFirst()).isEqualTo(states.contains("credited") ? 100 : 0);
    }

    @Test
    void aMessageThatIsUnsignedStaleOrOnOtherTermsChangesNothing() throws GeneralSecurityException {
        String id = say("prepare", "n").get("id");

        assertThat(say("commit", "n", "id", id, "amount", 101).expect(422).get("field"))
                .isEqualTo("amount");
        assertThat(say("commit", "n", "id", "another").expect(422).get("field")).isEqualTo("id");
        assertThat(say("commit", "n").expect(400).get("field")).isEqualTo("id");
        assertThat(say("prepare", "n/1").expect(400).get("field")).isEqualTo("number");
        assertThat(say("prepare", "dollars", "currency", "USD").get("code")).isEqualTo("currency_mismatch");
        say("commit", "n", "id", id, "sent_at", Instant.now().minusSeconds(600)).expect(401);
        address.post("", "{}").expect(401);
        address.send("POST", "", "{}".getBytes(UTF_8), FaultyLine.SIGNATURE, "not Base64")
                .expect(401);
        key = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        say("commit", "n", "id", id).expect(401);

        assertThat(bank.position()).containsExactly(0L, 100L, 0L);
    }

    @Test
    void aLinkNeedsARealKeyAndAnAddressThatAWebhookCouldHave() {
        assertThat(bank.link("public_key", "AAAA").expect(400).get("field")).isEqualTo("public_key");
        assertThat(bank.link("url", "ftp://127.0.0.1/").expect(400).get("field"))
                .isEqualTo("url");
        // The stage allows loopback over IPv4 only.
        assertThat(bank.link(
                                "url",
                                "http://[::1]:"
                                        + URI.create(shop.receiver.url()).getPort())
                        .expect(400)
                        .get("detail"))
                .contains("loopback");
        assertThat(bank.link("exposure_limit", 5, "if_version", 0).expect(409).get("code"))
                .isEqualTo("stale");
        bank.api()
                .post("/v1/peers", fields("peer_no", BankClient.PEER, "currency", "USD"))
                .expect(422);
        assertThat(bank.api().all("/v1/peers?limit=1"))
                .containsExactly(bank.addPeer().expect(200).json());
    }

    /** Sends a signed message about 100 fen for Bob, and checks the signature of an answer that is one. */
    private Answer say(String type, String number, Object... changed) {
        Map<String, Object> message = fields(
                "type",
                type,
                "nonce",
                UUID.randomUUID(),
                "sent_at",
                Instant.now(),
                "number",
                number,
                "from_account",
                "alice",
                "to_account",
                "bob",
                "amount",
                100,
                "currency",
                "CNY");
        message.putAll(fields(changed));
        String body = Json.write(message);
        try {
            Signature ed25519 = Signature.getInstance("Ed25519");
            ed25519.initSign(key.getPrivate());
            ed25519.update(("payonce-peer-1 request\n" + body).getBytes(UTF_8));
            Answer answer = address.send(
                    "POST",
                    "",
                    body.getBytes(UTF_8),
                    FaultyLine.SIGNATURE,
                    Base64.getEncoder().encodeToString(ed25519.sign()));
            if (answer.status() == 200) {
                String hash = HexFormat.of()
                        .formatHex(MessageDigest.getInstance("SHA-256").digest(body.getBytes(UTF_8)));
                ed25519.initVerify(KeyFactory.getInstance("Ed25519")
                        .generatePublic(
                                new X509EncodedKeySpec(Base64.getDecoder().decode(banksKey))));
                ed25519.update(("payonce-peer-1 answer " + hash + "\n" + answer.text()).getBytes(UTF_8));
                assertThat(ed25519.verify(Base64.getDecoder()
                                .decode(answer.headers()
                                        .firstValue(FaultyLine.SIGNATURE)
                                        .orElseThrow())))
                        .isTrue();
            }
            return answer;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
