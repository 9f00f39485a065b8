-- CreateTable
CREATE TABLE "flow_trigger" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "process_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "on" TEXT NOT NULL,
    "variables" JSONB NOT NULL,
    "created_by" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "flow_trigger_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "flow_trigger_kind_on_idx" ON "flow_trigger"("kind", "on");

-- CreateIndex
CREATE INDEX "flow_trigger_process_id_idx" ON "flow_trigger"("process_id");

-- AddForeignKey
ALTER TABLE "flow_trigger" ADD CONSTRAINT "flow_trigger_process_id_fkey" FOREIGN KEY ("process_id") REFERENCES "process"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
