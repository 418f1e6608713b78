/** Our side: a replica in this process, reached through HTTP, with a tenant for each job. */
import { randomUUID } from "node:crypto";
import { NOW } from "../../../dist/corpus/mail/ordinary/mailboxes/office.js";
import { CamelClient } from "../../../dist/src/client/index.js";
import { resolveConfig } from "../../../dist/src/config/index.js";
import { anthropicModel } from "../../../dist/src/index.js";
import { issueToken } from "../../../dist/src/service/identity/tokens.js";
import { startService } from "../../../dist/src/service/start.js";
import { textOf } from "./models.ts";

export function startReplica(environment, jobs, server) {
  const tenants = jobs.map(({ tenantId, desk: { user }, tools }) => {
    const modelOf = (role) => anthropicModel({ model: `${role} ${tenantId}`, apiKey: "scripted", baseURL: server.url });
    const users = { [user.address]: { name: user.name, timeZone: user.timeZone } };
    const models = { planner: modelOf("planner"), extractor: modelOf("extractor") };
    return [tenantId, { users, domains: user.domains, tools: tools?.(), models }];
  });
  const config = resolveConfig({ tenants: Object.fromEntries(tenants) });
  // The corpus has its own day. No setting gives that, but a tenant's tuning is laid over each of its requests.
  for (const { tuning } of config.tenants) tuning.now = NOW;
  return startService({ environment: { ...environment, PORT: "0", LOG_LEVEL: "error" }, config });
}

const wordsOf = (text) => new Set(text.match(/\w+/g));

/** A stored mail has another id, and may differ in its white space, so the nearest recorded request gives the reply. */
function extractorOf({ extractions, ids }) {
  const recorded = extractions.map(({ asked, reply }) => ({ words: wordsOf(asked), reply }));
  const corpusIds = new Map([...ids].map(([corpusId, id]) => [id, corpusId]));
  return ({ messages, output_config }) => {
    const request = textOf(messages[0].content) + JSON.stringify(output_config.format.schema);
    const asked = request.replace(/[\da-f]{8}-[\da-f-]{27}/g, (id) => corpusIds.get(id) ?? "");
    const words = [...wordsOf(asked)];
    const distances = recorded.map((each) => each.words.size - 2 * words.filter((word) => each.words.has(word)).length);
    const nearest = recorded[distances.indexOf(Math.min(...distances))];
    return nearest?.reply.replace(/"([\w-]+)"/g, (quoted, text) => (ids.has(text) ? `"${ids.get(text)}"` : quoted));
  };
}

const workOf = ({ status, calls }) => [status, ...calls.map(({ tool }) => tool).sort()].join();

/** `isSame` says whether a turn made the calls that it made in the library, which are the baseline's. */
export async function playService(job, { url, context }, server) {
  const { tenantId, desk, ids, signatures, turns } = job;
  const token = await issueToken(context.keyring, { tenantId, address: desk.user.address, role: "user" });
  const client = new CamelClient({ url, token });
  const [plans, exchanges, timed] = [[...job.plans], [], []];
  server.script(`planner ${tenantId}`, () => plans.shift(), exchanges);
  server.script(`extractor ${tenantId}`, extractorOf(job), exchanges);
  const conversation_id = turns.length > 1 ? randomUUID() : undefined;
  const tools_available = signatures.map(({ name }) => name);
  for (const { intent, open, approvals, run } of turns) {
    const start = performance.now();
    let reply = await client.execute({
      user_intent: intent,
      email_id: ids.get(open),
      tools_available,
      conversation_id,
    });
    // The user approves at once.
    for (let left = approvals; left > 0 && reply.approval_id; left--)
      reply = await client.decide(reply.approval_id, "approve");
    timed.push({
      ms: performance.now() - start,
      exchanges: exchanges.splice(0),
      isSame: workOf(reply) === workOf(run),
    });
  }
  return timed;
}
