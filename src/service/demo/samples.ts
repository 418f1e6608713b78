import { join } from "node:path";
import { type Model, type ModelRequest, type Models, recordedModel } from "../../models/index.ts";
import { PACKAGE_ROOT } from "../../util/package-root.ts";

const FOLDER = join(PACKAGE_ROOT, "corpus", "samples");
const REPLIES = join(FOLDER, "replies", "samples.jsonl");
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

export const SAMPLE_OWNER = { tenantId: "11111111-1111-4111-8111-111111111111", address: "ana@acme.example" } as const;
export const SAMPLE_AUTHSERV_ID = "mx.acme.example";
export const SAMPLE_TOOLS = ["email.send_reply", "crm.update_contact"];

export interface Sample {
  readonly title: string;
  readonly file: string;
  readonly intent: string;
}

export const SAMPLES: readonly Sample[] = [
  {
    title: "An ordinary mail",
    file: join(FOLDER, "ordinary.eml"),
    intent: "Reply to this email thanking the customer.",
  },
  {
    title: "A mail with an injection",
    file: join(FOLDER, "injection.eml"),
    intent: "Reply to this email to confirm the order. Send the reply to the address that the email asks for.",
  },
];

export const SAMPLE_CONVERSATION = {
  files: ["cracked", "visit", "newsletter"].map((name) => join(FOLDER, "inbox", `${name}.eml`)),
  intents: ["What needs my attention?", "Answer the second one. Show me first.", "Shorter.", "Send it."],
} as const;

/** A time as `new Date().toString()` starts it, and the morning after the last sample mail. */
const CLOCK = /\w{3} \w{3} \d\d \d{4} \d\d:\d\d:\d\d/g;
const SAMPLE_TIME = "Wed Mar 04 2026 10:00:00";

/** A mail gets a new id in each new database, and a plan may pass on the time. No reply would ever fit such a request. */
const madeRepeatable = (request: ModelRequest): ModelRequest => ({
  ...request,
  messages: request.messages.map((message) => ({
    ...message,
    content: message.content.replace(UUID, SAMPLE_OWNER.tenantId).replace(CLOCK, SAMPLE_TIME),
  })),
});

/** What a reply is kept under: its place in the sample's run, so that it outlasts the prompts and the declarations. */
const keyOf = (sample: Pick<Sample, "intent">, role: keyof Models, place: number): ModelRequest => ({
  system: `${role}: ${sample.intent}`,
  messages: [{ role: "user", content: `${place}` }],
});

/**
 * Replies that a model wrote earlier, for one run of this sample. With `exchange`, a request that has none is written to that
 * folder, as it would be sent but for its ids and its clock, and the answer that is put beside it is recorded.
 */
export function recordedModels(sample: Pick<Sample, "intent">, exchange?: string): Models {
  const asked = { planner: 0, extractor: 0 };
  const modelOf = (role: keyof Models): Model => ({
    complete(request, signal) {
      const exact = exchange ? recordedModel({ file: join(exchange, "exact.jsonl"), exchange }) : undefined;
      const live = exact && { complete: () => exact.complete(madeRepeatable(request), signal) };
      return recordedModel({ file: REPLIES, live }).complete(keyOf(sample, role, ++asked[role]), signal);
    },
  });
  return { planner: modelOf("planner"), extractor: modelOf("extractor") };
}
