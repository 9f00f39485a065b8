-- Lists ask whether someone already signs beside a task, which must not read the other tasks of a large round.
CREATE INDEX "task_signers" ON "task" ("token_id") WHERE "kind" = 'signer';
