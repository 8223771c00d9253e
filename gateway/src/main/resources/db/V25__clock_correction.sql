-- What keeps business time from going back with the server's clock. A node replaces this function when that clock has
-- stepped back, with one that falls to zero again.
CREATE FUNCTION clock_correction() RETURNS interval LANGUAGE sql STABLE PARALLEL SAFE RETURN interval '0';

CREATE OR REPLACE FUNCTION business_now() RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE
RETURN now() + clock_offset() + clock_correction();
