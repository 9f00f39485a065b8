-- AlterTable
ALTER TABLE "draft" ADD COLUMN     "comment" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "definition_id" TEXT,
ADD COLUMN     "key" TEXT,
ADD COLUMN     "stamp" TEXT NOT NULL DEFAULT 'first',
ADD COLUMN     "task_id" TEXT;

-- A stored draft is submitted under its own id.
UPDATE "draft" SET "key" = "id";
ALTER TABLE "draft" ALTER COLUMN "key" SET NOT NULL;

-- CreateTable
CREATE TABLE "submission" (
    "person_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "request_id" TEXT NOT NULL,
    "digests" TEXT NOT NULL,

    CONSTRAINT "submission_pkey" PRIMARY KEY ("person_id","key")
);
