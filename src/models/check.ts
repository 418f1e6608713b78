import { createExtractor } from "./extractor/extractor.ts";
import { finishedText, type Model, type Models } from "./model.ts";
import { ModelError } from "./roles.ts";

const GREETING = { system: "Answer in one word.", messages: [{ role: "user", content: "Say hello." }] } as const;
const EXTRACTION = { instruction: "How many apples?", data: "Three apples.", schema: { type: "number" } };

/** Asks a model one short, fixed question as its role would. Throws a `ModelError` that says what to change. */
export async function checkModel(model: Model, role: keyof Models, signal: AbortSignal): Promise<void> {
  if (role === "planner") return void finishedText(await model.complete(GREETING, signal), role);
  const { kind } = await createExtractor(model).extract(EXTRACTION, 0, signal);
  if (kind === "malformed")
    throw new ModelError("model-malformed", "The extractor did not answer in JSON: choose a model that can.");
}
