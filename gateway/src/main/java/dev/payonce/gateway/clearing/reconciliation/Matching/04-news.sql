-- Step 4. The odd rows that tell us something new about an instruction, one for each. They are applied as evidence,
-- as an answer from the provider would be.
SELECT DISTINCT ON (no) no, line, kind, reference, amount, pending, provider_ref, moved_at, count(*) OVER () AS among
FROM odd_row
WHERE abs(amount) = our_amount
    -- Only its commit credits an incoming transfer.
    AND our_kind <> 'incoming'
    AND CASE kind
        -- A payment that the same bill shows as reversed is no news of money.
        WHEN 'payment' THEN state NOT IN ('succeeded', 'stray') AND NOT undone
        ELSE state IN ('open', 'closing', 'reversing')
            -- A refund that we hold to have failed is news.
            OR (kind = 'refund' AND role IN ('refund', 'return') AND state = 'failed' AND NOT pending) END
ORDER BY no, line
