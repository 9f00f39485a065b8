-- AlterTable
ALTER TABLE "process_draft" ADD COLUMN     "is_set_aside" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "known_fields" JSONB,
ADD COLUMN     "restored_version" INTEGER;

-- A restore that has not been edited is known by its file.
UPDATE process_draft SET restored_version = (
  SELECT nullif(max(version), base_version) FROM definition JOIN resource ON resource.id = resource_id
  WHERE definition.process_id = process_draft.process_id AND version <= base_version AND NOT deleted
    AND bytes = convert_to(process_draft.xml, 'UTF8'));
