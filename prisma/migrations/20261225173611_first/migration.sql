-- CreateTable
CREATE TABLE "person" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL DEFAULT '',
    "name" TEXT NOT NULL,
    "email" TEXT,
    "password_hash" TEXT,
    "roles" TEXT[],
    "manager_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "person_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "person_group" (
    "tenant" TEXT NOT NULL DEFAULT '',
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "person_group_pkey" PRIMARY KEY ("tenant","id")
);

-- CreateTable
CREATE TABLE "membership" (
    "tenant" TEXT NOT NULL,
    "group_id" TEXT NOT NULL,
    "person_id" TEXT NOT NULL,

    CONSTRAINT "membership_pkey" PRIMARY KEY ("tenant","group_id","person_id")
);

-- CreateTable
CREATE TABLE "receipt" (
    "person_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "status" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "receipt_pkey" PRIMARY KEY ("person_id","key")
);

-- CreateTable
CREATE TABLE "process" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "latest_version" INTEGER NOT NULL,
    "everyone_may_start" BOOLEAN NOT NULL DEFAULT false,
    "starter_people" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "starter_groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "recuse_requester" BOOLEAN NOT NULL DEFAULT false,
    "allow_override" BOOLEAN NOT NULL DEFAULT true,

    CONSTRAINT "process_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "deployment" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "deployed_by" TEXT,
    "deployed_at" TIMESTAMPTZ(3) NOT NULL,
    "changed_step" TEXT,

    CONSTRAINT "deployment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "resource" (
    "id" TEXT NOT NULL,
    "deployment_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "resource_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "definition" (
    "id" TEXT NOT NULL,
    "process_id" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "resource_id" TEXT NOT NULL,

    CONSTRAINT "definition_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "instance" (
    "id" TEXT NOT NULL,
    "number" BIGSERIAL NOT NULL,
    "tenant" TEXT NOT NULL,
    "definition_id" TEXT NOT NULL,
    "requester" TEXT,
    "recused" TEXT,
    "status" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "state" JSONB NOT NULL,

    CONSTRAINT "instance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "task" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "step" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "is_approval" BOOLEAN NOT NULL,
    "token_id" TEXT NOT NULL,
    "round_id" TEXT,
    "seat_id" TEXT,
    "assignee" TEXT,
    "candidate_users" TEXT[],
    "candidate_groups" TEXT[],
    "priority" INTEGER NOT NULL,
    "state" TEXT NOT NULL,
    "opened_at" TIMESTAMPTZ(3) NOT NULL,
    "due_at" TIMESTAMPTZ(3),
    "closed_at" TIMESTAMPTZ(3),
    "actor" TEXT,
    "override" BOOLEAN NOT NULL,
    "comment" TEXT,

    CONSTRAINT "task_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "round" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "step" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "policy" TEXT NOT NULL,
    "settings" JSONB NOT NULL,
    "tally" JSONB NOT NULL,
    "standing" JSONB NOT NULL,
    "state" TEXT NOT NULL,
    "opened_at" TIMESTAMPTZ(3) NOT NULL,
    "closed_at" TIMESTAMPTZ(3),

    CONSTRAINT "round_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "seat" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "round_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "holder" TEXT,
    "first_holder" TEXT,
    "designated" BOOLEAN NOT NULL,
    "element" JSONB,
    "state" TEXT NOT NULL,

    CONSTRAINT "seat_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "variable" (
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "scope_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "live" BOOLEAN NOT NULL,

    CONSTRAINT "variable_pkey" PRIMARY KEY ("root_id","scope_id","name")
);

-- CreateTable
CREATE TABLE "event" (
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "event_pkey" PRIMARY KEY ("root_id","sequence")
);

-- CreateTable
CREATE TABLE "revision" (
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "fields" JSONB NOT NULL,

    CONSTRAINT "revision_pkey" PRIMARY KEY ("root_id","number")
);

-- CreateTable
CREATE TABLE "participant" (
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "participant_pkey" PRIMARY KEY ("root_id","kind","name")
);

-- CreateIndex
CREATE INDEX "membership_person_id_idx" ON "membership"("person_id");

-- CreateIndex
CREATE INDEX "receipt_created_at_idx" ON "receipt"("created_at");

-- CreateIndex
CREATE UNIQUE INDEX "process_tenant_key_key" ON "process"("tenant", "key");

-- CreateIndex
CREATE UNIQUE INDEX "definition_process_id_version_key" ON "definition"("process_id", "version");

-- CreateIndex
CREATE UNIQUE INDEX "instance_number_key" ON "instance"("number");

-- CreateIndex
CREATE INDEX "instance_requester_started_at_id_idx" ON "instance"("requester", "started_at", "id");

-- CreateIndex
CREATE INDEX "instance_started_at_id_idx" ON "instance"("started_at", "id");

-- CreateIndex
CREATE INDEX "instance_definition_id_idx" ON "instance"("definition_id");

-- CreateIndex
CREATE INDEX "task_root_id_sequence_idx" ON "task"("root_id", "sequence");

-- CreateIndex
CREATE INDEX "round_root_id_idx" ON "round"("root_id");

-- CreateIndex
CREATE INDEX "seat_root_id_idx" ON "seat"("root_id");

-- CreateIndex
CREATE UNIQUE INDEX "seat_round_id_position_key" ON "seat"("round_id", "position");

-- CreateIndex
CREATE UNIQUE INDEX "seat_round_id_holder_key" ON "seat"("round_id", "holder");

-- AddForeignKey
ALTER TABLE "person" ADD CONSTRAINT "person_manager_id_fkey" FOREIGN KEY ("manager_id") REFERENCES "person"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "membership" ADD CONSTRAINT "membership_tenant_group_id_fkey" FOREIGN KEY ("tenant", "group_id") REFERENCES "person_group"("tenant", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "membership" ADD CONSTRAINT "membership_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "resource" ADD CONSTRAINT "resource_deployment_id_fkey" FOREIGN KEY ("deployment_id") REFERENCES "deployment"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "definition" ADD CONSTRAINT "definition_process_id_fkey" FOREIGN KEY ("process_id") REFERENCES "process"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "definition" ADD CONSTRAINT "definition_resource_id_fkey" FOREIGN KEY ("resource_id") REFERENCES "resource"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "instance" ADD CONSTRAINT "instance_definition_id_fkey" FOREIGN KEY ("definition_id") REFERENCES "definition"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "task" ADD CONSTRAINT "task_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "round" ADD CONSTRAINT "round_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "seat" ADD CONSTRAINT "seat_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "variable" ADD CONSTRAINT "variable_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "event" ADD CONSTRAINT "event_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "revision" ADD CONSTRAINT "revision_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "participant" ADD CONSTRAINT "participant_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- The inbox: one index each for tasks held, offered and done.
CREATE INDEX "task_held" ON "task"("assignee", "opened_at", "id") WHERE "state" = 'open';
CREATE INDEX "task_offered" ON "task" USING GIN ("candidate_users", "candidate_groups") WHERE "state" = 'open' AND "assignee" IS NULL;
CREATE INDEX "task_done" ON "task"("actor", "closed_at", "id") WHERE "actor" IS NOT NULL;

-- A seat is decided once, whatever the code above does.
CREATE UNIQUE INDEX "task_one_vote" ON "task"("seat_id") WHERE "state" IN ('approved', 'rejected');

CREATE FUNCTION "refuse_change"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "event"
  FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();
CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "revision"
  FOR EACH STATEMENT EXECUTE FUNCTION "refuse_change"();
