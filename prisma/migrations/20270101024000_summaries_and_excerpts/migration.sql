-- A version that has none gets it when a list first needs it.
CREATE TABLE "definition_summary" (
    "definition_id" TEXT NOT NULL,
    "basis" TEXT NOT NULL,
    "summary" JSON NOT NULL,
    "fields" JSON NOT NULL,

    CONSTRAINT "definition_summary_pkey" PRIMARY KEY ("definition_id")
);

-- `isMoreThanTalk` in engine/store/views.ts repeats this condition. An ordinary command adds nothing, nor does a comment.
CREATE INDEX "history_beyond_talk" ON "history" ("root_id", "sequence")
  WHERE "packed" LIKE '%"type":"%' AND ("packed" NOT LIKE '%"type":"commented"}' OR strpos("packed", E'\n') > 0);

-- For pickers and searches. server/directory/search.ts repeats the expression.
CREATE INDEX "person_found" ON "person" USING GIN ("search_grams"("id" || ' ' || "name" || ' ' || coalesce("email", '')))
  WITH (gin_pending_list_limit = 64);
CREATE INDEX "person_name_idx" ON "person"("name");

-- What lists would otherwise look for among all of a process's requests.
CREATE INDEX "instance_not_approved" ON "instance" ("definition_id", "status", "started_at", "id") WHERE "status" NOT IN ('running', 'approved');

-- An entry now also names its requester, its groups and those who were copied.
INSERT INTO "search_backlog" ("root_id") SELECT "root_id" FROM "search_entry";
