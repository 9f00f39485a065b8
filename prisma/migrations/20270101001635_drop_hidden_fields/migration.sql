-- AlterTable
ALTER TABLE "definition" DROP COLUMN "hidden_fields";
