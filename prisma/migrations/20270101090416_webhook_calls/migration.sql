-- CreateTable
CREATE TABLE "webhook_call" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "webhook_id" TEXT NOT NULL,
    "root_id" TEXT,
    "event" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "delivered" BOOLEAN NOT NULL DEFAULT false,
    "attempts" JSONB NOT NULL DEFAULT '[]',
    "retried_by" TEXT,

    CONSTRAINT "webhook_call_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "webhook_call_at_id_idx" ON "webhook_call"("at", "id");

-- CreateIndex
CREATE INDEX "webhook_call_webhook_id_at_id_idx" ON "webhook_call"("webhook_id", "at", "id");

-- AddForeignKey
ALTER TABLE "webhook_call" ADD CONSTRAINT "webhook_call_webhook_id_fkey" FOREIGN KEY ("webhook_id") REFERENCES "webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- For the log's filters, since nearly all calls get through.
CREATE INDEX "webhook_call_undelivered" ON "webhook_call" ("at", "id") WHERE NOT "delivered";

-- Of a call that is failing now, only the last attempt is known.
INSERT INTO "webhook_call" ("id", "tenant", "webhook_id", "root_id", "event", "created_at", "at", "attempts")
SELECT "id", "tenant", "webhook_id", "root_id", "payload"::json->>'type', "created_at", "failed_at",
  jsonb_build_array(jsonb_build_object('at', "failed_at", 'answer', "error", 'isDelivered', false, 'durationMs', NULL))
FROM "delivery" WHERE "webhook_id" IS NOT NULL AND "failed_at" IS NOT NULL;
