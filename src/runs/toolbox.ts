import type { Tool } from "../tools/tool.ts";
import type { RunRequest } from "./run.ts";

/** The tools that the user has, and which of them this request offers. */
export class Toolbox {
  readonly all: readonly Tool[];
  private readonly request: RunRequest;

  constructor(all: readonly Tool[], request: RunRequest) {
    this.all = all;
    this.request = request;
  }

  /** The check has made sure that each tool of a plan exists. */
  named(name: string): Tool {
    return this.all.findLast((tool) => tool.name === name) as Tool;
  }

  isOffered({ name, signature }: Tool): boolean {
    const { toolsAvailable, emailId } = this.request;
    return (signature.current && emailId !== undefined) || (toolsAvailable?.includes(name) ?? true);
  }

  /** There is no use in telling the planner of a current record that is not there. */
  get worthPlanning(): Tool[] {
    const isUsable = ({ signature }: Tool): boolean => !signature.current || this.request.emailId !== undefined;
    return this.all.filter((tool) => tool === this.named(tool.name) && this.isOffered(tool) && isUsable(tool));
  }
}
