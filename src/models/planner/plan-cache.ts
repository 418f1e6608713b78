import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { ToolSignature } from "../../tools/tool.ts";
import { ModelError, type PlanCache, type PlanRequest } from "../roles.ts";

export interface PlanCacheOptions {
  /** Default: 10,000. */
  readonly maxPlans?: number;
  /** Of all plans together. Default: 16 million. */
  readonly maxCharacters?: number;
}

/** One bounded store for a whole process, of which each owner sees only their own part. */
export interface PlanCaches {
  /** The cache of one owner, such as `caches.of(tenant, user)`. Cheap enough to call for each run. */
  of(...owner: string[]): PlanCache;
}

const toolDigests = new WeakMap<ToolSignature, string>();

function digestOf(tool: ToolSignature): string {
  const digest = toolDigests.get(tool) ?? hash("sha256", JSON.stringify(tool), "base64");
  toolDigests.set(tool, digest);
  return digest;
}

function keyOf(owner: readonly string[], { intent, user, tools, variables, conversation }: PlanRequest): string {
  const everything = [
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

  async function obtain(key: string, make: () => Promise<string>): Promise<string> {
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
      plans.set(key, plan);
      return plan;
    } finally {
      making.delete(key);
    }
  }

  return {
    of: (...owner) => ({
      obtain: (request, make) => obtain(keyOf(owner, request), make),
      evict: (request) => void plans.delete(keyOf(owner, request)),
    }),
  };
}
