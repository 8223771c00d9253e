package dev.payonce.gateway.infra.job;

import dev.payonce.gateway.infra.value.MerchantId;

/**
 * Something to be done at a time. {@code subject} starts with the kind of job and a slash, and is unique within the
 * merchant. Jobs that wait on the same outside party share a {@code limitKey}, and only so many jobs of one key
 * run at once on a node. The table calls the key {@code lane}.
 */
public record Job(MerchantId merchant, String subject, String limitKey) {
    public static Job of(MerchantId merchant, String limitKey, String kind, Object... arguments) {
        var subject = new StringBuilder(kind);
        for (Object argument : arguments) {
            subject.append('/').append(argument);
        }
        return new Job(merchant, subject.toString(), limitKey);
    }

    public String argument(int index) {
        return subject.split("/", -1)[index + 1];
    }

    String kind() {
        return subject.substring(0, subject.indexOf('/'));
    }
}
