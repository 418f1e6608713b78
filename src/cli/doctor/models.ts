/** Asks each model that some tenant uses one short, fixed question. */
import type { Config } from "../../config/index.ts";
import { checkModel } from "../../models/check.ts";
import { modelChooser } from "../../models/choice.ts";
import type { Model } from "../../models/model.ts";
import { check, type Finding, ok } from "./finding.ts";

const TIMEOUT_SECONDS = 45;

export async function checkModels(config: Config, environment: NodeJS.ProcessEnv): Promise<Finding[]> {
  const choose = modelChooser(environment);
  const findings = (["planner", "extractor"] as const).flatMap((role) => {
    const choices = [...new Set(config.tenants.map(({ models }) => models[role]))];
    return choices.map((choice) =>
      check(subjectOf(role, choice, config), async () => {
        const model: Model = choose({ planner: choice, extractor: choice })[role];
        const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
        await checkModel(model, role, signal).catch((error) => {
          throw signal.aborted
            ? new Error(`It gave no answer in ${TIMEOUT_SECONDS} s. Check its address and load.`)
            : error;
        });
        return ok("It answered.");
      }),
    );
  });
  return Promise.all(findings);
}

/** A model that only listed tenants use is named after the first of them. */
function subjectOf(role: "planner" | "extractor", choice: unknown, config: Config): string {
  if (config.tenants[0]?.models[role] === choice) return role;
  return `${role} of ${config.tenantIds.find((id) => config.tenant(id).models[role] === choice)}`;
}
