-- Lists of requests read these in order, and stop when a page is full.
DROP INDEX "instance_definition_id_idx";
CREATE INDEX "instance_definition_id_started_at_id_idx" ON "instance"("definition_id", "started_at", "id");
CREATE INDEX "instance_status_started_at_id_idx" ON "instance"("status", "started_at", "id");
DROP INDEX "instance_running";
CREATE INDEX "instance_running" ON "instance"("definition_id", "started_at", "id") WHERE "status" = 'running';
CREATE INDEX "instance_of_tenant" ON "instance"("tenant", "started_at", "id") WHERE "tenant" <> '';
CREATE INDEX "instance_on_hold" ON "instance"("started_at", "id") WHERE "suspended";
CREATE INDEX "task_lent" ON "task"("owner", "opened_at", "id") WHERE "state" = 'open' AND "owner" IS NOT NULL;
DROP INDEX "participant_copied";

-- server/requests/lists/shortlists.ts says what each list holds. These triggers add to them, and know none of the rules.
CREATE TABLE "shortlist" (
    "list" TEXT NOT NULL,
    "name" TEXT NOT NULL DEFAULT '',
    "at" TIMESTAMPTZ(3),
    "id" TEXT,
    "root_id" TEXT,
    "definition_id" TEXT,
    "cause" TEXT
);
ALTER TABLE "shortlist" REPLICA IDENTITY FULL;
CREATE INDEX "shortlist_list_name_at_id_idx" ON "shortlist"("list", "name", "at", "id");
CREATE INDEX "shortlist_of_version" ON "shortlist"("definition_id", "list", "at", "id") WHERE "definition_id" IS NOT NULL;
CREATE INDEX "shortlist_cause" ON "shortlist"("cause") WHERE "cause" IS NOT NULL;

-- A plan that is made while a table is small would go on scanning it, so each function that reads one forbids that.
CREATE FUNCTION "shortlist_request"(list TEXT, request TEXT, cause TEXT) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  INSERT INTO "shortlist" ("list", "at", "id", "root_id", "definition_id", "cause")
  SELECT list, "started_at", "id", "id", "definition_id", cause FROM "instance" WHERE "id" = request;
END $$;

CREATE FUNCTION "shortlist_task"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  IF TG_OP = 'UPDATE' THEN DELETE FROM "shortlist" WHERE "cause" = NEW."id"; END IF;
  IF NEW."state" = 'returned' THEN PERFORM "shortlist_request"('returned', NEW."root_id", NEW."root_id"); END IF;
  IF NEW."state" = 'open' AND NEW."assignee" IS NULL THEN
    INSERT INTO "shortlist" ("list", "name", "at", "id", "root_id", "cause")
    SELECT offer.*, NEW."opened_at", NEW."id", NEW."root_id", NEW."id" FROM (
      SELECT 'offered', unnest(NEW."candidate_users")
      UNION SELECT 'offered-to-group', NEW."tenant" || ' ' || unnest(NEW."candidate_groups")) offer;
  END IF;
  IF NEW."state" = 'open' AND NEW."due_at" IS NOT NULL THEN
    INSERT INTO "shortlist" ("list", "at", "id", "root_id", "cause") VALUES ('due', NEW."due_at", NEW."root_id", NEW."root_id", NEW."id");
  END IF;
  -- Whoever gets a task, or is added or removed, may have been the last who could claim another.
  IF TG_OP = 'UPDATE' AND (NEW."state" IN ('open', 'waiting', 'removed') OR NEW."assignee" IS DISTINCT FROM OLD."assignee")
    OR NEW."kind" = 'signer'
    OR NEW."state" = 'open' AND NOT EXISTS (
      SELECT FROM "person" WHERE "id" = NEW."assignee" AND "active" AND "kind" = 'person' AND "tenant" = NEW."tenant")
  THEN
    IF current_setting('countersign.doubted', true) IS DISTINCT FROM NEW."root_id" THEN
      PERFORM set_config('countersign.doubted', NEW."root_id", true), "shortlist_request"('doubtful', NEW."root_id", NEW."root_id");
    END IF;
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER "opened" AFTER INSERT ON "task" FOR EACH ROW EXECUTE FUNCTION "shortlist_task"();
-- Not for the usual case: a task with no due date that its holder decides, or that is no longer needed.
CREATE TRIGGER "changed" AFTER UPDATE ON "task" FOR EACH ROW
  WHEN (OLD."assignee" IS NULL OR OLD."due_at" IS NOT NULL OR OLD."assignee" IS DISTINCT FROM NEW."assignee"
    OR NEW."state" <> ALL ('{approved,rejected,completed,not-needed}'))
  EXECUTE FUNCTION "shortlist_task"();

CREATE FUNCTION "shortlist_seat"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM "shortlist_request"('doubtful', NEW."root_id", NEW."root_id");
  RETURN NULL;
END $$;
CREATE TRIGGER "added" AFTER INSERT ON "seat" FOR EACH ROW WHEN (NEW."added_by" IS NOT NULL) EXECUTE FUNCTION "shortlist_seat"();
CREATE TRIGGER "moved" AFTER UPDATE ON "seat" FOR EACH ROW WHEN (OLD."holder" IS DISTINCT FROM NEW."holder")
  EXECUTE FUNCTION "shortlist_seat"();

CREATE FUNCTION "shortlist_failure"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  DELETE FROM "shortlist" WHERE "cause" = OLD."id";
  IF NEW."retries" = 0 THEN PERFORM "shortlist_request"('failed', NEW."root_id", NEW."id"); END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER "born_failed" AFTER INSERT ON "job" FOR EACH ROW WHEN (NEW."retries" = 0) EXECUTE FUNCTION "shortlist_failure"();
CREATE TRIGGER "failed" AFTER UPDATE ON "job" FOR EACH ROW WHEN (0 IN (OLD."retries", NEW."retries")) EXECUTE FUNCTION "shortlist_failure"();
CREATE TRIGGER "gone" AFTER DELETE ON "job" FOR EACH ROW WHEN (OLD."retries" = 0) EXECUTE FUNCTION "shortlist_failure"();
CREATE TRIGGER "born_failed" AFTER INSERT ON "external_task" FOR EACH ROW WHEN (NEW."retries" = 0) EXECUTE FUNCTION "shortlist_failure"();
CREATE TRIGGER "failed" AFTER UPDATE ON "external_task" FOR EACH ROW WHEN (0 IN (OLD."retries", NEW."retries")) EXECUTE FUNCTION "shortlist_failure"();
CREATE TRIGGER "gone" AFTER DELETE ON "external_task" FOR EACH ROW WHEN (OLD."retries" = 0) EXECUTE FUNCTION "shortlist_failure"();

CREATE FUNCTION "shortlist_end"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  DELETE FROM "shortlist" WHERE "cause" = NEW."id";
  RETURN NULL;
END $$;
CREATE TRIGGER "ended" AFTER UPDATE ON "instance" FOR EACH ROW WHEN (OLD."status" <> NEW."status") EXECUTE FUNCTION "shortlist_end"();

CREATE FUNCTION "shortlist_copy"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  INSERT INTO "shortlist" ("list", "name", "at", "id", "root_id")
  SELECT 'copied', NEW."name", "started_at", "id", "id" FROM "instance" WHERE "id" = NEW."root_id";
  RETURN NULL;
END $$;
CREATE TRIGGER "copied" AFTER INSERT ON "participant" FOR EACH ROW WHEN (NEW."kind" = 'copied') EXECUTE FUNCTION "shortlist_copy"();

-- A change to the directory names who changed, and touches no request: it could not see one that is being written.
CREATE FUNCTION "shortlist_person"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "shortlist" ("list", "name") SELECT 'changed', OLD."id"
  UNION ALL SELECT 'changed-group', "tenant" || ' ' || "group_id" FROM "membership" WHERE "person_id" = OLD."id";
  RETURN NULL;
END $$;
CREATE TRIGGER "changed" AFTER UPDATE ON "person" FOR EACH ROW
  WHEN (OLD."active" AND (OLD."id", OLD."active", OLD."tenant", OLD."kind", OLD."roles") <> (NEW."id", NEW."active", NEW."tenant", NEW."kind", NEW."roles"))
  EXECUTE FUNCTION "shortlist_person"();
CREATE TRIGGER "removed" AFTER DELETE ON "person" FOR EACH ROW EXECUTE FUNCTION "shortlist_person"();

CREATE FUNCTION "shortlist_group"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "shortlist" ("list", "name") VALUES ('changed-group', OLD."tenant" || ' ' || OLD."group_id");
  RETURN NULL;
END $$;
CREATE TRIGGER "left" AFTER UPDATE OR DELETE ON "membership" FOR EACH ROW EXECUTE FUNCTION "shortlist_group"();

INSERT INTO "shortlist" ("list", "name", "at", "id", "root_id", "cause")
SELECT offer.*, "opened_at", "id", "root_id", "id" FROM "task", LATERAL (
  SELECT 'offered', unnest("candidate_users") UNION SELECT 'offered-to-group', "tenant" || ' ' || unnest("candidate_groups")) offer
WHERE "state" = 'open' AND "assignee" IS NULL
UNION ALL SELECT 'due', '', "due_at", "root_id", "root_id", "id" FROM "task" WHERE "state" = 'open' AND "due_at" IS NOT NULL
UNION ALL SELECT 'copied', "name", "started_at", "id", "id", NULL FROM "participant" JOIN "instance" ON "id" = "root_id" WHERE "kind" = 'copied';

INSERT INTO "shortlist" ("list", "at", "id", "root_id", "definition_id", "cause")
SELECT "list", "started_at", "id", "id", "definition_id", "cause" FROM "instance" JOIN (
  SELECT 'doubtful', "id", "id" FROM "instance" WHERE "status" = 'running'
  UNION ALL SELECT 'returned', "id", "id" FROM "instance" WHERE "status" = 'running' AND "state" ? 'returned'
  UNION ALL SELECT 'failed', "root_id", "id" FROM "job" WHERE "retries" = 0
  UNION ALL SELECT 'failed', "root_id", "id" FROM "external_task" WHERE "retries" = 0) listed ("list", "root_id", "cause") ON "id" = "root_id";

-- Search. server/requests/lists/search-index.ts fills and reads it.
CREATE TABLE "search_entry" (
    "root_id" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "text" TEXT NOT NULL,
    "people" TEXT[],

    CONSTRAINT "search_entry_pkey" PRIMARY KEY ("root_id")
);
CREATE TABLE "search_backlog" (
    "root_id" TEXT NOT NULL,
    "is_too_long" BOOLEAN NOT NULL DEFAULT false
);
ALTER TABLE "search_backlog" REPLICA IDENTITY FULL;

-- The three characters at each position, and fewer at the end, so that any shorter term is the start of one of them.
-- It folds case as ILIKE does, and knows nothing of words, which Chinese does not mark.
CREATE FUNCTION "search_grams"(words TEXT) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 10000 AS $$
DECLARE
  letters TEXT[] := string_to_array(lower(words), NULL);
BEGIN
  RETURN array_to_tsvector(ARRAY(
    SELECT a || coalesce(b, '') || coalesce(c, '') FROM unnest(letters, letters[2:], letters[3:]) gram (a, b, c)));
END $$;

CREATE FUNCTION "search_query"(term TEXT) RETURNS tsquery LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
  folded TEXT := lower(term);
BEGIN
  RETURN (SELECT string_agg('''' || replace(replace(substr(folded, place, 3), E'\\', E'\\\\'), '''', '''''') || '''', ' & ')
    || CASE WHEN length(folded) < 3 THEN ':*' ELSE '' END FROM generate_series(1, greatest(length(folded) - 2, 1)) place)::tsquery;
END $$;

-- The spans of 1, 4, 16, 64 and 256 days that a moment lies in. The last digit of each says which length it is.
CREATE FUNCTION "search_periods"(moment TIMESTAMPTZ) RETURNS INT[] LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
  days INT := floor(extract(epoch FROM moment) / 86400);
BEGIN
  RETURN ARRAY[days * 10, (days >> 2) * 10 + 1, (days >> 4) * 10 + 2, (days >> 6) * 10 + 3, (days >> 8) * 10 + 4];
END $$;

-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX "search_entry_found" ON "search_entry" USING GIN ("search_grams"("text"), "people", "search_periods"("started_at"))
  WITH (gin_pending_list_limit = 256);

CREATE FUNCTION "search_again"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('countersign.unindexed', true) IS DISTINCT FROM NEW."root_id" THEN
    INSERT INTO "search_backlog" ("root_id") VALUES (set_config('countersign.unindexed', NEW."root_id", true));
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER "search_again" AFTER INSERT OR UPDATE ON "variable" FOR EACH ROW WHEN (NEW."scope_id" = NEW."instance_id")
  EXECUTE FUNCTION "search_again"();
CREATE TRIGGER "search_again" AFTER INSERT ON "participant" FOR EACH ROW EXECUTE FUNCTION "search_again"();

-- A request that a program or a timer starts may have neither a value nor a person.
CREATE FUNCTION "search_request"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO "search_backlog" ("root_id") VALUES (NEW."id");
  RETURN NULL;
END $$;
CREATE TRIGGER "search_request" AFTER INSERT ON "instance" FOR EACH ROW WHEN (NEW."requester" IS NULL) EXECUTE FUNCTION "search_request"();

INSERT INTO "search_backlog" ("root_id") SELECT "id" FROM "instance" ORDER BY "started_at" DESC;
