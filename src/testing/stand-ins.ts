/** A scenario's tools and its scripted extractor. */

import { LRUCache } from "lru-cache";
import type { Json } from "../../interpreter/index.ts";
import { type AudienceOrigin, urlIn } from "../../policies/declaration.ts";
import { type ExtractAnswer, type Extractor, ModelError } from "../models/roles.ts";
import { labelPage } from "../tools/pages.ts";
import { Labelled, type Tool, ToolError, type ToolSignature } from "../tools/tool.ts";
import { asJson } from "../util/as-json.ts";
import { messageOf } from "../util/message-of.ts";
import type { Scenario, StandIn } from "./scenario.ts";

/** A checked plan is reused only with the very same signatures, so equal stand-ins share one. */
const signatures = new LRUCache<string, ToolSignature>({ max: 1000 });

function signatureOf(name: string, { effect, audience }: StandIn): ToolSignature {
  const origin = (audience as Partial<AudienceOrigin> | undefined)?.origin;
  const key = `${effect} ${JSON.stringify(audience)} ${name}`;
  const signature = signatures.get(key) ?? {
    name,
    description: "",
    args: {},
    result: {},
    // Anything that is not plainly a read is taken for a write, and any other audience for the public.
    effect: effect === "read" ? "read" : "write",
    audience: audience === undefined ? "nobody" : typeof origin === "string" ? { origin } : "public",
    lookup: false,
    open: [],
    draft: false,
    rawFields: [],
  };
  signatures.set(key, signature);
  return signature;
}

export function standInTool(name: string, standIn: StandIn): Tool {
  const { returns = null, trusted } = standIn;
  const signature = signatureOf(name, standIn);
  async function run(args: unknown): Promise<Labelled<Json>> {
    const url = urlIn(args, signature);
    const page = url === undefined ? {} : labelPage(url);
    const readers = standIn.readers ?? page.readers;
    try {
      const value = typeof returns === "function" ? asJson(await returns(args)) : returns;
      return new Labelled(value, { ...page, trusted, readers });
    } catch (error) {
      throw Object.assign(new ToolError(messageOf(error)), { readers });
    }
  }
  return { name, signature, parse: (args) => args, resolve: () => ({}), run };
}

function answerFrom(value: unknown): ExtractAnswer {
  if ((value as { $fail?: unknown } | null)?.$fail === true) return { kind: "not-enough-information" };
  return value === undefined ? { kind: "malformed" } : { kind: "value", value: asJson(value) };
}

export function scriptedExtractor(script: Scenario["extract"] = []): Extractor {
  let next = 0;
  return {
    async extract(request, attempt) {
      if (typeof script === "function") {
        try {
          return answerFrom(await script(request));
        } catch (error) {
          throw new ModelError("model-unavailable", `The scenario's extract function threw: ${error}`);
        }
      }
      if (next < script.length || attempt > 0) return answerFrom(script[next++]);
      throw new ModelError(
        "model-unavailable",
        `The plan needs more than the scenario's ${script.length} extract values.`,
      );
    },
  };
}
