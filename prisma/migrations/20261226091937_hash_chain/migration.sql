ALTER TABLE "event" ADD COLUMN "hash" TEXT;

-- Events that are already stored are chained as engine/evidence/signing.ts would have.
CREATE FUNCTION "chained"(previous TEXT, event TEXT) RETURNS TEXT LANGUAGE sql IMMUTABLE
  RETURN encode(sha256(convert_to(previous || E'\n' || event, 'UTF8')), 'hex');
CREATE AGGREGATE "chain"(TEXT) (SFUNC = "chained", STYPE = TEXT, INITCOND = '');

ALTER TABLE "event" DISABLE TRIGGER "append_only";
UPDATE "event" SET "hash" = made."hash"
FROM (SELECT "root_id", "sequence", "chain"("text") OVER (PARTITION BY "root_id" ORDER BY "sequence") AS "hash" FROM "event") made
WHERE made."root_id" = "event"."root_id" AND made."sequence" = "event"."sequence";
ALTER TABLE "event" ENABLE TRIGGER "append_only";
ALTER TABLE "event" ALTER COLUMN "hash" SET NOT NULL;

UPDATE "instance" SET "state" = "state" || jsonb_build_object('chain', "event"."hash")
FROM "event" WHERE "event"."root_id" = "instance"."id" AND "event"."sequence" = ("state"->'sequence')::int;

DROP AGGREGATE "chain"(TEXT);
DROP FUNCTION "chained";
