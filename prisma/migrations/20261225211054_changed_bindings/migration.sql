-- AlterTable
ALTER TABLE "deployment" ADD COLUMN     "changed_bindings" TEXT[] DEFAULT ARRAY[]::TEXT[];
