-- A token ends with its maker's admin rights. Earlier versions revoked only those of deactivated people.
UPDATE "api_token" SET "revoked_at" = now() WHERE "revoked_at" IS NULL
  AND NOT EXISTS (SELECT FROM "person" WHERE "id" = "created_by" AND "active" AND 'admin' = ANY("roles"));
