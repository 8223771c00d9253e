-- check: The master key and the offline signing keys are as the record of changes last left them
SELECT r.merchant_id, r.rule FROM rule_state r JOIN rule_change c ON c.id = r.version
WHERE r.rule = 'master_key' AND c.to_value::json #>> '{}' IS DISTINCT FROM (SELECT left(master_key_proof, 8) FROM installation)
UNION ALL
SELECT r.merchant_id, r.rule FROM rule_state r JOIN rule_change c ON c.id = r.version
LEFT JOIN offline_issuer i ON i.merchant_id = r.merchant_id
WHERE r.rule = 'offline_key' AND c.to_value::json #>> '{}' IS DISTINCT FROM i.public_key;

-- check: Every master key that was replaced has left what its fingerprints need
SELECT 0::bigint, 'change ' || c.id FROM rule_change c
WHERE c.rule = 'master_key' AND NOT EXISTS (SELECT FROM retired_key WHERE left(proof, 8) = c.from_value::json #>> '{}');
