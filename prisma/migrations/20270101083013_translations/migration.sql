-- AlterTable
ALTER TABLE "definition" ADD COLUMN     "translations" JSONB NOT NULL DEFAULT '{}';
