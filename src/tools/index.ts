/** All that a pack is written with, beside `camel-runtime/policy` and zod. `camel-runtime` exports the whole of it. */

export { factsOfStored, STORED_BY_USER } from "../../interpreter/index.ts";
export type { Json, JsonObject, JsonSchema } from "../../interpreter/json.ts";
export type { Author, Facts, Labelling, Readers, StoredLabel } from "../../interpreter/labels/facts.ts";
export { fromWallClock, isTimeZone, parseDate, toWallClock } from "../../interpreter/time/index.ts";
export { Deferred, deferrable } from "./deferred.ts";
export { type ArgumentsByName, defineTool } from "./define.ts";
export type { Delivery, DeliveryState } from "./delivery.ts";
export { author, envelope, labelsOf, member, raw, record, trusted } from "./marked-schemas.ts";
export { joinStored } from "./one-record.ts";
export { definePack, type Habit, type Pack, type PackDefinition } from "./pack.ts";
export { labelPage, Redirect } from "./pages.ts";
export * from "./tool.ts";
export type { User } from "./user.ts";
export { type AskAgain, NotYet, type WaitWindow } from "./waiting.ts";
export { type DescribedCall, type Phrase, type RecordWords, type Sentence, sentence } from "./wording.ts";
