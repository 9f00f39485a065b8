-- Every vote opens each index on "task", so only the orders that most lists ask for keep one.
DROP INDEX "task_opened_at_idx", "task_unfinished", "task_definition_id_opened_at_idx", "task_unfinished_by_due",
  "task_unfinished_by_priority", "task_unfinished_by_id", "instance_running_by_id", "called_instance_running_by_id";
-- The shortlists have the offered tasks.
DROP INDEX "task_offered";

CREATE INDEX "task_opened" ON "task"(("closed_at" IS NULL), "opened_at");
CREATE INDEX "task_due" ON "task"("due_at", "opened_at") WHERE "closed_at" IS NULL AND "due_at" IS NOT NULL;
