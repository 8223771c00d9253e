package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

/** The calendar belongs to the whole installation, so these cases share one method where they share dates. */
@Audited
class ScheduleTest {
    private static final BusinessCalendar CALENDAR =
            new BusinessCalendar(Stage.FIRST.areas().infra.database, Stage.FIRST.areas().core.changes);

    @Test
    void weekendsAreOffButForWhatTheOperatorEnters() {
        try (var office = new Office()) {
            LocalDate friday = LocalDate.of(2001, 3, 2);
            assertThat(CALENDAR.lastWorkingDay(friday.plusDays(2))).isEqualTo(friday);

            office.put("/v1/admin/calendar/" + friday, "working", false, "name", "Holiday")
                    .expect(200);
            assertThat(CALENDAR.lastWorkingDay(friday.plusDays(2))).isEqualTo(friday.minusDays(1));
            office.put("/v1/admin/calendar/" + friday.plusDays(1), "working", true)
                    .expect(200);
            assertThat(CALENDAR.lastWorkingDay(friday.plusDays(2))).isEqualTo(friday.plusDays(1));
            office.put("/v1/admin/calendar/" + friday, "working", true).expect(200);
            assertThat(Office.lines(
                            office.admin
                                    .get("/v1/admin/calendar?from=2001-01-01")
                                    .list("data"),
                            "date",
                            "working"))
                    .containsExactly("2001-03-02 true", "2001-03-03 true");
        }
    }

    @Test
    void aHolidayHoldsBackT1ButNotD1AndTheNextWorkingDayPaysEverythingAtTen() {
        try (var t1 = new Office(ALIPAY).collect("t1");
                var d1 = new Office(ALIPAY).collect("d1")) {
            d1.shop.paid("tea", ALIPAY);
            t1.shop.paid("tea", ALIPAY);
            LocalDate own = d1.reconcile();
            LocalDate day = t1.reconcile();
            t1.put("/v1/admin/calendar/" + day.plusDays(1), "working", false).expect(200);
            t1.put("/v1/admin/calendar/" + day.plusDays(2), "working", true).expect(200);

            assertThat(run(d1, own.plusDays(1), "09:59")).isBeforeOrEqualTo(at(own.plusDays(1), "10:00"));
            assertThat(nets(d1)).isEmpty();
            assertThat(run(d1, own.plusDays(1), "10:00")).isEqualTo(at(own.plusDays(2), "10:00"));
            assertThat(nets(d1)).containsExactly("1839");

            run(t1, day.plusDays(1), "10:00");
            assertThat(nets(t1)).isEmpty();
            t1.shop.paid("holiday", ALIPAY, "amount", 1000);
            assertThat(run(t1, day.plusDays(2), "10:00"))
                    .as("while the bill is late")
                    .isEqualTo(at(day.plusDays(2), "10:05"));
            assertThat(nets(t1)).isEmpty();
            t1.reconcile();
            run(t1, day.plusDays(2), "10:05");
            assertThat(nets(t1)).containsExactly("2833");
        }
    }

    @Test
    void merchantsThatRunTogetherEachKeepTheirOwnBillsAndNextTime() {
        try (var late = new Office(ALIPAY).collect("d1");
                var punctual = new Office(ALIPAY).collect("d1");
                var direct = new Office(WECHAT)) {
            late.shop.paid("tea", ALIPAY);
            punctual.shop.paid("tea", ALIPAY, "amount", 1000);
            direct.shop.paid("tea", WECHAT, "amount", 2000);
            Stream.of(late, punctual, direct, direct).forEach(Office::reconcile);
            LocalDate payday = punctual.reconcile().plusDays(1);

            assertThat(late.shop.areas.clearing.settlementSchedule.run(
                            List.of(direct.shop.id, punctual.shop.id, late.shop.id),
                            Settlement.Company.ALONE,
                            at(payday, "10:00")))
                    .containsOnly(
                            Map.entry(late.shop.id, at(payday, "10:05")),
                            Map.entry(punctual.shop.id, at(payday.plusDays(1), "10:00")),
                            Map.entry(direct.shop.id, at(payday.plusDays(1), "10:00")));
            assertThat(Stream.of(late, punctual, direct).map(ScheduleTest::nets))
                    .containsExactly(List.of(), List.of("994"), List.of("1988"));
        }
    }

    @Test
    void aBillThatStaysAwayHoldsThePayoutOnlyUntilNoon() {
        try (var office = new Office(ALIPAY).collect("d1")) {
            office.shop.paid("tea", ALIPAY);
            LocalDate payday = office.reconcile().plusDays(2);
            run(office, payday, "11:59");
            assertThat(nets(office)).isEmpty();
            assertThat(run(office, payday, "12:00")).isEqualTo(at(payday, "13:00"));
            assertThat(nets(office)).containsExactly("1839");
        }
    }

    @Test
    void afterDowntimeTheQueueSettlesTheMissedDaysOfAllButTheOneMerchantThatFails() {
        try (var stage = new MovableStage();
                Handle database = Jdbi.open(stage.jdbcUrl)) {
            List<Office> offices = Stream.generate(() -> new Office(stage.first, WECHAT))
                    .limit(10)
                    .toList();
            offices.forEach(office -> office.shop.paid("tea", WECHAT));
            offices.forEach(Office::reconcile);
            Office broken = offices.get(5);
            database.execute(
                    "ALTER TABLE settlement ADD CONSTRAINT broken CHECK (merchant_id <> %s)".formatted(broken.shop.id));
            stage.fetchNoBills();
            stage.jump(Duration.ofDays(5));

            assertThat(offices).filteredOn(office -> nets(office).isEmpty()).containsExactly(broken);
            assertThat(offices).flatMap(ScheduleTest::nets).hasSize(9).containsOnly("1839");
            assertThat(database.select("SELECT count(*) FROM due_work WHERE subject = 'settlement/daily'")
                            .mapTo(Integer.class)
                            .one())
                    .isEqualTo(10);

            offices.forEach(Office::close);
        }
    }

    private static Instant run(Office office, LocalDate date, String time) {
        return office.shop
                .areas
                .clearing
                .settlementSchedule
                .run(List.of(office.shop.id), Settlement.Company.ALONE, at(date, time))
                .get(office.shop.id);
    }

    private static Instant at(LocalDate date, String time) {
        return OffsetDateTime.parse(date + "T" + time + "+08:00").toInstant();
    }

    private static List<String> nets(Office office) {
        return Office.lines(office.shop.api.all("/v1/settlements?limit=1"), "net");
    }
}
