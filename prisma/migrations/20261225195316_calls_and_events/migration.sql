-- AlterTable
ALTER TABLE "definition" ADD COLUMN     "bindings" JSONB NOT NULL DEFAULT '{}';

-- AlterTable
ALTER TABLE "round" ADD COLUMN     "definition_id" TEXT;

-- CreateTable
CREATE TABLE "called_instance" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "parent_id" TEXT NOT NULL,
    "definition_id" TEXT NOT NULL,
    "business_key" TEXT,
    "status" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "called_instance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "subscription" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT,
    "instance_id" TEXT,
    "definition_id" TEXT NOT NULL,
    "token_id" TEXT,
    "element_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "is_local" BOOLEAN NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "subscription_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "called_instance_root_id_idx" ON "called_instance"("root_id");

-- CreateIndex
CREATE INDEX "called_instance_definition_id_idx" ON "called_instance"("definition_id");

-- CreateIndex
CREATE INDEX "subscription_kind_name_idx" ON "subscription"("kind", "name");

-- CreateIndex
CREATE INDEX "subscription_root_id_idx" ON "subscription"("root_id");

-- CreateIndex
CREATE INDEX "subscription_definition_id_idx" ON "subscription"("definition_id");

-- AddForeignKey
ALTER TABLE "called_instance" ADD CONSTRAINT "called_instance_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "called_instance" ADD CONSTRAINT "called_instance_definition_id_fkey" FOREIGN KEY ("definition_id") REFERENCES "definition"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "subscription" ADD CONSTRAINT "subscription_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "subscription" ADD CONSTRAINT "subscription_definition_id_fkey" FOREIGN KEY ("definition_id") REFERENCES "definition"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

CREATE INDEX "called_instance_business_key" ON "called_instance"("business_key") WHERE "business_key" IS NOT NULL;

CREATE OR REPLACE VIEW "process_instance" AS
SELECT "id", "id" AS "root_id", NULL::text AS "parent_id", "tenant", "definition_id", "business_key", "requester", "status",
  "suspended", "started_at", "ended_at" FROM "instance"
UNION ALL
SELECT "called"."id", "root_id", "parent_id", "called"."tenant", "called"."definition_id", "called"."business_key", "requester",
  "called"."status", "suspended" AND "called"."status" = 'running', "called"."started_at", "called"."ended_at"
FROM "called_instance" "called" JOIN "instance" ON "instance"."id" = "root_id";
