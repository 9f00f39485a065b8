-- Each list reads one of these in order, and stops when its page is full. Those on "task" leave the id out: a step's tasks
-- then share one key, which is stored once, and a query sorts just the rows that tie.
CREATE INDEX "task_opened_at_idx" ON "task"("opened_at");
CREATE INDEX "task_closed_at_opened_at_idx" ON "task"("closed_at", "opened_at");
CREATE INDEX "task_definition_id_opened_at_idx" ON "task"("definition_id", "opened_at");
-- With "task_done", this has all of a person's tasks.
CREATE INDEX "task_not_done" ON "task"("assignee", "closed_at", "opened_at") WHERE "actor" IS DISTINCT FROM "assignee";

-- These do not say `state = 'open'`, so that a command's query for its request's open tasks can never choose one of them.
CREATE INDEX "task_unfinished" ON "task"("opened_at") WHERE "closed_at" IS NULL;
CREATE INDEX "task_unfinished_of_version" ON "task"("definition_id", "opened_at") WHERE "closed_at" IS NULL;
CREATE INDEX "task_unfinished_by_due" ON "task"("due_at", "opened_at") WHERE "closed_at" IS NULL;
CREATE INDEX "task_unfinished_by_priority" ON "task"("priority", "opened_at") WHERE "closed_at" IS NULL;
CREATE INDEX "task_unfinished_by_id" ON "task"("id") WHERE "closed_at" IS NULL;
CREATE INDEX "task_claimed" ON "task" USING GIN ("candidate_users", "candidate_groups") WITH (fastupdate = off)
  WHERE "closed_at" IS NULL AND "assignee" IS NOT NULL AND "candidate_users" || "candidate_groups" <> '{}';

CREATE INDEX "variable_value" ON "variable"(hashtext("name"), hashtext("text"));

CREATE INDEX "instance_running_by_id" ON "instance"("id") WHERE "status" = 'running';
DROP INDEX "instance_ended";
CREATE INDEX "instance_ended_at_started_at_idx" ON "instance"("ended_at", "started_at");

DROP INDEX "called_instance_definition_id_idx";
CREATE INDEX "called_instance_definition_id_started_at_id_idx" ON "called_instance"("definition_id", "started_at", "id");
CREATE INDEX "called_instance_started_at_id_idx" ON "called_instance"("started_at", "id");
CREATE INDEX "called_instance_status_started_at_id_idx" ON "called_instance"("status", "started_at", "id");
CREATE INDEX "called_instance_ended_at_started_at_idx" ON "called_instance"("ended_at", "started_at");
CREATE INDEX "called_instance_running" ON "called_instance"("definition_id", "started_at", "id") WHERE "status" = 'running';
CREATE INDEX "called_instance_running_by_id" ON "called_instance"("id") WHERE "status" = 'running';

-- With no join in either half, PostgreSQL can merge the two tables' indexes in order.
CREATE OR REPLACE VIEW "process_instance" AS
SELECT "id", "id" AS "root_id", NULL::text AS "parent_id", "tenant", "definition_id", "business_key", "requester", "status",
  "suspended", "started_at", "ended_at" FROM "instance"
UNION ALL
SELECT "id", "root_id", "parent_id", "tenant", "definition_id", "business_key",
  (SELECT "requester" FROM "instance" WHERE "id" = "root_id"), "status",
  "status" = 'running' AND (SELECT "suspended" FROM "instance" WHERE "id" = "root_id"), "started_at", "ended_at"
FROM "called_instance";

DROP INDEX "job_definition_id_idx";
CREATE INDEX "job_definition_id_id_idx" ON "job"("definition_id", "id");
CREATE INDEX "job_due_at_id_idx" ON "job"("due_at", "id");
CREATE INDEX "job_failed" ON "job"("created_at", "id") WHERE "retries" = 0 OR "failed_at" IS NOT NULL OR "error" IS NOT NULL;
-- The expression is `timerPurpose` in engine/store/views.ts.
CREATE INDEX "job_by_purpose" ON "job"((coalesce(CASE WHEN "kind" <> 'timer' THEN NULL
  WHEN "data"->'timeout'->>'isReminder' = 'true' THEN 'reminder' WHEN "data"->'timeout' ? 'due' THEN 'deadline'
  WHEN "data" ? 'timeout' THEN 'timeout' WHEN "data" ? 'isLimit' THEN 'time-limit' ELSE 'event' END, '')), "created_at", "id");

CREATE INDEX "external_task_definition_id_id_idx" ON "external_task"("definition_id", "id");
CREATE INDEX "external_task_topic_id_idx" ON "external_task"("topic", "id");
CREATE INDEX "external_task_created_at_idx" ON "external_task"("created_at");
CREATE INDEX "external_task_failed" ON "external_task"("created_at", "id") WHERE "retries" = 0 OR "failed_at" IS NOT NULL;
CREATE INDEX "external_task_free" ON "external_task"((coalesce("locked_until", "created_at"))) WHERE "retries" IS DISTINCT FROM 0;

CREATE INDEX "subscription_name_id_idx" ON "subscription"("name", "id");
CREATE INDEX "subscription_kind_id_idx" ON "subscription"("kind", "id");

CREATE INDEX "notification_of_account" ON "notification"("person_id", "at", "id") WHERE "audit_entry_id" IS NOT NULL;

CREATE INDEX "audit_entry_action_at_idx" ON "audit_entry"("action", "at");
-- A tsvector has a limit that an entry has not, so a search reads all the long ones.
CREATE INDEX "audit_entry_found" ON "audit_entry" USING GIN ("search_grams"("text")) WITH (gin_pending_list_limit = 256)
  WHERE octet_length("text") <= 100000;
CREATE INDEX "audit_entry_long" ON "audit_entry"("at") WHERE octet_length("text") > 100000;

-- server/monitoring/stranded.ts reads this shortlist.
CREATE FUNCTION "shortlist_stranded"() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  IF EXISTS (SELECT FROM jsonb_array_elements(NEW."state"->'tokens') token GROUP BY token->'parentId' HAVING bool_and(token ? 'arrived')) THEN
    -- The empty text keeps the planner to the index on "cause".
    DELETE FROM "shortlist" WHERE "cause" = NEW."id" AND "list" || '' = 'stranded';
    PERFORM "shortlist_request"('stranded', NEW."id", NEW."id");
  END IF;
  RETURN NULL;
END $$;
CREATE TRIGGER "at_join" AFTER INSERT OR UPDATE OF "state" ON "instance" FOR EACH ROW
  WHEN (NEW."state" @? '$.tokens[*].arrived') EXECUTE FUNCTION "shortlist_stranded"();

INSERT INTO "shortlist" ("list", "at", "id", "root_id", "definition_id", "cause")
SELECT 'stranded', "started_at", "id", "id", "definition_id", "id" FROM "instance" WHERE "status" = 'running'
  AND EXISTS (SELECT FROM jsonb_array_elements("state"->'tokens') token GROUP BY token->'parentId' HAVING bool_and(token ? 'arrived'));
