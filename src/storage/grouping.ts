/**
 * Group commit. Opening and committing a transaction costs more than most statements in it. So while one group of a kind
 * is at the database, the requests that follow gather, and go as the next. A request that comes alone goes at once.
 */

const LARGEST_GROUP = 32;
/** The group ahead may be waiting for a lock, which is no reason for these to. */
const LONGEST_GATHERING_MS = 20;

interface Member<Request, Answer> {
  readonly request: Request;
  resolve(answer: Promise<Answer>): void;
}

interface Kind<Request, Answer> {
  underWay: number;
  readonly gathered: Member<Request, Answer>[];
  timer?: NodeJS.Timeout;
}

/** `send` gets requests of one kind, and gives each its answer. */
export function grouping<Request, Answer>(
  send: (requests: readonly Request[]) => Promise<Answer>[],
): (kind: string, request: Request) => Promise<Answer> {
  const kinds = new Map<string, Kind<Request, Answer>>();

  async function sendGathered(name: string, kind: Kind<Request, Answer>): Promise<void> {
    clearTimeout(kind.timer);
    const members = kind.gathered.splice(0);
    const answers = send(members.map(({ request }) => request));
    for (const [index, answer] of answers.entries()) members[index]?.resolve(answer);
    kind.underWay++;
    await Promise.allSettled(answers);
    kind.underWay--;
    if (kind.gathered.length > 0) void sendGathered(name, kind);
    else if (kind.underWay === 0) kinds.delete(name);
  }

  return (name, request) =>
    new Promise((resolve) => {
      const kind = kinds.get(name) ?? { underWay: 0, gathered: [] };
      kinds.set(name, kind);
      const size = kind.gathered.push({ request, resolve });
      if (kind.underWay === 0 || size === LARGEST_GROUP) void sendGathered(name, kind);
      else if (size === 1) kind.timer = setTimeout(sendGathered, LONGEST_GATHERING_MS, name, kind);
    });
}
