-- Those who took part in a request and have no closed task to show for it. server/requests/lists/done.ts reads it.
CREATE TABLE "other_part" (
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "other_part_pkey" PRIMARY KEY ("root_id","name")
);
CREATE INDEX "other_part_name_at_root_id_idx" ON "other_part"("name", "at", "root_id");

CREATE FUNCTION "note_parts"(of_tenant TEXT, request TEXT, names TEXT[], moment TIMESTAMPTZ) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "other_part" SELECT DISTINCT of_tenant, request, given, moment FROM unnest(names) given WHERE given IS NOT NULL
  ON CONFLICT ("root_id", "name") DO UPDATE SET "at" = excluded."at" WHERE "other_part"."at" < excluded."at";
END $$;

CREATE FUNCTION "candidates_of"(offered "task") RETURNS TEXT[] LANGUAGE sql IMMUTABLE
  RETURN (offered)."candidate_users" || ARRAY(SELECT 'group:' || (offered)."tenant" || ' ' || unnest((offered)."candidate_groups"));

-- Those of an admission whom no other tab has: not the requester, not copied, and with no task or offer.
CREATE FUNCTION "admitted_without_task"(admitted "admission") RETURNS TEXT[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
  RETURN ARRAY(
    SELECT CASE WHEN entry ^@ 'g' THEN 'group:' || admitted."tenant" || ' ' ELSE '' END || substr(entry, 2) FROM unnest(admitted."names") entry
    EXCEPT SELECT substr(entry, 2) FROM unnest(admitted."names") entry WHERE entry ^@ 'c'
    EXCEPT SELECT "requester" FROM "instance" WHERE "id" = admitted."root_id"
    EXCEPT SELECT unnest(CASE WHEN "state" = 'waiting' THEN '{}' WHEN "state" = 'open' AND "assignee" IS NULL THEN "candidates_of"("task")
      ELSE ARRAY["assignee", "actor"] END) FROM "task" WHERE "root_id" = admitted."root_id");
END $$;

-- A command writes its tasks and its history before its admission.
CREATE FUNCTION "part_admitted"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  names TEXT[] := "admitted_without_task"(NEW);
BEGIN
  IF names <> '{}' THEN
    PERFORM "note_parts"(NEW."tenant", NEW."root_id", names, "at") FROM (
      SELECT "at" FROM "history" WHERE "root_id" = NEW."root_id" ORDER BY "sequence" DESC LIMIT 1) latest;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER "part" AFTER INSERT ON "admission" FOR EACH ROW EXECUTE FUNCTION "part_admitted"();

-- The task has left its holder, has been set aside, or is offered no longer. A holder's own vote is none of these.
CREATE FUNCTION "part_left"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM "note_parts"(NEW."tenant", NEW."root_id",
    CASE WHEN OLD."assignee" IS NULL THEN array_remove("candidates_of"(OLD), NEW."assignee") ELSE ARRAY[OLD."assignee"] END,
    coalesce(NEW."closed_at", NEW."opened_at"));
  RETURN NULL;
END $$;
CREATE TRIGGER "part" AFTER UPDATE ON "task" FOR EACH ROW
  WHEN (OLD."assignee" IS NULL OR OLD."assignee" IS DISTINCT FROM NEW."assignee" OR NEW."state" = 'waiting')
  EXECUTE FUNCTION "part_left"();

-- What a person does to a request without deciding a task of it.
CREATE FUNCTION "is_other_act"(packed TEXT) RETURNS boolean LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
  RETURN packed ~ ('"type":"(commented|request-(copied|suspended|resumed)|task-(transferred|released|delegated|resolved)'
    '|signers-added|signer-removed|data-corrected)"|"status":"cancelled"');
END $$;

CREATE FUNCTION "part_acted"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  IF "is_other_act"(NEW."packed") THEN
    PERFORM "note_parts"(NEW."tenant", NEW."root_id", ARRAY["id"], NEW."at") FROM "person" WHERE "id" = NEW."actor" AND "kind" = 'person'
      AND "id" IS DISTINCT FROM (SELECT "requester" FROM "instance" WHERE "instance"."id" = NEW."root_id");
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER "part" AFTER INSERT ON "history" FOR EACH ROW
  WHEN (NEW."packed" LIKE '%"type":"%' OR NEW."packed" LIKE '%"status":"cancelled"%') EXECUTE FUNCTION "part_acted"();

-- Whoever was mentioned has the request beside those that were copied to them.
INSERT INTO "admission" ("tenant", "root_id", "names")
SELECT "tenant", "root_id", array_agg(DISTINCT 'c' || mentioned) FROM (
  SELECT "tenant", "root_id", jsonb_array_elements_text(line::jsonb->'mentions') AS mentioned
  FROM "history", unnest(string_to_array("unpack_events"("packed", "root_id", "at", "actor"), E'\n')) line
  WHERE "packed" LIKE '%"type":"%' AND "packed" LIKE '%"mentions":["%') mention
WHERE NOT EXISTS (SELECT FROM "admission" WHERE "root_id" = mention."root_id" AND 'c' || mentioned = ANY ("names"))
GROUP BY "tenant", "root_id";

INSERT INTO "other_part" ("tenant", "root_id", "name", "at")
SELECT (SELECT "tenant" FROM "instance" WHERE "id" = "root_id"), "root_id", "name", max("at") FROM (
  SELECT "root_id", unnest("admitted_without_task"(("tenant", "root_id", "names")::"admission")), "started_at"
  FROM (SELECT min("tenant") AS "tenant", "root_id", array_agg(entry) AS "names" FROM "admission", unnest("names") entry GROUP BY "root_id") everyone
  JOIN (SELECT "id", "started_at" FROM "instance") request ON "id" = "root_id"
  UNION ALL SELECT "root_id", "actor", "at" FROM "history"
  JOIN "person" ON "person"."id" = "actor" AND "kind" = 'person' JOIN "instance" ON "instance"."id" = "root_id"
  WHERE ("packed" LIKE '%"type":"%' OR "packed" LIKE '%"status":"cancelled"%') AND "is_other_act"("packed")
    AND "actor" IS DISTINCT FROM "requester") part ("root_id", "name", "at")
GROUP BY "root_id", "name";

-- Search. server/requests/lists/search-labels.ts fills this table.
CREATE TABLE "search_label" (
    "definition_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "value" TEXT,
    "text" TEXT
);
ALTER TABLE "search_label" REPLICA IDENTITY FULL;
CREATE INDEX "search_label_definition_id_name_idx" ON "search_label"("definition_id", "name");

-- A request is also found by the steps that it has reached. A seat's task is not one: its round is.
CREATE TRIGGER "search_again" AFTER INSERT ON "task" FOR EACH ROW WHEN (NEW."seat_id" IS NULL) EXECUTE FUNCTION "search_again"();
CREATE TRIGGER "search_again" AFTER INSERT ON "round" FOR EACH ROW EXECUTE FUNCTION "search_again"();
CREATE TRIGGER "search_again" AFTER INSERT ON "other_part" FOR EACH ROW EXECUTE FUNCTION "search_again"();

TRUNCATE "search_entry", "search_backlog";
INSERT INTO "search_backlog" ("root_id") SELECT "id" FROM "instance" ORDER BY "started_at" DESC;
