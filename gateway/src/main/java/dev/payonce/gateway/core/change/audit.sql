-- check: Every entry in the record of changes follows from the one before it
-- A webhook endpoint's entry whose URL the upgrade masked keeps its hash. The upgrade's own entry has the new one.
WITH redacted AS (
    SELECT r.key AS id, r.value AS hash
    FROM (SELECT to_value FROM rule_change WHERE rule = 'redaction' ORDER BY id LIMIT 1) c, json_each_text(c.to_value::json) r)
SELECT c.merchant_id, 'change ' || c.id FROM rule_change c LEFT JOIN rule_change before ON before.id = c.id - 1
LEFT JOIN redacted r
    ON r.id = c.id::text AND c.rule LIKE 'webhook_endpoint/%' AND c.id <= (SELECT last_of_v15 FROM rule_change_head)
WHERE coalesce(r.hash, c.hash) <> (
    SELECT encode(sha256(convert_to(
        string_agg(coalesce(octet_length(field) || ':' || field, '-'), '' ORDER BY place), 'UTF8')), 'hex')
    FROM unnest(ARRAY[
        coalesce(before.hash, ''), c.id::text, trim_scale(extract(epoch FROM c.at) * 1000)::text, c.actor, c.alert,
        c.merchant_id::text, c.rule, c.from_value, c.to_value, c.reason,
        trim_scale(extract(epoch FROM c.revert_at) * 1000)::text, c.undoes::text
    ]) WITH ORDINALITY f (field, place));

-- check: Nothing is missing from the end of the record of changes
SELECT 0::bigint, 'the head' FROM (SELECT) one
LEFT JOIN rule_change_head h ON true
LEFT JOIN (SELECT id, hash FROM rule_change ORDER BY id DESC LIMIT 1) last ON true
WHERE (h.id, h.hash) IS DISTINCT FROM (coalesce(last.id, 0), coalesce(last.hash, ''))
UNION ALL
SELECT merchant_id, rule FROM rule_state
FULL JOIN (SELECT merchant_id, rule, max(id) AS latest FROM rule_change GROUP BY 1, 2) c USING (merchant_id, rule)
WHERE version IS DISTINCT FROM latest;

-- check: Every switch, key and channel is as the record of changes last left it
WITH latest AS (
    SELECT r.merchant_id, r.rule, c.id, c.to_value::jsonb AS value FROM rule_state r JOIN rule_change c ON c.id = r.version)
SELECT s.merchant_id, s.name FROM switch s LEFT JOIN latest l ON (l.merchant_id, l.rule) = (s.merchant_id, s.name)
WHERE s.value IS NOT NULL AND s.value::jsonb IS DISTINCT FROM l.value
UNION ALL
-- The upgrade from schema V15 gave stored_value to each key that had manage.
SELECT coalesce(k.merchant_id, 0), k.id FROM api_key k
LEFT JOIN latest l ON (l.merchant_id, l.rule) = (coalesce(k.merchant_id, 0), 'key/' || k.id),
    LATERAL (SELECT to_jsonb(string_to_array(k.scopes, ' ')), (l.value -> 'scopes') || CAST(CASE
        WHEN l.id <= (SELECT last_of_v15 FROM rule_change_head) AND l.value -> 'scopes' @> '"manage"' THEN '["stored_value"]'
        ELSE '[]' END AS jsonb)) scopes (held, recorded)
WHERE (k.revoked = (l.value ->> 'status' = 'revoked') AND held @> recorded AND held <@ recorded) IS NOT TRUE
UNION ALL
SELECT c.merchant_id, c.provider || '/' || c.name FROM channel c
LEFT JOIN latest l ON (l.merchant_id, l.rule) = (c.merchant_id, 'channel/' || c.provider || '/' || c.name)
WHERE jsonb_build_array(c.url, c.priority, c.enabled, c.tuning::jsonb)
    IS DISTINCT FROM jsonb_build_array(l.value -> 'url', l.value -> 'priority', l.value -> 'enabled', l.value -> 'tuning');

-- check: Every merchant has the name and the number that are on record
SELECT m.id, m.name FROM merchant m
JOIN rule_state r ON r.merchant_id = m.id AND r.rule = 'merchant/' || m.id JOIN rule_change c ON c.id = r.version
WHERE (m.name, m.merchant_no) IS DISTINCT FROM (c.to_value::jsonb ->> 'name', c.to_value::jsonb ->> 'merchant_no');

-- check: No key outlasts the expiry that it, or the key that it replaces, was issued with
SELECT coalesce(k.merchant_id, 0), k.id FROM api_key k LEFT JOIN api_key old ON old.id = k.replaces
WHERE coalesce(k.expires_at, 'infinity') > least(k.issued_until, old.issued_until);

-- check: A revert that brings back a temporary value brings back its expiry
WITH c AS (
    SELECT *, lag(revert_at) OVER rule AS revert_at_before, lag(undoes) OVER rule AS undoes_before FROM rule_change
    WINDOW rule AS (PARTITION BY merchant_id, rule ORDER BY id))
SELECT revert.merchant_id, 'change ' || revert.id FROM rule_change revert JOIN c undone ON undone.id = revert.undoes
WHERE revert.id > (SELECT last_of_v15 FROM rule_change_head) AND revert.actor <> 'expiry'
    AND undone.revert_at_before > revert.at AND revert.revert_at IS DISTINCT FROM undone.revert_at_before
    -- The steps of one revert are one change.
    AND (undone.undoes = undone.undoes_before) IS NOT TRUE;

-- check: No webhook URL is in the clear, in its table or in the record of changes
SELECT merchant_id, what FROM installation, (
    SELECT merchant_id, id AS what FROM webhook_endpoint WHERE url IS NOT NULL
    UNION ALL
    SELECT merchant_id, 'change ' || id FROM rule_change, unnest(ARRAY[from_value, to_value]) v
    WHERE CASE WHEN rule LIKE 'webhook_endpoint/%' THEN v::jsonb ->> 'url' !~ '^https*://[^/]+/[*]{4}[0-9a-f]{6}$' END) clear
WHERE NOT clear_webhook_urls;

-- check: Every handover is as it was shown, and the record of changes still leads to where it ended
SELECT 0::bigint, handover_no FROM handover h
WHERE digest <> encode(sha256(convert_to(coalesce(note, '') || E'\n' || content, 'UTF8')), 'hex')
   OR content::json #>> '{changes,head,hash}' IS DISTINCT FROM
        coalesce((SELECT hash FROM rule_change WHERE id = (h.content::json #>> '{changes,head,id}')::bigint), '');
