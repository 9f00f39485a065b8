-- These run once for each row of an import, with a plan that was made while their table was small. Held to their index,
-- they do not read the whole table each time.
ALTER FUNCTION "chain_audit_entry"() SET enable_seqscan = off SET enable_bitmapscan = off;
ALTER FUNCTION "stored_name"(TEXT) SET enable_seqscan = off;

CREATE FUNCTION "names_with_key"(key TEXT) RETURNS TEXT[] LANGUAGE plpgsql STABLE STRICT SET enable_seqscan = off AS $$
BEGIN
  RETURN ARRAY(SELECT "id" FROM "person" WHERE "name_key"("id") = key);
END $$;
