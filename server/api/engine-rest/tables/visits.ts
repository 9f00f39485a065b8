// What the events of the row `process_instance` say about its path.

const events = (types: string) => `select batch, sequence, type, at, text::jsonb as body from event
  where event.root_id = process_instance.root_id and type in (${types})
  and coalesce(text::jsonb->>'instance', event.root_id) = process_instance.id`;

/** One row for each token that entered an element. */
export const visits = `select body->>'token' as token_id, min(body->>'element') as element_id, min(body->>'kind') as kind,
    min(body->>'name') as name, min(body->>'parent') as parent_id, min(sequence) as sequence, min(at) as started_at,
    max(at) filter (where type in ('element-left', 'element-cancelled')) as ended_at, bool_or(type = 'element-cancelled') as cancelled,
    min(body->>'called') as called_id
  from (${events("'element-entered', 'element-left', 'element-cancelled', 'call-started'")}) events
  group by 1 having bool_or(type = 'element-entered')`;

export const firstElement = `(select body->>'element' from (${events("'element-entered'")}) events order by batch, sequence limit 1)`;

export const endingComment = `(select body->>'comment' from (${events("'request-ended'")}) events order by batch desc, sequence desc limit 1)`;
