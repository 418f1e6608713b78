/** `npm start`: the real service on the embedded database, with sample mail, two requests and a conversation. */
import { readFile } from "node:fs/promises";
import { CamelClient, type ExecuteRequest, type Role } from "../../client/index.ts";
import { API_PREFIX } from "../../client/paths.ts";
import { ingestMessage } from "../../mail/index.ts";
import type { Models } from "../../models/index.ts";
import type { RunRequest } from "../../runs/run.ts";
import { ConversationMailboxes } from "../../service/demo/recorded-conversation.ts";
import {
  recordedModels,
  SAMPLE_AUTHSERV_ID,
  SAMPLE_OWNER,
  SAMPLE_TOOLS,
  SAMPLES,
  type Sample,
} from "../../service/demo/samples.ts";
import { issueToken, type Owner } from "../../service/identity/tokens.ts";
import { serve } from "../actions/serve.ts";
import { EXIT } from "../exit.ts";
import { playConversation } from "./conversation.ts";
import { describeRun } from "./report.ts";

const LIVE = "The models are live.";
const RECORDED =
  "ANTHROPIC_API_KEY is not set, so the samples use recorded, model-written replies. Everything else is real.\n" +
  "Any other intent gets a 503 until you set it.";

async function demonstrate(environment: NodeJS.ProcessEnv): Promise<void> {
  const samplesByMail = new Map<string | undefined, Sample>();
  const mailboxes = new ConversationMailboxes();
  function recordedModelsFor(request: RunRequest, owner: Owner): Models | undefined {
    const { emailId, intent = "", conversation } = request;
    const isSample = conversation ? mailboxes.admit(request, owner) : samplesByMail.get(emailId)?.intent === intent;
    return isSample ? recordedModels({ intent }, environment.CAMEL_EXCHANGE) : undefined;
  }

  console.log("Starting camel on the embedded database. The first start takes a few seconds.");
  const service = await serve({
    environment,
    recordedModelsFor,
    recordedTurnsFor: (owner) => mailboxes.turnsFor(owner),
  });
  const { url, context } = service;
  const live = context.hasLiveModels(SAMPLE_OWNER.tenantId);
  const tokenOf = (role: Role, owner: Owner = SAMPLE_OWNER): Promise<string> =>
    issueToken(context.keyring, { ...owner, role });
  const token = await tokenOf("genie");
  const genie = new CamelClient({ url, token });
  const ciso = new CamelClient({ url, token: await tokenOf("ciso") });
  console.log(live ? LIVE : RECORDED);

  const requests: ExecuteRequest[] = [];
  for (const sample of SAMPLES) {
    const { tenantId, address } = SAMPLE_OWNER;
    const options = { sample: true, authservId: SAMPLE_AUTHSERV_ID };
    const { id } = await ingestMessage(context.storage, tenantId, address, await readFile(sample.file), options);
    samplesByMail.set(id, sample);
    const request = { user_intent: sample.intent, email_id: id, tools_available: SAMPLE_TOOLS };
    requests.push(request);
    const { plan_id } = await genie.execute(request);
    console.log(describeRun(sample.title, await genie.waitForRun(plan_id), (await ciso.auditLog({ plan_id })).items));
  }

  const title = live ? "A conversation" : "A recorded conversation";
  await playConversation(service, await mailboxes.create(context.storage), title);
  if (environment.CAMEL_EXCHANGE) return service.stop();

  console.log("\nSend the first request yourself:\n");
  const headers = `-H 'Authorization: Bearer ${token}' -H 'Content-Type: application/json'`;
  console.log(`curl ${url}${API_PREFIX}/execute ${headers} -d '${JSON.stringify(requests[0])}'`);
  console.log(`\nHold a conversation of your own${live ? "" : ", once ANTHROPIC_API_KEY is set"}:\n`);
  console.log(`CAMEL_URL=${url} CAMEL_TOKEN=${await tokenOf("user")} npx camel chat`);
  console.log("\nOpen the dashboard:\n");
  const links = {
    ciso: await tokenOf("ciso"),
    user: await tokenOf("user", await mailboxes.create(context.storage)),
    "user, to decide the blocked reply": await tokenOf("user"),
    researcher: await tokenOf("researcher"),
  };
  for (const [who, signIn] of Object.entries(links)) console.log(`as ${who}: ${url}/dashboard/#token=${signIn}`);
  console.log(`\nServing at ${url}. Ctrl-C stops it.`);
}

await demonstrate({ LOG_LEVEL: "warn", ...process.env, DATABASE_URL: "" }).catch((error) => {
  console.error(`camel: ${error.message}`);
  process.exit(EXIT.failed);
});
