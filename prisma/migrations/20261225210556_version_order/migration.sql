-- AlterTable
ALTER TABLE "definition" ADD COLUMN     "scheduled_from" TIMESTAMPTZ(3);

-- A change of policy took its schedule over from the last version that was deployed.
UPDATE definition SET scheduled_from = (
  SELECT deployed_at FROM definition earlier
  JOIN resource ON resource.id = earlier.resource_id JOIN deployment ON deployment.id = deployment_id
  WHERE earlier.process_id = definition.process_id AND earlier.version <= definition.version
  ORDER BY changed_step IS NOT NULL, earlier.version DESC LIMIT 1);

ALTER TABLE "definition" ALTER COLUMN "scheduled_from" SET NOT NULL;

-- AlterTable
ALTER TABLE "deployment" ADD COLUMN     "number" SERIAL NOT NULL;

UPDATE deployment SET number = ordered.number
FROM (SELECT id, row_number() OVER (ORDER BY deployed_at, id) AS number FROM deployment) ordered
WHERE ordered.id = deployment.id;
