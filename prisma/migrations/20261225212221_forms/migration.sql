-- AlterTable
ALTER TABLE "definition" ADD COLUMN     "hidden_fields" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "upload" (
    "id" TEXT NOT NULL,
    "tenant" TEXT NOT NULL,
    "uploader" TEXT NOT NULL,
    "root_id" TEXT,
    "field" TEXT,
    "name" TEXT NOT NULL,
    "size" INTEGER NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "upload_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "draft" (
    "id" TEXT NOT NULL,
    "author_id" TEXT NOT NULL,
    "process_id" TEXT NOT NULL,
    "entries" TEXT NOT NULL,
    "upload_ids" TEXT[],
    "saved_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "draft_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "upload_root_id_uploader_idx" ON "upload"("root_id", "uploader");

-- CreateIndex
CREATE INDEX "draft_author_id_idx" ON "draft"("author_id");

-- AddForeignKey
ALTER TABLE "upload" ADD CONSTRAINT "upload_root_id_fkey" FOREIGN KEY ("root_id") REFERENCES "instance"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "draft" ADD CONSTRAINT "draft_author_id_fkey" FOREIGN KEY ("author_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "draft" ADD CONSTRAINT "draft_process_id_fkey" FOREIGN KEY ("process_id") REFERENCES "process"("id") ON DELETE CASCADE ON UPDATE CASCADE;
