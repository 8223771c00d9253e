-- The one discrepancy that a person resolves, for close.sql.
SELECT :id AS discrepancy_id, :outcome AS outcome, :fee AS provider_fee,
    :r.resolvedBy AS resolved_by, :r.credential AS credential, :r.reason AS reason
