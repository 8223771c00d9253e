# Example Prometheus rules, for a scrape job called payonce. Alerts about one payment, bill or payout come from the
# gateway itself.
groups:
  - name: payonce
    rules:
      - alert: PayOnceNodeDown
        expr: up{job="payonce"} == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} cannot be scraped."}
      - alert: PayOnceRetreating
        expr: max(payonce_level) >= 1
        for: 2m
        labels: {severity: warning}
        annotations: {summary: "Degradation is at level {{ $value }}."}
      - alert: PayOnceEntranceClosed
        expr: max(payonce_level) == 4
        labels: {severity: page}
        annotations: {summary: No new payment is being taken.}
      - alert: PayOnceTurningPaymentsAway
        expr: sum(rate(payonce_payments_total{outcome="turned_away"}[5m])) > 0.05 * sum(rate(payonce_payments_total{outcome="recorded"}[5m]))
        for: 5m
        labels: {severity: page}
        annotations: {summary: More than one request is turned away for every twenty payments.}
      - alert: PayOnceFailingUnsent
        expr: sum(increase(payonce_payments_total{outcome="unsent"}[5m])) > 10
        labels: {severity: warning}
        annotations: {summary: Payments are expiring in the queue.}
      - alert: PayOnceOverBudget
        expr: sum(rate(payonce_hop_over_budget_total{hop="request"}[5m])) > 0.01 * sum(rate(payonce_hop_seconds_count{hop="request"}[5m]))
        for: 5m
        labels: {severity: page}
        annotations: {summary: "More than 1% of payments are answered after 1,200 ms."}
      - alert: PayOnceSlowToRecord
        expr: histogram_quantile(0.99, sum by (le) (rate(payonce_hop_seconds_bucket{hop="record"}[5m]))) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The database, or a node, is using half of the budget."}
      - alert: PayOnceUnknownOutcomes
        expr: |
          sum by (provider) (rate(payonce_provider_calls_seconds_count{step="send",outcome="unknown"}[5m]))
            > 0.05 * sum by (provider) (rate(payonce_provider_calls_seconds_count{step="send"}[5m]))
        for: 5m
        labels: {severity: page}
        annotations: {summary: "More than 5% of sends to {{ $labels.provider }} learn nothing."}
      - alert: PayOnceNoAnswerFromTheDatabase
        expr: sum(rate(payonce_http_requests_seconds_count{status=~"500|504"}[5m])) > 0.1
        for: 2m
        labels: {severity: page}
        annotations: {summary: Callers are being told that the outcome is unknown.}
      - alert: PayOnceWorkIsLate
        expr: max(payonce_backlog_late_seconds) > 60
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Queries, reversals or webhooks are a minute late."}
      - alert: PayOnceMoneyNeedsAPerson
        expr: max by (kind) (payonce_open_alerts{kind=~"reversal_failed|return_failed|unknown_too_long"}) > 0
        for: 30m
        labels: {severity: page}
        annotations: {summary: "An alert of the kind {{ $labels.kind }} has been open for half an hour."}
      - alert: PayOnceHeapNearlyFull
        expr: sum by (instance) (jvm_memory_used_bytes{area="heap"}) > 0.9 * sum by (instance) (jvm_memory_max_bytes{area="heap"})
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} is using 90% of its heap."}
