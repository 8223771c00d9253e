package dev.payonce.gateway.core.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.infra.value.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Any number of notifications as one chat message, in Chinese with the API's own names, within every bot's size limit. */
final class ChatMessage {
    /** WeCom's limit, which is the lowest of the three. */
    static final int MAX_BYTES = 2048;

    private static final int MAX_IN_FULL = 3;
    private static final int MAX_DETAIL_CHARS = 160;

    private static final Map<String, String> TITLES = Map.ofEntries(
            Map.entry("raised", "告警"),
            Map.entry("resolved", "已解除"),
            Map.entry("test", "测试"),
            Map.entry("unknown_too_long", "结果长时间未知"),
            Map.entry("channel_unhealthy", "通道异常"),
            Map.entry("discrepancy", "通知与记录不符"),
            Map.entry("discrepancy_ageing", "差异久未处理"),
            Map.entry("bill_differs", "账单有差异"),
            Map.entry("bill_missing", "账单迟到"),
            Map.entry("review_waiting", "合规审核待处理"),
            Map.entry("overdue", "处理超时"),
            Map.entry("reversal_failed", "撤销失败"),
            Map.entry("refund_stuck", "退款受阻"),
            Map.entry("return_failed", "退回失败"),
            Map.entry("payout_stuck", "付款受阻"),
            Map.entry("payout_failed", "付款失败"),
            Map.entry("payout_returned", "付款退票"),
            Map.entry("settlement_failed", "结算失败"),
            Map.entry("money_in_closed_account", "已销户账户收到资金"),
            Map.entry("iou_rejected", "离线交易被拒"),
            Map.entry("offline_debt_ageing", "离线欠款久未追回"),
            Map.entry("webhook_backlog", "通知积压"),
            Map.entry("webhook_abandoned", "通知已放弃"),
            Map.entry("certificate_expiring", "证书即将到期"),
            Map.entry("retreat", "服务已降级"),
            Map.entry("restored", "已从备份恢复"),
            Map.entry("expiry_stuck", "临时变更未能恢复"),
            Map.entry("database_unusable", "数据库不可用"),
            Map.entry("disk_filling", "磁盘即将写满"),
            Map.entry("destination_failing", "告警发送失败"));

    private ChatMessage() {}

    /** Without {@code details} it holds no text from outside, which a bot's content filter might refuse. */
    static String of(List<Notification> notifications, boolean details) {
        var lines = new ArrayList<String>();
        if (notifications.size() > MAX_IN_FULL || !details) {
            notifications.stream()
                    .collect(Collectors.groupingBy(ChatMessage::heading, TreeMap::new, Collectors.counting()))
                    .forEach((heading, count) -> lines.add(heading + " × " + count));
        }
        if (details) {
            notifications.stream().limit(MAX_IN_FULL).map(ChatMessage::inFull).forEach(lines::add);
        }
        var text = new StringBuilder("PayOnce");
        if (notifications.size() > 1) {
            text.append(" × ").append(notifications.size());
        }
        for (String line : lines) {
            if ((text + "\n" + line).getBytes(UTF_8).length <= MAX_BYTES) {
                text.append('\n').append(line);
            }
        }
        return text.toString();
    }

    private static String heading(Notification notification) {
        AlertView alert = notification.alert();
        return "[" + title(notification.cause()) + "]" + (alert == null ? "" : " " + title(alert.kind()));
    }

    private static String title(Enum<?> constant) {
        String name = Names.of(constant);
        return (TITLES.getOrDefault(name, "") + " " + name).strip();
    }

    private static String inFull(Notification notification) {
        AlertView alert = notification.alert();
        if (alert == null) {
            return heading(notification);
        }
        String whose = alert.merchant() == 0 ? "" : "商户 merchant " + alert.merchant() + ", ";
        return String.join(
                "\n", heading(notification), whose + inert(alert.subject()), inert(alert.detail()), alert.id());
    }

    /** Feishu reads an {@code <at>} tag in plain text, and a new line could pass for another alert. */
    private static String inert(String text) {
        int[] kept = text.replace('<', '‹')
                .replaceAll("\\p{Cc}", " ")
                .codePoints()
                .limit(MAX_DETAIL_CHARS)
                .toArray();
        return new String(kept, 0, kept.length);
    }
}
