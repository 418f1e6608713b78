import type { Store, ToolContext } from "../tools/tool.ts";
import type { User } from "../tools/user.ts";
import type { Interruption } from "./interruption.ts";
import type { RunState } from "./state.ts";

/** What a tool sees of the run. The signal is made only for a tool that asks for it. */
export class RunContext implements ToolContext {
  readonly tenantId: string | undefined;
  readonly user: User;
  readonly now: string;
  readonly emailId: string | undefined;
  readonly unattended: boolean | undefined;
  readonly store: Store;
  readonly #interruption: Interruption;

  constructor({ request, ports, interruption }: RunState) {
    this.tenantId = ports.tenantId;
    this.user = request.user;
    this.now = request.now;
    this.emailId = request.emailId;
    this.unattended = request.unattended;
    this.store = ports.store as Store;
    this.#interruption = interruption;
  }

  get signal(): AbortSignal {
    return this.#interruption.signal;
  }
}
