/**
 * Shares a replica's heap between tenants. Each run has an account of what it holds, and a run that may not grow
 * waits until others end. Nobody knows beforehand what a run will need, so runs that wait hold memory, and could all
 * be waiting for each other. To rule that out, the further a run has got, the more it may use:
 *
 *   a run that holds little     while its tenant has under 1/4 of what the other tenants leave of the budget
 *   a larger run                                     under 1/2
 *   the tenant's leader                              under 3/4
 *   the replica's leader        always, outside the budget
 *
 * A tenant's leader is its largest run at the time when one first has to wait, and the replica's is the first of those
 * that would have to wait too. Each leads until it ends. So some run can always go on, and what all of them hold stays
 * near the budget plus one run.
 */

/** Of the heap. The rest is for the replica's leader, for garbage, and for what is not a run. */
const BUDGET = 1 / 4;
const LARGEST_RUN = 1 / 2;
const LITTLE_BYTES = 2 ** 20;
/** A step can take a tenant past its share, and even past the budget. That must not stop one that holds next to nothing. */
const SMALL_TENANT_BYTES = 4 * 2 ** 20;
const OVERDRAFT = 1.5;

interface TenantMemory {
  bytes: number;
  readonly accounts: Set<Account>;
  leader?: Account;
}

export interface Account {
  readonly tenantId: string;
  bytes: number;
}

export class MemoryBudget {
  readonly largestRun: number;
  readonly #budget: number;
  readonly #tenants = new Map<string, TenantMemory>();
  /** This and each tenant's count leave the replica's leader out. */
  #bytes = 0;
  #leader: Account | undefined;

  constructor(heapBytes: number) {
    this.#budget = heapBytes * BUDGET;
    this.largestRun = heapBytes * LARGEST_RUN;
  }

  get bytes(): number {
    return this.#bytes + (this.#leader?.bytes ?? 0);
  }

  /** Runs hold so much that a few times as much garbage would matter. */
  get isUnderPressure(): boolean {
    return this.bytes > this.#budget / 4;
  }

  open(tenantId: string): Account {
    const account = { tenantId, bytes: 0 };
    const tenant = this.#tenants.get(tenantId) ?? { bytes: 0, accounts: new Set() };
    tenant.accounts.add(account);
    this.#tenants.set(tenantId, tenant);
    return account;
  }

  /** Negative bytes are given back. A closed account takes no charge. */
  charge(account: Account, bytes: number): void {
    const tenant = this.#tenants.get(account.tenantId);
    if (!tenant?.accounts.has(account)) return;
    account.bytes += bytes;
    if (account === this.#leader) return;
    tenant.bytes += bytes;
    this.#bytes += bytes;
  }

  close(account: Account): void {
    const tenant = this.#tenants.get(account.tenantId) as TenantMemory;
    this.charge(account, -account.bytes);
    tenant.accounts.delete(account);
    if (tenant.leader === account) tenant.leader = undefined;
    if (this.#leader === account) this.#leader = undefined;
    if (tenant.accounts.size === 0) this.#tenants.delete(account.tenantId);
  }

  /** Asking can make a run a leader. */
  mayGrow(account: Account): boolean {
    if (account === this.#leader) return true;
    const tenant = this.#tenants.get(account.tenantId) as TenantMemory;
    if (tenant.bytes < SMALL_TENANT_BYTES && this.#bytes < this.#budget * OVERDRAFT) return true;
    const left = this.#budget - (this.#bytes - tenant.bytes);
    if (tenant.bytes < left * (account.bytes < LITTLE_BYTES ? 1 / 4 : 1 / 2)) return true;

    tenant.leader ??= [...tenant.accounts].reduce((largest, each) => (each.bytes > largest.bytes ? each : largest));
    if (tenant.leader !== account) return false;
    if (tenant.bytes < left * (3 / 4)) return true;

    if (this.#leader) return false;
    this.#leader = account;
    tenant.bytes -= account.bytes;
    this.#bytes -= account.bytes;
    return true;
  }
}
