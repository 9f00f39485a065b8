DROP INDEX "event_unusual";
-- An ordinary vote adds nothing to it. server/reports/exceptions.ts repeats this condition.
CREATE INDEX "event_unusual" ON "event" ("at", "root_id", "sequence") WHERE
  "type" IN ('signer-removed', 'data-corrected', 'changed-after-approval', 'task-transferred', 'seat-transferred', 'request-returned')
  OR "type" = 'task-decided' AND ("text" LIKE '%"override":true%' OR "text" LIKE '%"automatic":%')
  OR "type" IN ('task-decided', 'signers-added') AND "text" LIKE '%"requesterAccess":%'
  OR "type" = 'request-ended' AND "text" LIKE '%"status":"cancelled"%';
