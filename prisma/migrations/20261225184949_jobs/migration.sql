-- AlterTable
ALTER TABLE "definition" ADD COLUMN     "category" TEXT,
ADD COLUMN     "deleted" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "description" TEXT,
ADD COLUMN     "executable" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "history_days" INTEGER,
ADD COLUMN     "startable_in_tasklist" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "suspended" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "version_tag" TEXT;

-- AlterTable
ALTER TABLE "deployment" ADD COLUMN     "deleted_at" TIMESTAMPTZ(3),
ADD COLUMN     "name" TEXT,
ADD COLUMN     "source" TEXT;

-- AlterTable
ALTER TABLE "instance" ADD COLUMN     "business_key" TEXT,
ADD COLUMN     "suspended" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "person" ADD COLUMN     "kind" TEXT NOT NULL DEFAULT 'person',
ADD COLUMN     "may_override" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "task" ADD COLUMN     "definition_id" TEXT,
ADD COLUMN     "description" TEXT,
ADD COLUMN     "follow_up_at" TIMESTAMPTZ(3),
ADD COLUMN     "form_key" TEXT,
ADD COLUMN     "instance_id" TEXT;

-- AlterTable
ALTER TABLE "variable" ADD COLUMN     "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
ADD COLUMN     "declared" JSONB,
ADD COLUMN     "deleted" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "instance_id" TEXT;

-- CreateTable
CREATE TABLE "api_token" (
    "id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "scope" TEXT NOT NULL,
    "created_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_used_at" TIMESTAMPTZ(3),
    "revoked_at" TIMESTAMPTZ(3),

    CONSTRAINT "api_token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "job" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT,
    "instance_id" TEXT,
    "definition_id" TEXT NOT NULL,
    "token_id" TEXT,
    "element_id" TEXT,
    "kind" TEXT NOT NULL,
    "data" JSONB NOT NULL,
    "priority" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "due_at" TIMESTAMPTZ(3) NOT NULL,
    "retries" INTEGER NOT NULL,
    "error" TEXT,
    "error_details" TEXT,
    "failed_at" TIMESTAMPTZ(3),
    "lease_id" TEXT,
    "lease_until" TIMESTAMPTZ(3),

    CONSTRAINT "job_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "external_task" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "instance_id" TEXT NOT NULL,
    "definition_id" TEXT NOT NULL,
    "token_id" TEXT NOT NULL,
    "element_id" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "priority" BIGINT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "worker_id" TEXT,
    "locked_until" TIMESTAMPTZ(3),
    "retries" INTEGER,
    "error" TEXT,
    "error_details" TEXT,
    "failed_at" TIMESTAMPTZ(3),

    CONSTRAINT "external_task_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "api_token_hash_key" ON "api_token"("hash");

-- CreateIndex
CREATE INDEX "api_token_person_id_idx" ON "api_token"("person_id");

-- CreateIndex
CREATE INDEX "job_root_id_idx" ON "job"("root_id");

-- CreateIndex
CREATE INDEX "job_definition_id_idx" ON "job"("definition_id");

-- CreateIndex
CREATE INDEX "external_task_root_id_idx" ON "external_task"("root_id");

-- CreateIndex
CREATE INDEX "definition_resource_id_idx" ON "definition"("resource_id");

-- CreateIndex
CREATE INDEX "resource_deployment_id_idx" ON "resource"("deployment_id");

-- AddForeignKey
ALTER TABLE "api_token" ADD CONSTRAINT "api_token_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "job" ADD CONSTRAINT "job_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "job" ADD CONSTRAINT "job_definition_id_fkey" FOREIGN KEY ("definition_id") REFERENCES "definition"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "external_task" ADD CONSTRAINT "external_task_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

UPDATE "task" SET "instance_id" = "root_id", "definition_id" = "instance"."definition_id" FROM "instance" WHERE "instance"."id" = "root_id";
ALTER TABLE "task" ALTER COLUMN "instance_id" SET NOT NULL, ALTER COLUMN "definition_id" SET NOT NULL;
UPDATE "variable" SET "instance_id" = "root_id", "created_at" = "started_at" FROM "instance" WHERE "instance"."id" = "root_id";
ALTER TABLE "variable" ALTER COLUMN "instance_id" SET NOT NULL;

-- The first serves a queue of timers that are mostly not due, the second a backlog that mostly is.
CREATE INDEX "job_due" ON "job"("due_at") WHERE "retries" > 0;
CREATE INDEX "job_urgent" ON "job"("priority" DESC, "due_at") WHERE "retries" > 0;
CREATE INDEX "external_task_offered" ON "external_task"("topic", "priority" DESC, "created_at") WHERE "retries" IS DISTINCT FROM 0;
CREATE INDEX "instance_business_key" ON "instance"("business_key") WHERE "business_key" IS NOT NULL;

-- Lets a statement in a batch stop the commit at its end, which saves a round trip for asking first.
CREATE FUNCTION "require_that"("holds" boolean, "condition" text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF NOT "holds" THEN RAISE EXCEPTION USING ERRCODE = 'CS001', MESSAGE = "condition"; END IF;
END $$;

-- What the peers call a process instance.
CREATE VIEW "process_instance" AS
SELECT "id", "id" AS "root_id", NULL::text AS "parent_id", "tenant", "definition_id", "business_key", "requester", "status",
  "suspended", "started_at", "ended_at" FROM "instance";
