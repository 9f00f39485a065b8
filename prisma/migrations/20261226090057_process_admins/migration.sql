-- AlterTable
ALTER TABLE "process" ADD COLUMN     "admins" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateIndex
CREATE INDEX "process_admins_idx" ON "process" USING GIN ("admins");
