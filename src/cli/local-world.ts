/** The user, mail and tools that `camel run` and `camel chat` work with when there is no service. */
import { isAddress, normaliseAddress } from "../../policies/index.ts";
import { createExtractor, createPlanner, modelsFromEnvironment } from "../models/index.ts";
import { dataFrom, type MemoryData, MemoryStore } from "../packs/memory-store.ts";
import { isWholeOrigin, webPack } from "../packs/web/index.ts";
import type { Mode } from "../runs/run.ts";
import { DEFAULT_CEILINGS } from "../runs/settings.ts";
import { type Prepared, prepareScenario } from "../testing/prepare.ts";
import type { Scenario } from "../testing/scenario.ts";
import type { Pack } from "../tools/pack.ts";
import { UsageError } from "../util/usage-error.ts";
import { type MailFiles, readMailFiles } from "../workbench/files/mail.ts";
import { loadPacks } from "../workbench/files/packs.ts";
import { loadPolicy } from "../workbench/files/policy.ts";
import { warn } from "./terminal.ts";

export interface WorldFlags {
  readonly mail?: readonly string[];
  readonly scenario?: string;
  readonly config?: string;
  readonly policy?: string;
  readonly mode?: Mode;
  readonly user?: string;
  readonly web?: boolean;
  readonly allowPrivate?: readonly string[];
}

function addressOfUser(flag: string | undefined, scenario: string | undefined, files?: MailFiles): string | undefined {
  if (flag !== undefined && !isAddress(normaliseAddress(flag))) throw new UsageError("--user must be a mail address.");
  const [recipient] = files?.mails[0]?.email.to ?? [];
  const given = flag ?? scenario;
  if (given === undefined && recipient)
    warn(`Running as ${recipient}, the mail's first recipient. --user sets another.`);
  return given ?? recipient;
}

function liveWeb({ web, allowPrivate = [] }: WorldFlags, { pages, tools }: Partial<Scenario>): Pack[] {
  if (!web && allowPrivate.length > 0) throw new UsageError("--allow-private needs --web.");
  if (!web) return [];
  if (pages || tools?.["web.get"]) throw new UsageError("The scenario has a web.get of its own, so leave out --web.");
  if (!allowPrivate.every(isWholeOrigin))
    throw new UsageError("--allow-private takes an origin, such as https://wiki.corp.example.");
  return [webPack({ allowPrivate })];
}

function storeWith(files: MailFiles, data: Required<MemoryData>): MemoryStore {
  const ids = new Set(files.mails.map(({ email }) => email.id));
  return new MemoryStore({
    ...data,
    mails: [...data.mails, ...files.mails],
    attachmentText: (id, index) => (ids.has(id) ? files : data).attachmentText(id, index),
  });
}

/** The scenario as the flags change it, and the mail files that they name. */
export async function withFlags<Given extends Partial<Scenario>>(
  given: Given,
  flags: WorldFlags,
): Promise<{ readonly world: Given; readonly files?: MailFiles }> {
  const policy = flags.policy ? await loadPolicy(flags.policy) : given.policy;
  const files = flags.mail && (await readMailFiles(flags.mail));
  const world = {
    ...given,
    packs: [...(await loadPacks(flags.config)), ...liveWeb(flags, given)],
    policy,
    mode: flags.mode ?? given.mode,
    user: { ...given.user, address: addressOfUser(flags.user, given.user?.address, files) },
    email_id: files?.mails[0]?.email.id ?? given.email_id,
  };
  return { world, files };
}

/** The real models stand in for whatever the scenario does not script. */
export function withModels(scenario: Scenario, files: MailFiles | undefined): Prepared {
  const { program, plans, intent, extract } = scenario;
  const { request, ports } = prepareScenario(plans ? scenario : { ...scenario, program: "" });
  const models = modelsFromEnvironment();
  return {
    request: { ...request, program, intent, ceilings: DEFAULT_CEILINGS },
    ports: {
      ...ports,
      store: files ? storeWith(files, dataFrom(scenario, request.user, request.now)) : ports.store,
      planner: ports.planner ?? createPlanner(models.planner),
      extractor: extract ? ports.extractor : createExtractor(models.extractor),
    },
  };
}
