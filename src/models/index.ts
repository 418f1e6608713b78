/** The planner, the extractor, and the live and recorded models that play them. */
export { areConfigured, DEFAULT_MODELS, type ModelChoices, modelsFromEnvironment } from "./choice.ts";
export { createExtractor, type ExtractorOptions, extractorRequest } from "./extractor/extractor.ts";
export { TransientModelError, type Trouble } from "./failures.ts";
export {
  type Message,
  type Meter,
  type Model,
  type ModelReply,
  type ModelRequest,
  type Models,
  metered,
  NO_TOKENS,
  type TokenUsage,
} from "./model.ts";
export { declareTools } from "./planner/declarations.ts";
export { createPlanCaches, type PlanCacheOptions, type PlanCaches } from "./planner/plan-cache.ts";
export { createPlanner } from "./planner/planner.ts";
export { plannerRequest } from "./planner/prompt.ts";
export { type AiSdkLanguageModel, type AiSdkOptions, aiSdkModel } from "./providers/ai-sdk.ts";
export { type AnthropicOptions, anthropicModel } from "./providers/anthropic.ts";
export { type OpenAiOptions, openaiModel } from "./providers/openai.ts";
export { MissingReplyError, type RecordingOptions, recordedModel, requestHash } from "./providers/recorded.ts";
export { type RetryOptions, withRetries } from "./retries.ts";
export * from "./roles.ts";
