-- Row-level security puts tenant_id in every query. While a tenant is small or new, the planner would rather read all
-- its runs through this index than look several up by their ids, and a prepared statement keeps that plan as the tenant
-- grows. The condition is always true, and keeps the index to the listings, which repeat it.
DROP INDEX camel_runs_user_idx;
CREATE INDEX camel_runs_user_idx ON camel_runs (tenant_id, user_address, created_at, seq) WHERE seq > 0;
