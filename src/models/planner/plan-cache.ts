import { hash, randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { ToolSignature } from "../../tools/tool.ts";
import type { Model } from "../model.ts";
import { ModelError, type PlanCache, type PlanRequest } from "../roles.ts";
import { PROMPT_TEXTS } from "./prompt.ts";

export interface PlanCacheOptions {
  /** Default: 10,000. */
  readonly maxPlans?: number;
  /** Of all plans together. Default: 16 million. */
  readonly maxCharacters?: number;
}

/** Plans that several processes share. */
export interface PlanStore {
  load(key: string): Promise<string | undefined>;
  save(key: string, plan: string): Promise<void>;
  delete(key: string): Promise<void>;
}

/** One bounded store for a whole process, of which each owner sees only their own part. */
export interface PlanCaches {
  /** The cache of one owner, such as `caches.of(tenant, user)`. Cheap enough to call for each run. */
  of(...owner: string[]): PlanCache;
  /** The same for one model's plans, in front of a store. A model with no `id` keeps its plans in this process. */
  sharing(store: PlanStore, planner: Model, ...owner: string[]): PlanCache;
}

/** How long a process may use a plan that has since gone from the store. */
const COPY_LIFETIME_MS = 60_000;
/** A stored plan outlasts an upgrade, after which the planner may be told something else. */
const PROMPT_DIGEST = hash("sha256", PROMPT_TEXTS.join(), "base64");
const localIds = new WeakMap<Model, string>();

function localIdOf(model: Model): string {
  const id = localIds.get(model) ?? randomUUID();
  localIds.set(model, id);
  return id;
}

async function loadOrMake(store: PlanStore, key: string, make: () => Promise<string>): Promise<string> {
  const stored = await store.load(key);
  if (stored !== undefined) return stored;
  const plan = await make();
  await store.save(key, plan);
  return plan;
}

const toolDigests = new WeakMap<ToolSignature, string>();

function digestOf(tool: ToolSignature): string {
  const digest = toolDigests.get(tool) ?? hash("sha256", JSON.stringify(tool), "base64");
  toolDigests.set(tool, digest);
  return digest;
}

function keyOf(owner: readonly string[], { intent, user, tools, variables, conversation }: PlanRequest): string {
  const everything = [
    PROMPT_DIGEST,
    owner,
    intent,
    user.address,
    user.name,
    user.timeZone,
    tools.map(digestOf),
    variables,
    conversation,
  ];
  return hash("sha256", JSON.stringify(everything), "base64");
}

export function createPlanCaches({ maxPlans = 10_000, maxCharacters = 16e6 }: PlanCacheOptions = {}): PlanCaches {
  const plans = new LRUCache<string, string>({
    max: maxPlans,
    maxSize: maxCharacters,
    sizeCalculation: (plan) => plan.length + 1,
    // A plan repeats what its intent said, so it goes when the run's other values do.
    ttl: 24 * 60 * 60 * 1000,
    ttlAutopurge: true,
  });
  const making = new Map<string, Promise<string>>();

  async function obtain(key: string, make: () => Promise<string>, ttl?: number): Promise<string> {
    const cached = plans.get(key);
    if (cached !== undefined) return cached;
    const shared = making.get(key);
    if (shared) {
      // A model's fault would hit this caller too. Any other, such as a cancellation, was the first caller's own.
      return shared.catch((error) => (error instanceof ModelError ? Promise.reject(error) : make()));
    }
    const pending = make();
    making.set(key, pending);
    try {
      const plan = await pending;
      plans.set(key, plan, { ttl });
      return plan;
    } finally {
      making.delete(key);
    }
  }

  const of = (...owner: string[]): PlanCache => ({
    obtain: (request, make) => obtain(keyOf(owner, request), make),
    evict: (request) => void plans.delete(keyOf(owner, request)),
  });

  function sharing(store: PlanStore, planner: Model, ...owner: string[]): PlanCache {
    if (planner.id === undefined) return of(localIdOf(planner), ...owner);
    const scope = [planner.id, ...owner];
    return {
      obtain(request, make) {
        const key = keyOf(scope, request);
        return obtain(key, () => loadOrMake(store, key, make), COPY_LIFETIME_MS);
      },
      async evict(request) {
        const key = keyOf(scope, request);
        await store.delete(key);
        plans.delete(key);
      },
    };
  }

  return { of, sharing };
}
