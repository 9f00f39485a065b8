-- A command writes these rows with its request's own, which nothing deletes. Checking each took a third of the insert.
ALTER TABLE "task" DROP CONSTRAINT "task_root_id_fkey";
ALTER TABLE "round" DROP CONSTRAINT "round_root_id_fkey";
ALTER TABLE "seat" DROP CONSTRAINT "seat_root_id_fkey";
ALTER TABLE "variable" DROP CONSTRAINT "variable_root_id_fkey";
ALTER TABLE "revision" DROP CONSTRAINT "revision_root_id_fkey";
ALTER TABLE "participant" DROP CONSTRAINT "participant_root_id_fkey";

CREATE TABLE "history" (
    "at" TIMESTAMPTZ(3) NOT NULL,
    "sequence" INTEGER NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "actor" TEXT,
    "hash" BYTEA NOT NULL,
    "packed" TEXT NOT NULL,

    CONSTRAINT "history_pkey" PRIMARY KEY ("root_id","sequence")
);

-- JSON has no raw control characters, so each can stand for a phrase that most events repeat, and the text comes back
-- byte for byte. That leaves a quarter of it, where PostgreSQL would not even try to compress a row so short.
-- Stored rows depend on this list, and the indexes below on what it leaves out.
DO $make$
DECLARE
  phrases text[] := ARRAY[
    $$'{"actor":' || coalesce(to_json(actor)::text, 'null') || ','$$,
    $$'"at":"' || to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS') || 'Z",'$$,
    $$'"request":"' || request || '","revision":'$$
  ] || ARRAY(SELECT quote_literal(phrase) FROM unnest(ARRAY[
    ',"sequence":', '"element":"', ',"token":"', ',"task":"', '"seat":"', '"assignee":"',
    '"type":"element-entered"}', '"type":"element-left"}', '"type":"flow-taken"}', '"type":"task-opened"}',
    '"type":"task-decided"}', '"type":"task-closed"}', '"type":"request-started"}', '"type":"request-ended"}',
    '"type":"data-submitted"}', '"type":"round-opened"}', '"type":"round-decided","verdict":"',
    '"kind":"', '"name":"', '{"designated":false,"holder":"', '"for":null,"override":false,', '"decision":"',
    '"round":', '"approved":', '"rejected":', '"state":"not-needed"', '"seats":']) phrase);
  packing text := 'lines';
  unpacking text := 'lines';
  code text;
  maker text := 'CREATE FUNCTION %I(lines text, request text, at timestamptz, actor text) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE RETURN %s';
BEGIN
  FOR place IN 1..cardinality(phrases) LOOP
    -- 10 is the line feed between two events.
    code := format('chr(%s)', CASE WHEN place < 10 THEN place ELSE place + 1 END);
    packing := format('replace(%s, %s, %s)', packing, phrases[place], code);
    unpacking := format('replace(%s, %s, %s)', unpacking, code, phrases[place]);
  END LOOP;
  EXECUTE format(maker, 'pack_events', packing);
  EXECUTE format(maker, 'unpack_events', unpacking);
END $make$;

-- Events go together if they follow each other with one time and actor, as those of a command do.
INSERT INTO "history" ("tenant", "root_id", "sequence", "at", "actor", "hash", "packed")
SELECT min("tenant"), "root_id", min("sequence"), "at", "actor", decode((array_agg("hash" ORDER BY "sequence" DESC))[1], 'hex'),
  pack_events(string_agg("text", E'\n' ORDER BY "sequence"), "root_id", "at", "actor")
FROM (
  SELECT *, "sequence" - row_number() OVER (PARTITION BY "root_id", "at", "actor" ORDER BY "sequence") AS "run"
  FROM (SELECT *, substring("text" FROM '^\{"actor":("(?:[^"\\]|\\.)*")')::json #>> '{}' AS "actor" FROM "event") stored) numbered
GROUP BY "root_id", "at", "actor", "run", ("sequence" - 1) / 50;

DROP TABLE "event";

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "history"
  FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();

-- An ordinary command adds to neither.
CREATE INDEX "history_notable" ON "history" ("root_id", "sequence") WHERE "packed" LIKE '%"type":"%';
CREATE INDEX "history_unusual" ON "history" ("at") WHERE "packed" LIKE ANY (ARRAY[
  '%"type":"signer-removed"%', '%"type":"data-corrected"%', '%"type":"changed-after-approval"%', '%-transferred"}%',
  '%"type":"request-returned"%', '%"override":true%', '%"automatic":%', '%"requesterAccess":%', '%"status":"cancelled"%']);

-- A row for each event. It is unpacked when it is read, so a query narrows it by a column of "history" first:
--   "root_id", and with it "batch", the number of the first of at most 50 events that are stored together;
--   "notable", which is true if one of those has a type that is not among the phrases above;
--   "unusual" and "at", where one of those may be a control exception.
-- Only the last event of a batch has its "hash". The others' follow from the batch before it.
CREATE VIEW "event" AS
SELECT "tenant", "root_id", ("sequence" + "place" - 1)::int AS "sequence",
  split_part(split_part("text", '"type":"', -1), '"', 1) AS "type", "at", "actor", "text",
  CASE WHEN "place" > length("packed") - length(replace("packed", E'\n', '')) THEN encode("hash", 'hex') END AS "hash",
  "sequence" AS "batch",
  "packed" LIKE '%"type":"%' AS "notable",
  "packed" LIKE ANY (ARRAY[
    '%"type":"signer-removed"%', '%"type":"data-corrected"%', '%"type":"changed-after-approval"%', '%-transferred"}%',
    '%"type":"request-returned"%', '%"override":true%', '%"automatic":%', '%"requesterAccess":%', '%"status":"cancelled"%']) AS "unusual"
FROM "history",
  unnest(string_to_array(unpack_events("packed", "root_id", "at", "actor"), E'\n')) WITH ORDINALITY AS "line" ("text", "place");
