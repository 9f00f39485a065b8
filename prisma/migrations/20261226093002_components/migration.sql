-- CreateTable
CREATE TABLE "component_run" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "root_id" TEXT NOT NULL,
    "instance_id" TEXT NOT NULL,
    "definition_id" TEXT NOT NULL,
    "element_id" TEXT NOT NULL,
    "token_id" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "duration_ms" INTEGER NOT NULL,
    "inputs" JSONB NOT NULL,
    "outputs" JSONB NOT NULL,
    "error" JSONB,

    CONSTRAINT "component_run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "pending_commit" (
    "id" TEXT NOT NULL,
    "sources" TEXT[],
    "decision" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "pending_commit_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "component_run_root_id_idx" ON "component_run"("root_id");

-- AddForeignKey
ALTER TABLE "component_run" ADD CONSTRAINT "component_run_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- A request makes one call at a time, and a claim looks for an earlier one.
CREATE INDEX "job_call" ON "job"("root_id", "due_at", "id") WHERE "kind" = 'call';
