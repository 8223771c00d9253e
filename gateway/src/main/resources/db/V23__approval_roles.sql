-- The roles that have the admin scope for the operation that a request is for, as that operation declares them.
ALTER TABLE approval ADD COLUMN admin_roles text NOT NULL DEFAULT '["admin"]';

-- Earlier requests get the roles that could send their paths.
UPDATE approval SET admin_roles = '["admin","operator","finance"]' WHERE path = '/v1/admin/verdicts';
UPDATE approval SET admin_roles = '["admin","finance"]' WHERE path ~ '^/v1/admin/(merchants/[^/]+/)?settlements';
