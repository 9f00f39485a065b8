-- With "task_held" and "task_lent", these find all that a leaver is waited for in. An ordinary task or seat is in neither.
CREATE INDEX "task_set_aside" ON "task" USING GIN ((ARRAY["assignee", "owner", "held_for"])) WITH (fastupdate = off)
  WHERE "state" = 'waiting' OR "state" = 'open' AND "held_for" IS NOT NULL;
CREATE INDEX "seat_waiting_for" ON "seat" ("holder") WHERE "state" = 'waiting';
