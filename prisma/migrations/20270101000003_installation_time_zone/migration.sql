-- AlterTable
ALTER TABLE "installation" ADD COLUMN     "time_zone" TEXT;
