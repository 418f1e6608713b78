/**
 * Group commit. Opening and committing a transaction costs more than most statements in it. So while one group of a kind
 * is at the database, the requests that follow gather, and go as the next.
 *
 * A group's members get their answers together, and so make their next requests in one round of the event loop. If the
 * first of those went at once, it would split the group at every step. So a kind whose requests have lately met is
 * **crowded**, and its groups leave at the end of the round. A request that comes alone goes at once, since
 * other tenants can make a round long.
 */
import { setImmediate } from "node:timers";
import { LRUCache } from "lru-cache";

const LARGEST_GROUP = 32;
/** The group ahead may be waiting for a lock, which is no reason for these to. */
const LONGEST_GATHERING_MS = 20;
const CROWDED_FOR_MS = 100;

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
  const crowdedUntil = new LRUCache<string, number>({ max: 1000 });

  function sendSoon(name: string, kind: Kind<Request, Answer>): void {
    if (performance.now() < (crowdedUntil.get(name) ?? 0)) setImmediate(sendGathered, name, kind);
    else void sendGathered(name, kind);
  }

  async function sendGathered(name: string, kind: Kind<Request, Answer>): Promise<void> {
    clearTimeout(kind.timer);
    const members = kind.gathered.splice(0);
    // They have left already, in a group that was full or had waited long enough.
    if (members.length === 0) return;
    const answers = send(members.map(({ request }) => request));
    for (const [index, answer] of answers.entries()) members[index]?.resolve(answer);
    kind.underWay++;
    await Promise.allSettled(answers);
    kind.underWay--;
    if (kind.gathered.length > 0) sendSoon(name, kind);
    else if (kind.underWay === 0) kinds.delete(name);
  }

  return (name, request) =>
    new Promise((resolve) => {
      if (kinds.has(name)) crowdedUntil.set(name, performance.now() + CROWDED_FOR_MS);
      const kind = kinds.get(name) ?? { underWay: 0, gathered: [] };
      kinds.set(name, kind);
      const size = kind.gathered.push({ request, resolve });
      if (size === LARGEST_GROUP) void sendGathered(name, kind);
      else if (size === 1 && kind.underWay === 0) sendSoon(name, kind);
      else if (size === 1) kind.timer = setTimeout(sendGathered, LONGEST_GATHERING_MS, name, kind);
    });
}
