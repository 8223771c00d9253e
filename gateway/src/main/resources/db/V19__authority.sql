-- Stored value has a scope of its own. Keys that reached it through `manage` keep doing so.
UPDATE api_key SET scopes = scopes || ' stored_value' WHERE 'manage' = ANY (string_to_array(scopes, ' '));

-- The record that a request acts on, such as payments/ORDER_NO. Its page shows the requests that are waiting.
ALTER TABLE approval ADD COLUMN subject text COLLATE "C";
CREATE INDEX approval_by_subject ON approval (merchant_id, subject) WHERE subject IS NOT NULL;
