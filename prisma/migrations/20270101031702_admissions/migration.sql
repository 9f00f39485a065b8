-- A row for each name, with its index, took three times the room of these arrays.
CREATE TABLE "admission" (
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "names" TEXT[]
);
CREATE INDEX "admission_root_id_idx" ON "admission"("root_id");

INSERT INTO "admission" SELECT min("tenant"), "root_id", array_agg(left("kind", 1) || "name") FROM "participant" GROUP BY "root_id";
DROP TABLE "participant";

CREATE VIEW "participant" AS
SELECT "tenant", "root_id", CASE left("entry", 1) WHEN 'p' THEN 'person' WHEN 'g' THEN 'group' ELSE 'copied' END AS "kind",
  substr("entry", 2) AS "name"
FROM "admission", unnest("names") "entry";

CREATE OR REPLACE FUNCTION "shortlist_copy"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  INSERT INTO "shortlist" ("list", "name", "at", "id", "root_id")
  SELECT 'copied', substr("entry", 2), "started_at", "id", "id" FROM "instance", unnest(NEW."names") "entry"
  WHERE "id" = NEW."root_id" AND "entry" ^@ 'c';
  RETURN NULL;
END $$;
-- Of the three kinds' letters, only "c" sorts before "d".
CREATE TRIGGER "copied" AFTER INSERT ON "admission" FOR EACH ROW WHEN ('d' > ANY (NEW."names" COLLATE "C")) EXECUTE FUNCTION "shortlist_copy"();
CREATE TRIGGER "search_again" AFTER INSERT ON "admission" FOR EACH ROW EXECUTE FUNCTION "search_again"();

-- A round's seats are few enough to sort, and the index on their holders finds them.
DROP INDEX "seat_round_id_position_key";

-- Those that tie are one person's of one moment, which a page sorts itself.
DROP INDEX "notification_person_id_at_id_idx";
CREATE INDEX "notification_person_id_at_idx" ON "notification"("person_id", "at");
