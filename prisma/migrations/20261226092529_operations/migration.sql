-- CreateTable
CREATE TABLE "intervention" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "actor" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "process_id" TEXT,
    "reason" TEXT NOT NULL,

    CONSTRAINT "intervention_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "intervention_at_id_idx" ON "intervention"("at", "id");

CREATE INDEX "instance_running" ON "instance" ("definition_id") WHERE "status" = 'running';
CREATE INDEX "instance_ended" ON "instance" ("ended_at") WHERE "ended_at" IS NOT NULL;
-- An ordinary vote adds nothing to it. server/reports/exceptions.ts repeats this condition.
CREATE INDEX "event_unusual" ON "event" ("at", "root_id", "sequence") WHERE
  "type" IN ('signer-removed', 'data-corrected', 'changed-after-approval', 'task-transferred', 'seat-transferred', 'request-returned')
  OR "type" = 'task-decided' AND ("text" LIKE '%"override":true%' OR "text" LIKE '%"automatic":%')
  OR "type" = 'request-ended' AND "text" LIKE '%"status":"cancelled"%';
