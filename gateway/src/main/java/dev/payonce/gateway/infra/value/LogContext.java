package dev.payonce.gateway.infra.value;

import java.util.Map;

/** What the current thread is working on. Every record that it logs carries these fields. */
public final class LogContext {
    private record Subject(MerchantId merchant, String field, String number) {}

    private static final ThreadLocal<Subject> CURRENT = new ThreadLocal<>();

    private LogContext() {}

    public static void aboutOrder(MerchantId merchant, OrderNo orderNo) {
        about(merchant, "order_no", orderNo.value());
    }

    /** Holds until the request or the thread ends. {@code field} names the kind of business number. */
    public static void about(MerchantId merchant, String field, String number) {
        CURRENT.set(new Subject(merchant, field, number));
    }

    /** The action with this thread's context, for another thread that has none of its own. */
    public static Runnable carried(Runnable action) {
        Subject subject = CURRENT.get();
        return () -> {
            CURRENT.set(subject);
            try {
                action.run();
            } finally {
                clear();
            }
        };
    }

    public static void clear() {
        CURRENT.remove();
    }

    public static void addTo(Map<String, Object> record) {
        Subject subject = CURRENT.get();
        if (subject != null) {
            record.put("merchant", subject.merchant().value());
            record.put(subject.field(), subject.number());
        }
    }
}
