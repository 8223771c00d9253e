-- Step 10. One entry for the whole bill: the fees that it prints, less those that its discrepancies hold in suspense.
WITH entry AS (
    SELECT :merchant AS merchant_id, 'bill/' || :bill AS subject, 'provider_fee' AS kind,
        :provider AS provider, :payee AS payee, :fees - coalesce(sum(held_fee), 0) AS amount,
        :currency AS currency, CAST(:now AS timestamptz) AS posted_at
    FROM discrepancy
    WHERE merchant_id = :merchant AND bill_id = :bill)
<post_entries>
