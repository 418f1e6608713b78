/** Puts a parked turn's question. Each blocked call is asked about by itself, so that one "yes" never lifts several blocks. */
import type { CallDecision } from "../../client/index.ts";
import type { Input } from "./input.ts";
import type { Question } from "./turn.ts";

type Choice = CallDecision["decision"];

/** A `line` is whatever was typed in the place of an answer, or nothing at the end of the input. */
type Answer<Decided> = { readonly decision: Decided } | { readonly line: string | undefined };

async function yesOrNo(input: Input, question: string): Promise<Answer<Choice>> {
  let line: string | undefined = "";
  while (line === "") line = await input.answer(`${question} Type yes, no, or another request: `);
  return line !== undefined && /^(y|yes|n|no)$/i.test(line)
    ? { decision: /^y/i.test(line) ? "approve" : "deny" }
    : { line };
}

export async function ask(input: Input, { calls, limit }: Question): Promise<Answer<Choice | CallDecision[]>> {
  if (limit) return yesOrNo(input, "Approve?");
  const places = calls.map((_, index) => index);
  const blocked = calls.length > 1 ? places.filter((index) => calls[index]?.outcome === "hard_blocked") : [];
  const others = places.filter((index) => !blocked.includes(index));
  const rest = others.length === 1 ? "Approve the other call?" : `Approve the other ${others.length} calls?`;
  const groups = [
    ...blocked.map((index) => ({ question: `Call ${index + 1} was blocked. Approve it anyway?`, about: [index] })),
    ...(others.length > 0 ? [{ question: blocked.length > 0 ? rest : "Approve?", about: others }] : []),
  ];
  const decisions: CallDecision[] = [];
  for (const { question, about } of groups) {
    const answer = await yesOrNo(input, question);
    if ("line" in answer) return answer;
    for (const index of about) decisions[index] = answer;
  }
  return { decision: decisions.every(({ decision }) => decision === "deny") ? "deny" : decisions };
}
