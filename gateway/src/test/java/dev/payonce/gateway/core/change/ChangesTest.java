package dev.payonce.gateway.core.change;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    private static final Stage.Node SECOND = STAGE.addNode();

    private static final Http ADMIN = OnCall.adminAt(STAGE.first);
    private static final Http COLLEAGUE = OnCall.adminAt(SECOND);

    record Band(int low, int high) {
        Band {
            if (low >= high) {
                throw Refusal.invalid("low", "must be below high");
            }
        }
    }

    @BeforeAll
    static void makeAHistory() {
        set(define(Switch.of("band", Band.class, new Band(1, 2), "")), "value", new Band(1, 3))
                .expect(200);
        set(define(Switch.whole("history", 0, 0, 9, "")), "value", 1, "alert", "A", "revert_at", STAGE.in(HOUR))
                .expect(200);
        new Shop(STAGE.first, WECHAT).close();
    }

    @Test
    void aChangeSaysWhoWhenWhyAndOnWhichAlertAndEveryNodeFollows() {
        Switch<Long> limit = define(Switch.whole("limit", 10, 0, 99, ""));
        Instant before = STAGE.now().minusMillis(1);

        Answer set = set(limit, "value", 20, "reason", "周五高峰 \"peak\"", "alert", "PD-7")
                .expect(200);

        assertThat(STAGE.first.areas().core.switches.get(limit)).isEqualTo(20);
        eventually(() -> assertThat(SECOND.areas().core.switches.get(limit)).isEqualTo(20));
        Answer entry = COLLEAGUE.get("/v1/admin/changes/" + set.get("version"));
        assertThat(Stream.of("actor", "alert", "rule", "from", "to", "reason").map(entry::get))
                .containsExactly(OnCall.actor(ADMIN), "PD-7", "limit", "10", "20", "周五高峰 \"peak\"");
        assertThat(Instant.parse(entry.get("at"))).isBetween(before, STAGE.now());
        assertThat(ADMIN.all("/v1/admin/changes?alert=PD-7")).containsExactly(entry.json());

        set(limit, "value", 20).expect(200);
        assertThat(steps(limit)).as("a repeat changes nothing").containsExactly("10>20");
    }

    @Test
    void theAuthorMayComeInHeaders() {
        Switch<Boolean> flag = define(Switch.of("flag", Boolean.class, false, ""));
        byte[] body = "{\"value\":true}".getBytes(UTF_8);

        assertThat(ADMIN.send("PUT", path(flag), body).expect(400).get("field")).isEqualTo("reason");
        ADMIN.send("PUT", path(flag), body, "PayOnce-Reason", "100%").expect(400);
        ADMIN.send("PUT", path(flag), body, "PayOnce-Reason", "x", "PayOnce-If-Version", "1")
                .expect(409);
        Answer set = ADMIN.send("PUT", path(flag), body, "PayOnce-Reason", "%E9%AB%98 a+b", "PayOnce-If-Version", "0");

        assertThat(set.expect(200).get("reason")).isEqualTo("高 a+b");
    }

    @Test
    void ofEditsFromTheSameVersionOneWinsAndTheRestAreStale() {
        Switch<Long> raced = define(Switch.whole("raced", 0, 0, 99, ""));

        List<Answer> answers = Shop.atOnce(
                8,
                i -> send(
                        i % 2 == 0 ? ADMIN : COLLEAGUE,
                        "PUT",
                        path(raced),
                        "value",
                        i + 1,
                        "reason",
                        "race",
                        "if_version",
                        0));

        assertThat(answers).filteredOn(answer -> answer.status() == 200).hasSize(1);
        assertThat(answers)
                .filteredOn(answer -> "stale".equals(answer.get("code")))
                .hasSize(7);
        assertThat(steps(raced)).hasSize(1);
    }

    @Test
    void changesToManyRulesAtOnceMakeOneUnbrokenChain() {
        Shop.atOnce(
                8,
                i -> (i % 2 == 0 ? ADMIN : COLLEAGUE)
                        .post("/v1/admin/merchants", fields("name", "At once " + i))
                        .expect(201));

        List<Long> ids = ADMIN.all("/v1/admin/changes?limit=7").reversed().stream()
                .map(entry -> entry.required("id").asLong())
                .toList();
        assertThat(ids)
                .hasSizeGreaterThan(8)
                .isSorted()
                .doesNotHaveDuplicates()
                .startsWith(1L)
                .endsWith((long) ids.size());
    }

    @Test
    void aChangeAndItsEntryCommitTogetherOrNotAtAll() {
        Changes changes = STAGE.first.areas().core.changes;
        Rule rule = Rule.of(null, "calendar", "2031-01-01");

        // PostgreSQL cannot store this reason, so the entry fails after the change has been made.
        assertThatThrownBy(() -> changes.apply(Author.of("test", "\0"), rule, edit -> {
                    edit.record(null, "made");
                    return edit.handle().execute("INSERT INTO calendar_day VALUES ('2031-01-01', false)");
                }))
                .isInstanceOf(DatabaseFailure.class);

        assertThat(changes.version(rule)).isZero();
        assertThat(STAGE.execute("DELETE FROM calendar_day WHERE date = '2031-01-01'"))
                .isZero();
    }

    @Test
    void onlyARulesLatestChangeCanBeRevertedAndOnlyOnce() {
        Switch<Long> undone = define(Switch.whole("undone", 0, 0, 99, ""));
        String earlier = set(undone, "value", 1).get("version");
        String latest = set(undone, "value", 2).get("version");

        assertThat(revert(earlier).expect(409).get("code")).isEqualTo("stale");
        Answer undo = revert(latest).expect(201);

        assertThat(undo.get("undoes")).isEqualTo(latest);
        assertThat(revert(latest).expect(200).json()).isEqualTo(undo.json());
        assertThat(steps(undone)).containsExactly("0>1", "1>2", "2>1");
    }

    @Test
    void aTemporaryValueGoesBackByItself() {
        Switch<Long> brief = define(Switch.whole("brief", 0, 0, 99, ""));
        set(brief, "value", 5, "revert_at", "2020-01-01T00:00:00Z").expect(400);

        set(brief, "value", 5, "revert_at", STAGE.in(HOUR)).expect(200);
        STAGE.jump(HOUR.minusMinutes(5));
        assertThat(steps(brief)).containsExactly("0>5");

        STAGE.jump(Duration.ofMinutes(5));
        assertThat(steps(brief)).containsExactly("0>5", "5>0");
        assertThat(ADMIN.get(path(brief)).get("set_by")).isEqualTo(Changes.EXPIRY);
    }

    @Test
    void noStepIsSkippedByHandOrByAnExpiry() {
        Switch<Long> ladder =
                define(Switch.whole("ladder", 0, 0, 4, "").stepwise((at, goal) -> at + Long.signum(goal - at)));

        assertThat(set(ladder, "value", 2).expect(422).get("code")).isEqualTo("step_skipped");
        set(ladder, "value", 1, "revert_at", STAGE.in(HOUR)).expect(200);
        set(ladder, "value", 2, "revert_at", STAGE.in(HOUR)).expect(200);
        send(ADMIN, "DELETE", path(ladder), "reason", "over").expect(422);
        STAGE.jump(HOUR);

        eventually(() -> assertThat(steps(ladder)).containsExactly("0>1", "1>2", "2>1", "1>0"));
    }

    @Test
    void aLaterChangeReplacesTheExpiry() {
        Switch<Long> kept = define(Switch.whole("kept", 0, 0, 99, ""));
        String temporary = set(kept, "value", 5, "revert_at", STAGE.in(HOUR)).get("version");

        assertThat(set(kept, "value", 5).get("revert_at")).isNull();
        STAGE.jump(HOUR);

        eventually(() -> assertThat(
                        STAGE.execute("UPDATE due_work SET lane = lane WHERE subject = ?", "rule_expiry/" + temporary))
                .isZero());
        assertThat(steps(kept)).containsExactly("0>5", "5>5");
    }

    @ParameterizedTest
    @CsvSource({"lasting,", "temporary, 7200"})
    void aRevertBringsATemporaryValueBackWithItsExpiry(String name, @Nullable Long seconds) {
        Switch<Long> limit = define(Switch.whole("under_" + name, 1000, 0, 9000, ""));
        String until = set(limit, "value", 2000, "revert_at", STAGE.in(HOUR)).get("revert_at");
        String later = seconds == null ? null : STAGE.now().plusSeconds(seconds).toString();
        Answer top = set(limit, "value", 9000, "revert_at", later).expect(200);

        Answer undo = revert(top.get("version")).expect(201);
        assertThat(undo.get("revert_at")).isEqualTo(until);
        Answer redo = revert(undo.get("id")).expect(201);
        assertThat(redo.get("revert_at")).isEqualTo(top.get("revert_at"));
        String last = revert(redo.get("id")).expect(201).get("id");
        STAGE.jump(HOUR);

        eventually(() -> assertThat(steps(limit))
                .containsExactly("1000>2000", "2000>9000", "9000>2000", "2000>9000", "9000>2000", "2000>1000"));
        assertThat(revert(ADMIN.get(path(limit)).get("version")).expect(422).get("code"))
                .isEqualTo("irreversible");
        Damage.isFound(
                STAGE.jdbcUrl, "brings back its expiry", "UPDATE rule_change SET revert_at = NULL WHERE id = " + last);
    }

    @Test
    void aRevertSkipsATemporaryValueWhoseTimeIsOverAndCanItselfBeRevertedWhole() {
        Switch<Long> stairs =
                define(Switch.whole("stairs", 0, 0, 4, "").stepwise((at, goal) -> at + Long.signum(goal - at)));
        Areas areas = STAGE.first.areas();
        Instant until = STAGE.now().plus(HOUR);
        areas.core.switches.set(Shop.AUTHOR.until(until), stairs, null, 1L);
        String top = Long.toString(
                areas.core.switches.set(Shop.AUTHOR, stairs, null, 2L).version());
        STAGE.jump(HOUR);

        Answer undo = revert(top).expect(201);
        assertThat(revert(undo.get("id")).expect(201).get("revert_at")).isNull();

        assertThat(steps(stairs)).containsExactly("0>1", "1>2", "2>1", "1>0", "0>1", "1>2");
    }

    @Test
    void aMerchantFollowsTheInstallationUnlessItHasAValueOfItsOwn() {
        Switch<Long> rate = define(Switch.whole("rate", 10, 0, 99, "").forEachMerchant());
        Switches switches = STAGE.first.areas().core.switches;
        MerchantId merchant = STAGE.first
                .areas()
                .core
                .merchants
                .create(Shop.AUTHOR, "Own rate")
                .id();
        String own = "/v1/admin/merchants/" + merchant + "/switches/";

        String change = send(ADMIN, "PUT", own + "rate", "value", 10, "reason", "pinned")
                .expect(200)
                .get("version");
        set(rate, "value", 30).expect(200);
        assertThat(switches.get(rate, merchant)).isEqualTo(10);
        assertThat(switches.get(rate, new MerchantId(999))).isEqualTo(30);

        revert(change).expect(201);
        assertThat(switches.get(rate, merchant)).isEqualTo(30);
        send(ADMIN, "PUT", own + "history", "value", 1, "reason", "not per merchant")
                .expect(400);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            history | "1"                              | value
            history | 1.5                              | value
            history | 10                               | value
            history | true                             | value
            history | 99999999999999999999             | value
            history | null                             | value
            band    | {"low":1}                        | value
            band    | {"low":1,"high":2,"colour":3}    | value
            band    | {"low":2,"high":1}               | low
            """)
    void aValueOfTheWrongFormIsRefused(String name, String value, String field) {
        byte[] body = ("{\"reason\":\"try\",\"value\":" + value + "}").getBytes(UTF_8);

        assertThat(ADMIN.send("PUT", "/v1/admin/switches/" + name, body)
                        .expect(400)
                        .get("field"))
                .isEqualTo(field);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            the one before it | UPDATE rule_change SET actor = 'someone else' WHERE id = 2
            the one before it | UPDATE rule_change SET at = at + '1 microsecond' WHERE id = 2
            the one before it | UPDATE rule_change SET alert = NULL WHERE rule = 'history'
            the one before it | UPDATE rule_change SET merchant_id = 7 WHERE id = 2
            the one before it | UPDATE rule_change SET rule = 'other' WHERE id = 2
            the one before it | UPDATE rule_change SET from_value = '1' WHERE id = 2
            the one before it | UPDATE rule_change SET to_value = '1' WHERE id = 2
            the one before it | UPDATE rule_change SET reason = 'better' WHERE id = 2
            the one before it | UPDATE rule_change SET revert_at = NULL WHERE rule = 'history'
            the one before it | UPDATE rule_change SET undoes = 1 WHERE id = 2
            the one before it | DELETE FROM rule_change WHERE id = 1
            the one before it | DELETE FROM rule_change WHERE id = 3
            from the end      | DELETE FROM rule_change WHERE id = (SELECT id FROM rule_change_head)
            from the end      | DELETE FROM rule_change; DELETE FROM rule_change_head; DELETE FROM rule_state
            from the end      | DELETE FROM rule_change WHERE id > 3; UPDATE rule_change_head SET (id, hash) = (SELECT id, hash FROM rule_change WHERE id = 3)
            last left it      | UPDATE switch SET value = '7' WHERE name = 'history'
            last left it      | UPDATE api_key SET scopes = 'admin'
            last left it      | UPDATE channel SET url = 'https://elsewhere.example'
            are on record     | UPDATE merchant SET name = concat(name, '!')
            in the clear      | UPDATE rule_change SET to_value = '{"url":"https://a.example/token"}' WHERE rule LIKE 'webhook%'
            last left it      | DELETE FROM rule_state WHERE rule LIKE 'key/%'
            """)
    void tamperingIsFound(String check, String damage) {
        Damage.isFound(STAGE.jdbcUrl, check, damage);
    }

    @ParameterizedTest
    @CsvSource({"UPDATE rule_change SET reason = ''", "DELETE FROM rule_change", "TRUNCATE rule_change"})
    void theRecordIsAppendOnly(String change) {
        try (Handle handle = Jdbi.open(STAGE.jdbcUrl)) {
            assertThatThrownBy(() -> handle.execute(change)).hasMessageContaining("append-only");
        }
    }

    private static <V> Switch<V> define(Switch<V> which) {
        STAGE.first.areas().core.switches.define(which);
        SECOND.areas().core.switches.define(which);
        return which;
    }

    private static String path(Switch<?> which) {
        return "/v1/admin/switches/" + which.name();
    }

    private static Answer set(Switch<?> which, Object... body) {
        return send(
                ADMIN,
                "PUT",
                path(which),
                Stream.concat(Stream.of("reason", "test"), Arrays.stream(body)).toArray());
    }

    private static Answer revert(String change) {
        return ADMIN.post("/v1/admin/changes/" + change + "/revert", fields("reason", "a mistake"));
    }

    private static List<String> steps(Switch<?> which) {
        return ADMIN.all("/v1/admin/changes?rule=" + which.name()).reversed().stream()
                .map(entry -> entry.get("from") + ">" + entry.get("to"))
                .toList();
    }
}
