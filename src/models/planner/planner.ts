/** The privileged model. It sees the intent and the tools' types, and never data. */
import { fencedBlocks } from "../fences.ts";
import { finishedText, type Model, type TextListener } from "../model.ts";
import { ModelError, type Planner } from "../roles.ts";
import { plannerRequest } from "./prompt.ts";

const PLAN_LANGUAGES = new Set(["js", "javascript", "ts", "typescript", ""]);

/** With two blocks there is no telling which is meant, and running the wrong one could send mail. */
function planIn(reply: string): string {
  const [plan, ...others] = fencedBlocks(reply).filter(({ language }) => PLAN_LANGUAGES.has(language));
  if (plan && others.length === 0 && plan.text.trim() !== "") return plan.text;
  throw new ModelError("model-malformed", "The planner did not answer with one fenced js block.");
}

const OPEN_BLOCK = /^\s*```\w*\n/;

/** Passes on the whole lines of the block that opens a reply, each time that there are more. */
function listenerFor(onOpening: (lines: string) => void): TextListener {
  let told = 0;
  return (text) => {
    const start = OPEN_BLOCK.exec(text)?.[0].length;
    const end = text.lastIndexOf("\n");
    if (start === undefined || end <= start || end === told) return;
    told = end;
    onOpening(text.slice(start, end));
  };
}

export function createPlanner(model: Model): Planner {
  return {
    async plan(request, attempts, signal, onOpening) {
      const reply = await model.complete(
        plannerRequest(request, attempts),
        signal,
        onOpening && listenerFor(onOpening),
      );
      return planIn(finishedText(reply, "planner"));
    },
  };
}
