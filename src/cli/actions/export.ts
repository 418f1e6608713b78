import { isUuid } from "../../mail/ids.ts";
import { UsageError } from "../../util/usage-error.ts";
import { journalIn, requireReplaceable, writeJournal } from "../../workbench/files/journal.ts";
import { clientFromEnvironment } from "../service-client.ts";
import { say } from "../terminal.ts";

export async function exportRun(planId: string, { out }: { readonly out?: string }): Promise<void> {
  if (!isUuid(planId.toLowerCase())) throw new UsageError(`${planId} is not a run's plan_id, which is a UUID.`);
  if (out) requireReplaceable(out);
  const answer = await clientFromEnvironment("researcher")
    .journal(planId)
    .catch((error) => {
      throw error instanceof TypeError
        ? new Error("The service at CAMEL_URL did not answer.", { cause: error })
        : error;
    });
  // Only to refuse an answer that would not replay.
  journalIn(answer, "The service's answer");
  if (out) writeJournal(out, answer);
  else say(JSON.stringify(answer));
}
