-- CreateTable
CREATE TABLE "process_draft" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "process_id" TEXT,
    "base_version" INTEGER,
    "name" TEXT NOT NULL,
    "xml" TEXT NOT NULL,
    "access" JSONB NOT NULL,
    "revision" INTEGER NOT NULL,
    "saved_by" TEXT NOT NULL,
    "saved_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "process_draft_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "process_draft_process_id_idx" ON "process_draft"("process_id");

-- AddForeignKey
ALTER TABLE "process_draft" ADD CONSTRAINT "process_draft_process_id_fkey" FOREIGN KEY ("process_id") REFERENCES "process"("id") ON DELETE CASCADE ON UPDATE CASCADE;
