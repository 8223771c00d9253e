-- check: Only evidence has ended an instruction
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.state IN ('succeeded', 'stray', 'failed', 'reversed') AND NOT EXISTS (
    SELECT FROM evidence e
    WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no
      AND e.state = i.state AND e.discrepancy IS NULL
      AND split_part(e.outcome, ':', 1) = ANY (CASE i.state
          WHEN 'failed' THEN ARRAY['declined', 'rejected', 'not_sent', 'not_found']
            || CASE WHEN i.reason = 'ALREADY_REPAID' THEN ARRAY['succeeded'] END -- a second return that paid is not booked
          WHEN 'reversed' THEN ARRAY['declined', 'bounced']
          ELSE ARRAY['succeeded'] END));

-- check: Everything that is still open is due to be looked at
SELECT i.merchant_id, i.no FROM instruction i
WHERE (i.state IN ('open', 'closing', 'reversing') OR i.next_step IS NOT NULL) AND NOT EXISTS (
    SELECT FROM due_work w
    WHERE w.merchant_id = i.merchant_id AND i.next_step IS NOT NULL
      AND w.subject = CASE i.kind WHEN 'payout' THEN 'payout/' WHEN 'transfer' THEN 'transfer/' ELSE 'payment/' END
          || i.reference || '/' || i.no)
UNION ALL
SELECT p.merchant_id, p.order_no FROM payment p
WHERE (p.checkout OR p.extras::jsonb ->> 'review' = 'pending') AND p.status = 'accepted' AND NOT p.closing AND NOT EXISTS (
    SELECT FROM due_work w WHERE w.merchant_id = p.merchant_id AND w.subject = 'expiry/' || p.order_no);

-- check: Each instruction's kind agrees with its request and its number
SELECT merchant_id, no FROM instruction
WHERE kind <> CASE WHEN ask IN ('payout', 'transfer') THEN ask WHEN charge_no IS NULL THEN 'charge'
        WHEN refund_no IS NULL THEN 'return' ELSE 'refund' END
    OR no !~ CASE kind WHEN 'charge' THEN '^P' WHEN 'refund' THEN '^R' WHEN 'return' THEN '^[B-H]' WHEN 'payout' THEN '^T' ELSE '^X' END;
