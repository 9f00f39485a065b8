-- AlterTable
ALTER TABLE "process" ADD COLUMN     "archived" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "category" JSONB NOT NULL DEFAULT '{}',
ADD COLUMN     "icon" TEXT NOT NULL DEFAULT 'file';
