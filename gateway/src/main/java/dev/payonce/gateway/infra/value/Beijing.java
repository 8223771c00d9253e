package dev.payonce.gateway.infra.value;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** The providers' time, in which business days are cut. It has no daylight saving. */
public final class Beijing {
    public static final ZoneOffset ZONE = ZoneOffset.ofHours(8);

    private Beijing() {}

    public static LocalDate date(Instant time) {
        return LocalDate.ofInstant(time, ZONE);
    }

    public static Instant start(LocalDate date) {
        return date.atStartOfDay(ZONE).toInstant();
    }
}
