-- AlterTable
ALTER TABLE "department" ADD COLUMN     "other_name" TEXT;

-- AlterTable
ALTER TABLE "person" ADD COLUMN     "other_name" TEXT;

-- AlterTable
ALTER TABLE "person_group" ADD COLUMN     "other_name" TEXT;

-- server/directory/search.ts repeats the expression.
DROP INDEX "person_found";
CREATE INDEX "person_found" ON "person"
  USING GIN ("search_grams"("unaccented"("id" || ' ' || "name" || ' ' || coalesce("email", '') || ' ' || coalesce("other_name", ''))))
  WITH (gin_pending_list_limit = 64);
