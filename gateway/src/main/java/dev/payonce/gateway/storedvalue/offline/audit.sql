-- check: An IOU was cleared exactly when its code paid its order, from its account
SELECT o.merchant_id, o.order_no FROM iou o
LEFT JOIN instruction i ON i.merchant_id = o.merchant_id AND i.reference = o.order_no AND i.pay_code_hash = o.code_hash
    AND i.state = 'succeeded'
WHERE o.rejection IS NULL AND (i.amount, i.currency, i.provider_ref) IS DISTINCT FROM (o.amount, o.currency, o.account_no)
UNION ALL
SELECT merchant_id, order_no FROM payment p WHERE starts_with(extras, '{"iou":') AND NOT EXISTS (
    SELECT FROM iou o WHERE o.merchant_id = p.merchant_id AND o.order_no = p.order_no AND o.rejection IS NULL);

-- check: What is left of the devices' allowances is what their accounts hold for them
SELECT merchant_id, account_no FROM (
    SELECT merchant_id, account_no, held FROM offline_device
    UNION ALL
    SELECT merchant_id, account_no, -held_change FROM account_line
    WHERE held_change <> 0 AND (kind = 'payment' OR subject LIKE 'offline_device/%')) both_sides
GROUP BY merchant_id, account_no HAVING sum(held) <> 0;

-- check: A device has spent no more than it was certified for, and one that went past that in time is blocked
SELECT merchant_id, device_no FROM offline_device d,
    LATERAL (SELECT substr(certificate, 38, 9)::bigint) certified (allowance)
WHERE spent > allowance OR held <> CASE WHEN released_at IS NULL THEN allowance - spent ELSE 0 END
UNION ALL
SELECT merchant_id, device_no FROM offline_debt JOIN offline_device USING (merchant_id, device_no)
WHERE blocked_at IS NULL AND released_at IS NULL;

-- check: What an allowance did not cover is a debt, and the ledger holds what is left of each
SELECT merchant_id, order_no FROM (SELECT * FROM iou WHERE debt > 0) o FULL JOIN offline_debt d USING (merchant_id, order_no)
WHERE o.debt IS DISTINCT FROM d.amount OR (d.status = 'recovered') <> (d.recovered = d.amount)
UNION ALL
SELECT merchant_id, order_no FROM (
    SELECT merchant_id, order_no, amount - recovered AS owed FROM offline_debt WHERE status = 'open'
    UNION ALL
    SELECT merchant_id, split_part(subject, '/', 2), CASE credit WHEN 'offline_debts' THEN amount ELSE -amount END
    FROM ledger_entry WHERE 'offline_debts' IN (debit, credit)) both_sides
GROUP BY merchant_id, order_no HAVING sum(owed) <> 0;

-- check: Every allowance will be released, and every open debt will be recovered
SELECT merchant_id, subject FROM (
    SELECT merchant_id, 'offline-release/' || device_no AS subject FROM offline_device WHERE released_at IS NULL
    UNION ALL
    SELECT merchant_id, concat_ws('/', 'offline-debt', account_no, order_no) FROM offline_debt WHERE status = 'open') needed
WHERE NOT EXISTS (SELECT FROM due_work w WHERE w.merchant_id = needed.merchant_id AND w.subject = needed.subject);

-- check: No device outlives the link that it was enrolled through
SELECT merchant_id, d.device_no FROM offline_device d JOIN wallet_link l USING (merchant_id, account_no, link_no)
WHERE l.revoked_at < business_now() - interval '1 minute' AND d.revoked_at IS NULL AND d.released_at IS NULL;
