/** A conversation over mail in memory, through the library. */
import type { Run } from "../../library/run.ts";
import { createRuntime } from "../../library/runtime.ts";
import { builtinTools, type MailStore } from "../../packs/index.ts";
import { UsageError } from "../../util/usage-error.ts";
import { readWorld, withoutPlans } from "../../workbench/files/scenario.ts";
import { type WorldFlags, withFlags, withModels } from "../local-world.ts";
import type { Chat, Turn, Watching } from "./turn.ts";

export async function chatInProcess(
  flags: WorldFlags,
  { tools, propose }: { readonly tools?: readonly string[]; readonly propose?: boolean },
): Promise<Chat> {
  const { world, files } = await withFlags(withoutPlans(flags.scenario ? readWorld(flags.scenario) : {}), flags);
  const { request, ports } = withModels(world, files);
  const replaced = builtinTools.find((tool) => !ports.tools.includes(tool));
  if (replaced) throw new UsageError(`The scenario replaces ${replaced.name}, which \`camel chat\` cannot do.`);
  const unknown = tools?.find((name) => !ports.tools.some((tool) => tool.name === name));
  if (unknown) throw new UsageError(`--tools: there is no tool named ${unknown}.`);

  let progress: Watching["progress"] | undefined;
  const { user, mode, limits, emailId, concurrency, toolsAvailable } = request;
  const conversation = createRuntime({
    user,
    mode,
    limits,
    concurrency,
    policy: world.policy,
    tools: ports.tools,
    store: ports.store as MailStore,
    trustList: await ports.trustList?.(),
    planner: ports.planner,
    extractor: {
      extract(...args) {
        progress?.("extract");
        return ports.extractor.extract(...args);
      },
    },
    onAudit: ({ tool }) => progress?.(tool),
  }).conversation();

  function turnOf(run: Run): Turn {
    const { status, output, calls, block, error, pending, limit, waitingFor } = run;
    const isParked = pending.length > 0 || limit !== undefined;
    const turn = { status, output, calls, error, isParked, tool_name: block?.tool, blocked_reason: block?.reason };
    if (!isParked || waitingFor) return turn;
    return {
      ...turn,
      question: {
        calls: pending.map((call) => ({ ...call, args: call.sent ?? call.args })),
        limit: limit?.message,
        async decide(decision, watching) {
          progress = watching.progress;
          if (decision === "deny") return turnOf(run.deny());
          const { signal } = watching;
          return turnOf(await (decision === "approve" ? run.approve({ signal }) : run.decide(decision, { signal })));
        },
      },
    };
  }

  return {
    greeting: `This mailbox of ${user.address} is in memory: nothing is really sent or changed.`,
    async send(intent, watching) {
      progress = watching.progress;
      const asked = { intent, emailId, toolsAvailable: tools ?? toolsAvailable, propose, signal: watching.signal };
      return turnOf(await conversation.run(asked));
    },
    close() {},
  };
}
