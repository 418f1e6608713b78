/** Joins the service's database, models and scheduler to the ports that `executeRun` needs. */
import { judgeBy } from "../../../../policies/judge.ts";
import { createExtractor, createPlanner, type Model, type Models } from "../../../models/index.ts";
import type { RunPorts } from "../../../runs/run.ts";
import { readTrustList } from "../../audit/trust-list.ts";
import type { Context } from "../../context.ts";
import type { RunShare } from "../../sharing/share.ts";
import { planStoreOf } from "../persistence/plans.ts";
import type { HeldRun } from "../persistence/records.ts";
import { keptValueLoader } from "../persistence/turns.ts";
import { loadVariable } from "../persistence/variables.ts";
import type { Lease } from "./lease.ts";
import { interruptingOnOutage, mailStoreOf } from "./mail-store.ts";
import { ParkingClock } from "./parking.ts";
import { withTokenBudget } from "./token-budget.ts";

/** The models, with what a run sends them counted as its memory. */
function withMemoryCounted(models: Models, share: RunShare): Models {
  const countedModel = (model: Model): Model => ({
    complete: (request, signal, onText) => share.askModel(request, () => model.complete(request, signal, onText)),
  });
  return { planner: countedModel(models.planner), extractor: countedModel(models.extractor) };
}

export function portsOf(context: Context, run: HeldRun, lease: Lease): RunPorts {
  const { storage, config, keyring } = context;
  const { tenantId, address } = run.owner;
  const { policy, budgets, sharedProviders } = config.tenant(tenantId);
  const { tools } = context.toolsetOf(tenantId);
  const sql = interruptingOnOutage(storage, lease).tenant(tenantId);
  const chosen = context.modelsFor(run.request, run.owner);
  const models = withMemoryCounted(withTokenBudget(chosen, context.metrics, sql, budgets.tokensPerDay), lease.share);
  return {
    tenantId,
    tools,
    judge: judgeBy(policy, tools),
    store: mailStoreOf(context, run, lease),
    planner: createPlanner(models.planner),
    extractor: createExtractor(models.extractor),
    plans: context.plans.sharing(planStoreOf(sql, keyring.vault(tenantId), run), chosen.planner, tenantId, address),
    trustList: async () => (await readTrustList(sql, sharedProviders)).filter((entry) => entry.effective),
    loadVariable: (id) => loadVariable(sql, keyring.vault(tenantId), run, id),
    loadKept: run.request.conversation && keptValueLoader(sql, keyring.vault(tenantId), run, lease.share),
    journal: lease,
    past: lease.past,
    looksAhead: true,
    share: lease.share,
    clock: new ParkingClock(sql, run.owner, budgets.waitingRuns),
    writesOnce: (tool) => lease.openWrite?.tool === tool,
    signal: lease.signal,
  };
}
