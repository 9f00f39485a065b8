-- With the tenant in them, the inbox's counts need not visit the table.
DROP INDEX "task_held";
CREATE INDEX "task_held" ON "task" ("assignee", "opened_at", "id") INCLUDE ("tenant") WHERE "state" = 'open';
DROP INDEX "task_done";
CREATE INDEX "task_done" ON "task" ("actor", "closed_at", "id") INCLUDE ("tenant") WHERE "actor" IS NOT NULL;
