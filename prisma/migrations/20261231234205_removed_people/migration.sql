-- A running request now notes whom an admin has removed from each open step. Whoever has a part there again keeps it.
WITH removal AS MATERIALIZED (
  SELECT root_id, sequence, text::json AS body FROM event JOIN instance ON instance.id = root_id
  WHERE status = 'running' AND type = 'signer-removed'
), found AS (
  SELECT DISTINCT removal.root_id, body->>'person' AS person,
    CASE WHEN token ? 'index' THEN token->>'parentId' ELSE token->>'id' END AS visit
  FROM removal JOIN instance ON instance.id = removal.root_id, jsonb_array_elements(state->'tokens') token
  WHERE token->>'elementId' = body->>'element' AND body->>'person' IS NOT NULL
    AND token->>'instanceId' IS NOT DISTINCT FROM body->>'instance'
    AND EXISTS (SELECT FROM task WHERE token_id = token->>'id' AND task.sequence < removal.sequence)
    AND NOT EXISTS (SELECT FROM seat WHERE round_id = token->>'roundId' AND holder = body->>'person')
    AND NOT EXISTS (SELECT FROM task WHERE token_id = token->>'id' AND assignee = body->>'person'
      AND task.state IN ('open', 'waiting', 'approved', 'rejected'))
    -- Someone who undid their own addition shut nobody out.
    AND NOT EXISTS (SELECT FROM seat WHERE id = body->>'seat' AND added_by = body->>'actor')
    AND NOT EXISTS (SELECT FROM task WHERE token_id = token->>'id' AND assignee = body->>'person'
      AND kind = 'signer' AND added_by = body->>'actor')
)
UPDATE instance SET state = jsonb_set(state, '{removed}', people)
FROM (SELECT root_id, jsonb_agg(jsonb_build_object('visit', visit, 'person', person)) AS people FROM found GROUP BY root_id) each
WHERE id = each.root_id;
